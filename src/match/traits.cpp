#include "match/traits.hpp"

#include <algorithm>

namespace cairn::match {

namespace {

/// Adds what the rule shows about its predicate, and tells whether that was new.
bool learn(const Formula& rule, Traits::OfPredicate& traits, const IdVector<PredicateId, Traits::OfPredicate>& all) {
  const auto before = std::tuple(traits.can_consume, traits.counts, traits.roots.size());
  const auto add_root = [&](Var source) {
    for (const auto& [left, right] : rule.equal) {
      if (rule.is_existential(source) && (left == source || right == source)) source = std::min(left, right);
    }
    if (source != kNil && !rule.is_existential(source) && std::ranges::count(traits.roots, source - 1) == 0)
      traits.roots.push_back(source - 1);
  };
  for (const PointsTo& cell : rule.cells) add_root(cell.source);
  traits.can_consume |= !rule.cells.empty();
  traits.counts |= rule.cells.empty() && !rule.arithmetic.empty();
  for (const Call& call : rule.calls) {
    const Traits::OfPredicate& callee = all[call.predicate];
    traits.can_consume |= callee.can_consume;
    traits.counts |= rule.cells.empty() && callee.counts;
    for (const uint32_t position : Vars(callee.roots)) add_root(call.arguments[position]);
  }
  return before != std::tuple(traits.can_consume, traits.counts, traits.roots.size());
}

}  // namespace

Traits::Traits(const Definitions& definitions, const Formula& formula, Algorithm algorithm, Budget& budget)
    : predicates(definitions.predicates.size()) {
  const std::vector<PredicateId> reached = definitions.reachable_from(formula);
  const auto survey = [&](const Formula& body) {
    features.add(body);
    for (const PointsTo& cell : body.cells) {
      if (std::ranges::count(records, cell.record) == 0) records.push_back(cell.record);
    }
  };
  survey(formula);
  Graph idle_calls(predicates.size());
  for (const PredicateId id : reached) {
    for (const Formula& rule : definitions.predicates[id].rules) {
      survey(rule);
      if (!rule.cells.empty()) continue;
      for (const Call& call : rule.calls) idle_calls[id.index].push_back(call.predicate.index);
    }
  }
  if (std::ranges::any_of(reached, [&](PredicateId id) { return !idle_calls[id.index].empty(); })) {
    const std::vector<bool> idles = strongly_connected_components(idle_calls).cyclic;
    for (const PredicateId id : reached) any_idles |= predicates[id].idles = idles[id.index];
  }
  for (bool changed = true; std::exchange(changed, false);) {
    budget.tick(reached.size());
    for (auto id = reached.rbegin(); id != reached.rend(); ++id) {
      for (const Formula& rule : definitions.predicates[*id].rules) changed |= learn(rule, predicates[*id], predicates);
    }
  }
  if (algorithm == Algorithm::general) return;
  const IdVector<PredicateId, Fragment> fragments = classify(definitions, reached, budget);
  schedules = Schedules(predicates.size());
  for (const PredicateId id : reached) {
    predicates[id].linear = fragments[id].linear;
    if (!predicates[id].linear) continue;
    for (const Formula& rule : definitions.predicates[id].rules) schedules[id].push_back(schedule(rule));
  }
}

}  // namespace cairn::match
