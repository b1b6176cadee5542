// Temporal properties (after Arndt, Jansen, Katoen, Matheja, Noll, CAV 2018).
//
// The explorer runs the product with a Büchi automaton. A violation is a run that ends in an accepting state, or an
// accepting cycle among the checkpoints. Abstraction adds cycles that no run follows for ever: one counts only if it
// passes a loop that is not proved to end, and uses up no visits to the input's cells. Only a concrete run refutes.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/staging/staged_program.hpp"

namespace cairn::analysis {

Result check_formula(const StagedProgram& staged, const ltl::Formula& formula, const Progress& progress,
                     Budget& budget);

/// The proof alone, with the coarsest abstraction and at most so many steps.
bool proves_formula(const StagedProgram& staged, const ltl::Formula& formula, uint64_t steps, Budget& budget);

}  // namespace cairn::analysis
