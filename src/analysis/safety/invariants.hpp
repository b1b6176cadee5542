// The loop invariants of a proof, as inductive definitions in the program's own names.
#pragma once

#include "analysis/safety/safety.hpp"

namespace cairn::analysis {

/// A predicate for each loop that a run can reach, with a rule for each state at its head that no other includes.
Invariants invariants_of(const Subject& subject, Exploration& proof, Budget& budget);

}  // namespace cairn::analysis
