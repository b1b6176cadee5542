// The base of the Evaluator's parts.
#pragma once

#include "viper/evaluation/context.hpp"
#include "viper/heap/footprints.hpp"

namespace cairn::viper {

class Evaluator;

/// Viper's constructs nest in each other, so each part reaches the others through the whole.
class EvaluatorPart {
 public:
  explicit EvaluatorPart(Evaluator& evaluator);
  EvaluatorPart(const EvaluatorPart&) = delete;

 protected:
  // These two are short for those of Expressions.
  Term value(const Node& node, const Context& context);
  TermList values(const Nodes& nodes, const Context& context);

  /// Proves a condition of well-definedness, if the context is checked.
  void check(Term goal, const Context& context, std::string_view reason, const Node& subject);
  Sort sort_of(const Type* type, const Context& context) { return theory_.sort_of(*type, context.sorts); }
  const Resource& resource_of(const Node& location) { return theory_.resource(*location.member); }
  /// Whether a function is being verified, and the other member's check may come after it or rest on it.
  bool in_own_group(const Member& other) const;

  Evaluator& evaluator_;
  Reasoner& reasoner_;
  Theory& theory_;
  smt::Terms& terms_;
  Amounts amounts_;
  Permissions& permissions_;
  Footprints& footprints_;
};

}  // namespace cairn::viper
