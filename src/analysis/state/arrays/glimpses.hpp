// Which of the bytes that were read from an array are still known after a checkpoint.
//
// A parser looks at a byte, and then enters a loop or a function that reads the same byte again. That the loop makes
// progress rests on what was learned at first, which the segments of an array are too coarse to say.
#pragma once

#include "analysis/state/state.hpp"

namespace cairn::analysis {

/// Keeps at most one for each cell, in the order of the cells: a lasting one, whose byte is known not to be 0, and at
/// which a pointer or an index still stands.
void select_glimpses(State& state);

}  // namespace cairn::analysis
