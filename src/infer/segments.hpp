// Predicates with a hole, and the rules that fold them, for any definitions. A model checker needs both to describe a
// structure into which a variable points.
//
// A segment is a derivation with one recursive call left open. Its last parameters are the arguments of that call,
// but for those that the recursion never changes.
#pragma once

#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "support/budget.hpp"

namespace cairn::infer {

struct Segments {
  /// The segment of each recursive predicate with a hole for itself; invalid for other predicates.
  IdVector<PredicateId, PredicateId> of;
  /// Entailments whose right side is one call. The solver has found each valid, and its proof has been checked.
  std::vector<Query> foldings;
  /// The names of those that are left out, for want of a proof.
  std::vector<std::string> unproved;
};

void add_segments(Definitions& definitions);
/// Adds the segments, and proves their folding rules.
Segments derive_segments(Definitions& definitions, Budget& budget);

/// Whether the solver proves the entailment within so many steps, and the checker accepts the proof.
bool is_proved(const Definitions& definitions, const Query& query, uint64_t steps, Budget& budget);

}  // namespace cairn::infer
