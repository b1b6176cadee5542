// Guesses what the left side of an entailment lacks, by taking its atoms away from the right side (Calcagno, Distefano,
// O'Hearn and Yang, POPL 2009). Their rules are written for list segments. Here the definitions take their place: a
// call is unfolded where the other side has a cell at its root, and where both sides have a call there, the right one
// is taken to go on from the left one's arguments. That is often wrong, so each guess must be checked.
#pragma once

#include "solver/samples.hpp"

namespace cairn::solver {

/// They have the free variables of the two sides. Those that assume least come first.
std::vector<Formula> guess_missing_parts(const Definitions& definitions, const Formula& left, const Formula& right,
                                         Samples& samples, Budget& budget);

}  // namespace cairn::solver
