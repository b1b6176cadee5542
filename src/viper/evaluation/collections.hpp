// Operations on collections. Their axioms, in syntax/collection_axioms.cpp, are evaluated by this same code.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Collections : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  Term collection_value(const Node& node, const Context& context);

 private:
  Term literal(const Node& node, const Context& context);
  Term keys_of(Term map);
  Term size_of(Term collection);
  Term membership(Term element, Term collection);
  Term element_at(const Node& node, const TermList& operands, const Context& context);
};

}  // namespace cairn::viper
