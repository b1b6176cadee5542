// Decides whether a concrete configuration is one of those that a symbolic state stands for.
//
// This reads the meaning of a state (state.hpp) as a search: objects are matched with blocks from the roots on, parts
// are unfolded, and each value of a border that is not known is tried. It uses nothing of the executor, the joins or
// the folding. What the library keeps for itself is left out, since its models differ between runs and proofs.
#pragma once

#include "analysis/numeric/truth.hpp"
#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"
#include "machine/interpreter.hpp"

namespace cairn::analysis {

/// Whether the state's frames are the innermost ones of the machine, and all of them unless it has a summary.
bool is_at_same_place(const State& state, const machine::Interpreter& machine, const program::Program& program);

/// The state is at the machine's place, and its parts are open. `maybe` if the search takes too long.
Truth contains(const State& state, const machine::Interpreter& machine, const Subject& subject, Shapes& shapes,
               Budget& budget);

}  // namespace cairn::analysis
