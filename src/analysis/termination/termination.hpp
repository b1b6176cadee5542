// Termination, loop by loop: each gets a measure, an endless run, or neither.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

Result prove_termination(const Subject& subject, const Progress& progress, Budget& budget);

}  // namespace cairn::analysis
