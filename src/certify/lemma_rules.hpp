// The two rules that use a lemma. Each turns the goal into its one subgoal, or throws Flaw.
#pragma once

#include "certify/cycles.hpp"
#include "certify/goal.hpp"

namespace cairn::certify {

/// Replaces an instance of the lemma's left side, on the left, by its right side.
/// Returns how the lemma's measures compare with those of the lemma being proved.
Use::Descents apply_left(Goal& goal, const proof::Statement& lemma, const proof::Step& step,
                         smt::Arithmetic& arithmetic);

/// Replaces an instance of the lemma's right side, on the right, by its left side.
Use::Descents apply_right(Goal& goal, const proof::Statement& lemma, const proof::Step& step,
                          smt::Arithmetic& arithmetic);

}  // namespace cairn::certify
