// Frame inference: given A and B, an F with A |- B * F.
//
// A small model of A shows which atoms B takes cells from. Those that it does not touch are the frame. A call that it
// takes only some cells from is unfolded, and each case gets a frame of its own. The entailment is then proved for each
// case like any other.
#pragma once

#include "solver/solver.hpp"

namespace cairn::solver {

/// Gives up (GiveUp) if it finds neither a frame nor a model of `left` in which no part satisfies `right`.
Answer infer_frame(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget);

}  // namespace cairn::solver
