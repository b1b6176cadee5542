// Satisfiability with arithmetic.
//
// The definitions are refined until each predicate has one aliasing state and is either empty or not. Then pointers
// need no more thought, and invariants over the integer parameters and the number of cells describe each predicate
// closely, often exactly. If they exclude every case of the formula, which Z3 confirms, it is unsatisfiable.
// Otherwise they steer the building of a model from the top: each call gets a rule and values for the rule's calls
// that meet their invariants.
#pragma once

#include "automata/engine.hpp"
#include "solver/model.hpp"

namespace cairn::solver {

/// An unfolding with a model, among those that the automaton (which may be null) accepts. Nothing if there is none.
/// Gives up (GiveUp) if the invariants neither exclude a model nor lead to one.
std::optional<Witness> find_model_by_counting(const Definitions& definitions, const Formula& formula,
                                              automata::Automaton* automaton, Budget& budget);

}  // namespace cairn::solver
