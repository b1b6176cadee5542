// Guesses the calls that describe what a formula leaves of some heaps, such as a list without its last cell.
#pragma once

#include "logic/definitions.hpp"
#include "logic/heap.hpp"
#include "support/budget.hpp"

namespace cairn::solver {

/// Frames that are `start` and one or two calls, with which `right` describes each of the heaps whole. Those that say
/// most come first. The `familiar` predicates are preferred. The free variables of a frame are all the variables of
/// `right`.
std::vector<Formula> complete_frame(const Definitions& definitions, const Formula& right, const Formula& start,
                                    const std::vector<PredicateId>& familiar, const std::vector<Heap>& heaps,
                                    Budget& budget);

}  // namespace cairn::solver
