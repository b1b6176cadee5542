// The verdict on a temporal formula: an input heap and a run that break it, or a warning that it says little.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/staging/staged_program.hpp"
#include "report/report.hpp"

namespace cairn::report {

Report temporal_verdict(const analysis::StagedProgram& staged, const ltl::Formula& formula,
                        const analysis::Result& result, bool draw);

std::vector<std::string> true_atoms(const ltl::Formula& formula, ltl::Letter letter);

}  // namespace cairn::report
