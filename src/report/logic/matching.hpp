// The report of `match`.
#pragma once

#include "match/boolean/tree_matcher.hpp"
#include "match/explanation.hpp"
#include "report/report.hpp"

namespace cairn::report {

Report of_match(const Definitions& definitions, const Formula& formula, const Heap& heap, const match::Result& result,
                Style style);
Report of_match(std::string question, const Heap& heap, const match::TreeResult& result, Style style);

}  // namespace cairn::report
