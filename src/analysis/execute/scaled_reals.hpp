// Reals that are a natural number times a constant, as in `limit = capacity * 0.75`. The numbers remember of such a
// real what it was made of, until the next checkpoint. A comparison of two, or the conversion of one, then gives linear
// bounds, which are wide enough for every rounding.
#pragma once

#include "analysis/execute/cases.hpp"

namespace cairn::analysis {

/// The result of `Op::compute`; nothing if no such real is involved.
std::optional<Term> compute_scaled(Cases& cases, const program::Instruction& instruction,
                                   std::span<const Term> operands);

}  // namespace cairn::analysis
