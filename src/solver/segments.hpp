// Decides entailments between points-to atoms and acyclic list segments.
//
// Once it is known which variables are equal, the left side is a graph with at most one edge out of each node, and
// each segment on the right must follow a path in it (Navarro Pérez and Rybalchenko, APLAS 2013). So all the cost is in
// the case split on aliasing. This version splits only on an equality that stops a walk. A walk passes a segment of the
// left side without asking whether it is empty if the end of the walk is allocated elsewhere, and parts of the problem
// that share no variable are proved apart. The steps taken are the proof.
#pragma once

#include <optional>
#include <variant>

#include "logic/heap.hpp"
#include "proof/proof.hpp"
#include "support/budget.hpp"

namespace cairn::solver {

/// A proof or a countermodel. Nothing if the problem is outside the fragment: one segment predicate, cells of its
/// record, comparisons of pointers, and no existentials on the right.
std::optional<std::variant<proof::Proof, Heap>> decide_segments(const Definitions& definitions, const Formula& left,
                                                                const Formula& right, Budget& budget);

}  // namespace cairn::solver
