#include "logic/slice.hpp"

#include <algorithm>

namespace cairn {

std::optional<Slice> slice_for(const Definitions& definitions, const Query& query) {
  constexpr size_t kFewPredicates = 64;
  if (definitions.predicates.size() <= kFewPredicates) return std::nullopt;
  Atoms both{.calls = query.left.calls};
  both.calls.insert(both.calls.end(), query.right.calls.begin(), query.right.calls.end());
  std::vector<PredicateId> reached = definitions.reachable_from(both);
  if (reached.size() > definitions.predicates.size() / 2) return std::nullopt;
  std::ranges::sort(reached);
  const auto renumber = [&](Formula& formula) {
    for (Call& call : formula.calls)
      call.predicate.index = std::ranges::lower_bound(reached, call.predicate) - reached.begin();
  };
  Slice slice{{definitions.records}, query};
  for (const PredicateId id : reached) slice.definitions.predicates.add(definitions.predicates[id]);
  for (Predicate& predicate : slice.definitions.predicates) std::ranges::for_each(predicate.rules, renumber);
  renumber(slice.query.left);
  renumber(slice.query.right);
  return slice;
}

}  // namespace cairn
