// Bi-abduction: a missing part and a frame with `left * missing |- right * frame`, of which the left side has a model.
#pragma once

#include "solver/solver.hpp"

namespace cairn::solver {

/// No atom can be left out of the missing part. The answer does not hold if one of the sides has no model.
Answer abduce(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget);

}  // namespace cairn::solver
