// The loop invariants of a proof, as inductive definitions in the program's own names.
#pragma once

#include "analysis/safety.hpp"

namespace cairn::analysis {

/// A predicate for each loop that a run can reach, with a rule for each state at its head, and one for each state of
/// the automata, which are first reduced by simulation. What the logic cannot say, such as a tagged pointer, is left
/// open, so the definitions may hold of more heaps than the states do.
Invariants invariants_of(const Subject& subject, Exploration& proof, Budget& budget);

}  // namespace cairn::analysis
