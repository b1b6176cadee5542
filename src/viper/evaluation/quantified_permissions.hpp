// Assertions with permissions under `forall`, and `quasihavoc`. Each conjunct becomes a claim with variables.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class QuantifiedPermissions : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  /// Inhales or exhales an assertion that starts with a quantifier, conjunct by conjunct.
  void transfer_quantified(const Node& node, const Context& context, const Transfer& transfer, Term guard);
  /// `quasihavoc` and `quasihavocall`.
  void havoc(const Node& statement, const Context& context, Heap& heap);

 private:
  /// A quantifier, condition or `let` on the way from a `forall` down to one of its conjuncts.
  struct Step {
    const Node* node;
    bool negated = false;
  };

  void split_quantified(const Node& node, std::vector<Step>& steps, const Context& context, const Transfer& transfer,
                        Term guard);
  /// Evaluates the steps for arbitrary values and runs `leaf` under them. Returns the variables and their condition.
  Claim under_steps(std::span<const Step> steps, const Context& context, const std::function<void(Claim&)>& leaf);
  void transfer_region(const Node& access, Claim claim, const Context& context, const Transfer& transfer);
};

}  // namespace cairn::viper
