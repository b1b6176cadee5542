// The report of `match`.
#pragma once

#include "match/result.hpp"
#include "report/report.hpp"

namespace cairn::report {

Report of_match(const Definitions& definitions, const Formula& formula, const Heap& heap, const match::Result& result,
                Style style);

/// Why the heap does not satisfy the formula, in a sentence.
std::string mismatch_text(const Definitions& definitions, const Formula& formula, const Heap& heap,
                          const match::Mismatch& mismatch);

}  // namespace cairn::report
