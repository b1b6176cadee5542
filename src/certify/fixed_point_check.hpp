// Checks the fixed point of a heap automaton.
//
// By induction on unfoldings, each one that has a model lies in some state: every consistent choice of states for a
// rule's calls has a transition, and the transition's result follows. For the left side, it is the right side that
// follows.
#pragma once

#include "proof/proof.hpp"
#include "support/budget.hpp"

namespace cairn::certify {

/// Throws Flaw. The lemmas of `proof` are taken to be true and well-formed.
void check_fixed_point(const Definitions& definitions, const proof::Statement& problem, const proof::Proof& proof,
                       Budget& budget);

}  // namespace cairn::certify
