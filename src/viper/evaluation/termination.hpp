// `decreases` clauses. A recursive call, or an iteration, must make a tuple smaller in the lexicographic order that
// the functions `decreasing` and `bounded` of the standard library give to each type.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Termination : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  Measure measure(const Nodes& clauses, const Context& context);
  /// When the clauses promise termination.
  Term termination_condition(const Nodes& clauses, const Context& context);
  /// `callee_context` has the callee's parameters.
  void check_descent(const Node& call, const Context& callee_context, const Descent& descent);
  void require_decrease(const Nodes& clauses, const Context& context, const Measure& before, const Node& blamed);
};

}  // namespace cairn::viper
