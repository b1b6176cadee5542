// Makes countermodels smaller.
#pragma once

#include "logic/heap.hpp"
#include "match/matcher.hpp"

namespace cairn::solver {

/// Cuts cells out of a heap that `left` accepts and `right` rejects, for as long as that stays so and the work stays
/// small. What pointed to a cell that is cut out points to one of its successors, or dangles.
Heap shrink_countermodel(const Definitions& definitions, const Formula& left, const Formula& right,
                         match::Extent extent, Heap heap, Budget& budget);

}  // namespace cairn::solver
