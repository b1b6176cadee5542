// Decides trees of formulas.
#pragma once

#include "boolean/verdict.hpp"

namespace cairn::boolean {

/// Whether the problem's formula has a model. Gives up (GiveUp) when it does not know. It adds terms to the problem.
Verdict decide(tree::Problem& problem, bool want_certificate, Budget& budget);

}  // namespace cairn::boolean
