// Chooses among the methods for entailments.
#pragma once

#include "solver/solver.hpp"

namespace cairn::solver {

/// With `want_proof`, it goes on looking for a proof after a method that makes none has shown validity.
/// The proof has not been checked. Gives up (GiveUp) when it does not know.
Answer decide_entailment(const Definitions& definitions, const Formula& left, const Formula& right, bool want_proof,
                         Budget& budget);

/// The answer "invalid", after `match` has confirmed that the heap satisfies the left side.
Answer refuted_by(const Definitions& definitions, const Formula& left, Heap heap, Budget& budget);

}  // namespace cairn::solver
