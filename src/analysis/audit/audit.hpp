// Tests a proof against random runs: each configuration at the head of a loop has to lie in the invariant there.
#pragma once

#include "analysis/safety/safety.hpp"

namespace cairn::analysis {

/// Makes so many runs, unless one leaves the invariant.
Audit audit(const Subject& subject, Exploration& proof, unsigned runs, Budget& budget);

}  // namespace cairn::analysis
