// The report of `check` without a question.
#pragma once

#include "report/report.hpp"
#include "robustness/survey.hpp"

namespace cairn::report {

Report of_survey(const Definitions& definitions, const std::vector<robustness::SurveyRow>& rows, Style style);

}  // namespace cairn::report
