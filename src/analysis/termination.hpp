// Termination, loop by loop.
//
// From the invariant at its head, a loop is explored once more while the cells count their visits. A cell that existed
// before has a few visits to give, and freeing it is one more; so the visits left are a measure, beside the integer
// variables. The loop ends if every cycle among its abstract states lowers these measures in some fixed order.
#pragma once

#include "analysis/safety.hpp"

namespace cairn::analysis {

Result prove_termination(const Subject& subject, const Progress& progress, Budget& budget);

}  // namespace cairn::analysis
