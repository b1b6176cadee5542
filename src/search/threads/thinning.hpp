// Makes a faulty run need fewer threads, fewer rounds of their loops and fewer turns.
//
// Leaving out inputs does not do that, since all that follow would go to other threads. So the run is kept as a list of
// what each thread does, which still fits when some of it is left out or moved (after Jalbert and Sen, FSE 2010).
#pragma once

#include "search/runs/trial.hpp"

namespace cairn::search {

/// A run with the same violation, of a program with threads.
Outcome thinned(Trials& trials, Outcome outcome);

}  // namespace cairn::search
