// The values of expressions, and the checks that they are well-defined.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Expressions : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  Term value(const Node& node, const Context& context);
  TermList values(const Nodes& nodes, const Context& context);
  /// Invalid if the condition is evidently false.
  Term guarded_value(Term condition, const Node& node, const Context& context);
  /// The value that a `let` gives to its variable.
  Term let_value(const Node& let, const Context& context);

 private:
  Term compute(const Node& node, const Context& context);
  Term operator_value(const Node& node, const Context& context);
  Term state_value(const Node& node, const Context& context);
  Term old_value(const Node& node, const Context& context);
  Term call(const Node& node, const Context& context);
  Term function_call(const Node& node, const TermList& arguments, const Context& context);
};

}  // namespace cairn::viper
