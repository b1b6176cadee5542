// The analysis of a program with threads. A search of schedules takes turns with proofs.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

Result analyze_threads(const Subject& subject, Property property, bool need_invariants, const Progress& progress,
                       Budget& budget);

}  // namespace cairn::analysis
