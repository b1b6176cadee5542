// The verdict on a program: what was proved, the faults, or what is open; and the verdicts on loops.
#pragma once

#include "analysis/safety/result.hpp"
#include "report/report.hpp"

namespace cairn::report {

Report program_verdict(const program::Program& program, search::Property property, const analysis::Result& result);

/// Names the entry and the rules. Of a proof it says in a line that no run does what `claim` says.
void add_terms(const program::Program& program, std::string_view claim, const analysis::Result& result, Report& report);

std::string verdict_on(const analysis::Termination& loop);

}  // namespace cairn::report
