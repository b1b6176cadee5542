// From a concrete heap that satisfies a flattened formula back to a model of the tree. The heap's stack has a value for
// each of the terms `free`, in order.
#pragma once

#include "tree/model.hpp"

namespace cairn::tree {

/// Plain formulas that give the terms their values. Of integers that are addresses they say only which are equal.
TermList stack_conditions(Problem& problem, TermSpan free, const Heap& heap);

/// `values` must satisfy the stack_conditions().
Cells cells_of(Problem& problem, TermSpan free, const Heap& heap, const Substitution& values, Budget& budget);

}  // namespace cairn::tree
