// Finds what holds of every unfolding of each predicate.
//
// The arithmetic is guessed from samples: the equations that all of them meet, between the integer parameters and the
// number of cells, and bounds on each of those and on their differences. Guesses are then weakened until each rule
// preserves them (Flanagan and Leino's Houdini, FME 2001).
#pragma once

#include "proof/proof.hpp"
#include "solver/samples.hpp"

namespace cairn::solver {

/// For the predicates that `atoms` can reach. The arithmetic is left out unless `with_arithmetic`.
proof::Invariants infer_invariants(const Definitions& definitions, const Atoms& atoms, bool with_arithmetic,
                                   Samples& samples, Budget& budget);

/// The arithmetic of a rule and the invariants of its calls. Variable 0 is its number of cells, and
/// proof::size_variable(i) that of call i.
smt::Conjunction arithmetic_with_invariants(const Formula& rule, const proof::Invariants& invariants);

}  // namespace cairn::solver
