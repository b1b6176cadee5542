// A quantifier's body is evaluated once, for arbitrary values of its variables. What is learned on the way, such as
// the licences of calls, is then assumed for all values, under the quantifier's own patterns.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Quantifiers : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  /// With `to_prove`, the body is proved for arbitrary values, which then stay related to what is known of them.
  Term quantifier(const Node& node, const Context& context, const Obligation* to_prove = nullptr);
  Term forperm(const Node& node, Context context);

  TermList bind(const Node& variables, const Context& context);
  void unbind(const Node& variables, const Context& context);
  std::vector<TermList> triggers(const Node& quantifier, Context context);
  TermList patterns(const std::vector<TermList>& triggers, const TermList& variables);

  /// Whether the node is the whole of the trigger term that is being evaluated.
  bool is_trigger(const Node& node) const { return &node == trigger_; }
  /// Is told the value of each expression, since it may repeat a trigger.
  void note_value(const Node& node, Term term) {
    if (const auto found = trigger_twins_.find(&node); found != trigger_twins_.end()) found->second = term;
  }

 private:
  /// Evaluates the body, and adds a version of each trigger that the body repeats under an `unfolding`.
  Term body_value(const Node& quantifier, const Context& context, std::vector<TermList>& triggers);

  /// The terms of triggers that their quantifier's body repeats in another heap, with their values there.
  std::map<const Node*, Term> trigger_twins_;
  const Node* trigger_ = nullptr;
};

}  // namespace cairn::viper
