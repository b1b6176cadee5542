#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

Evaluator::Evaluator(Reasoner& own_reasoner, std::set<uint32_t> mapped, const Member* verified)
    : reasoner(own_reasoner),
      member(verified),
      permissions(own_reasoner, std::move(mapped)),
      footprints(own_reasoner, permissions) {}

Evaluator::Evaluator(const Evaluator& other)
    : reasoner(other.reasoner), member(other.member), permissions(other.permissions), footprints(other.footprints) {}

EvaluatorPart::EvaluatorPart(Evaluator& evaluator)
    : evaluator_(evaluator),
      reasoner_(evaluator.reasoner),
      theory_(reasoner_.theory),
      terms_(reasoner_.terms),
      amounts_(reasoner_),
      permissions_(evaluator.permissions),
      footprints_(evaluator.footprints) {}

Term EvaluatorPart::value(const Node& node, const Context& context) {
  return evaluator_.expressions.value(node, context);
}

TermList EvaluatorPart::values(const Nodes& nodes, const Context& context) {
  return evaluator_.expressions.values(nodes, context);
}

void EvaluatorPart::check(Term goal, const Context& context, std::string_view reason, const Node& subject) {
  if (context.checked) reasoner_.require(goal, {context.blame, reason, &subject});
}

bool EvaluatorPart::in_own_group(const Member& other) const {
  return evaluator_.member != nullptr && evaluator_.member->sort == Member::Sort::function &&
         theory_.dependencies.in_one_group(*evaluator_.member, other);
}

}  // namespace cairn::viper
