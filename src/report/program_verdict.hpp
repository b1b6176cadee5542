// The verdict on a program: a faulty run as a compiler would report it, and the verdicts on loops.
#pragma once

#include "analysis/result.hpp"
#include "analysis/subject.hpp"
#include "report/report.hpp"

namespace cairn::report {

Report program_verdict(const program::Program& program, analysis::Property property, const analysis::Result& result);

}  // namespace cairn::report
