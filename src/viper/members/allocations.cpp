#include "viper/members/allocations.hpp"

#include <algorithm>

namespace cairn::viper {

namespace {

constexpr size_t kMostComparedReferences = 64;

}  // namespace

void Allocations::assume_new(Term object, const State& state) {
  TermList others{theory_.null};
  const auto meet = [&](Term other) {
    const Sort sort = terms_.sort_of(other);
    if (sort == theory_.ref) return others.push_back(other);
    const smt::SortInfo& info = terms_[sort];
    if (info.arguments.size() == 1 && info.arguments[0] == theory_.ref && (info.name == "Set" || info.name == "Seq"))
      reasoner_.assume(terms_.negation(theory_.operation("in", smt::kBool, {object, other})));
  };
  for (const auto& [variable, value] : state.store) meet(value);
  for (const auto& [resource, holding] : state.heap) {
    for (const Chunk& chunk : holding.chunks) {
      std::ranges::for_each(chunk.location, meet);
      meet(chunk.value);
    }
  }
  reasoner_.budget.tick(others.size());
  if (others.size() > kMostComparedReferences) {
    assume_younger(object, others);
    others = {theory_.null};
  }
  for (const Term other : others) reasoner_.assume(terms_.negation(terms_.equal(object, other)));
}

void Allocations::assume_younger(Term object, const TermList& others) {
  const Term now = terms_.number({++number_}, smt::kInt);
  const auto birth = [&](Term reference) { return theory_.operation("birth", smt::kInt, {reference}); };
  for (const Term other : others) {
    Term& fact = born_before_[other];
    if (fact.valid() && reasoner_.evident(fact)) continue;
    fact = terms_.less(birth(other), now);
    reasoner_.assume(fact);
  }
  reasoner_.assume(terms_.at_most(now, birth(object)));
}

}  // namespace cairn::viper
