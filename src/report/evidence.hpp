// Reports for questions that are answered with an unfolding or a model.
#pragma once

#include "report/report.hpp"
#include "robustness/question.hpp"
#include "solver/solver.hpp"

namespace cairn::report {

Report of_finding(const Definitions& definitions, const robustness::Finding& finding, Style style);
Report of_answer(const Definitions& definitions, const Query& query, const solver::Answer& answer, Style style);

}  // namespace cairn::report
