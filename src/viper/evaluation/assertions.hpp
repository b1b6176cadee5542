// Inhale and exhale. Both go through an assertion from left to right.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Assertions : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  /// What an exhale has taken: the values, and the claims that the maps among them are about.
  struct Contents {
    TermList slots;
    std::vector<Claim> claims;
  };

  /// If the context's blame has no place, errors are reported at the clause.
  void inhale(const Nodes& clauses, Context context, Transfer transfer);
  void exhale(const Nodes& clauses, Context context, Transfer transfer);
  /// Where a contract is declared: with `b` for each `[a, b]`, it must frame itself too.
  void check_exhaled_side(const Nodes& clauses, const Context& context);
  /// An exhale whose values are kept for a later inhale of the same assertion.
  Contents put_away(Node* assertion, const Layout& layout, const Context& context, Transfer transfer);

  /// Fills in the resource, the location and the amount.
  void evaluate_access(const Node& access, const Context& context, const Transfer& transfer, Claim& claim);
  Term amount_value(const Node& node, const Context& context, bool& wildcard);

 private:
  void transfer_clauses(const Nodes& clauses, Context context, const Transfer& transfer);
  void transfer_part(const Node& node, const Context& context, const Transfer& transfer, Term guard);
  void transfer_fact(const Node& node, const Context& context, const Transfer& transfer, Term guard);
  void transfer_access(const Node& node, const Context& context, const Transfer& transfer, Term guard);
};

}  // namespace cairn::viper
