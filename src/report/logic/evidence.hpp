// Reports for questions that are answered with an unfolding or a model.
#pragma once

#include "boolean/verdict.hpp"
#include "report/report.hpp"
#include "robustness/question.hpp"
#include "solver/solver.hpp"

namespace cairn::report {

Report of_finding(const Definitions& definitions, const robustness::Finding& finding, Style style);
Report of_answer(const Definitions& definitions, const Query& query, const solver::Answer& answer, Style style);
/// For a query that was solved as a tree.
Report of_verdict(const Query& query, const solver::Answer& answer, const boolean::Verdict& found, Style style);
/// "it rests on Z3 alone".
std::string basis_text(boolean::Verdict::Basis basis);

}  // namespace cairn::report
