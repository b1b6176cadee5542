// Turns a successful run of the profile automaton into a proof.
#pragma once

#include "proof/proof.hpp"
#include "support/budget.hpp"

namespace cairn::solver::profile {

/// For an entailment in which find_unread_unfolding() found nothing. It runs the automaton again, notes how each parse
/// came about, and keeps the parses that the right side's reading needs. Gives up (GiveUp) if it cannot prove one of
/// the productions as a lemma.
proof::Proof prove_by_fixed_point(const Definitions& definitions, const Formula& left, const Formula& right,
                                  Budget& budget);

}  // namespace cairn::solver::profile
