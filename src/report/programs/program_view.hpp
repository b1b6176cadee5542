// What a page and SARIF show of the analysis of a program: a faulty run, loop invariants, and the verdicts on loops.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/staging/staged_program.hpp"
#include "report/report.hpp"

namespace cairn::report {

/// `formula` is null for a property.
void add_program_views(Report& report, const analysis::StagedProgram& staged, const ltl::Formula* formula,
                       const analysis::Result& result, Style style);

Html invariants_view(const analysis::Invariants& invariants);
std::string invariants_dot(const analysis::Invariants& invariants);

}  // namespace cairn::report
