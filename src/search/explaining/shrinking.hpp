// Makes a faulty run short and plain, by leaving out inputs and making them usual (after delta debugging: Zeller and
// Hildebrandt, 2002).
#pragma once

#include "search/runs/trial.hpp"

namespace cairn::search {

/// A run with the same violation. It has no failing call that it does not need.
Outcome shrunk(Trials& trials, Outcome outcome);

}  // namespace cairn::search
