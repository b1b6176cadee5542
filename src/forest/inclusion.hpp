// Inclusion and reduction for any states, deterministic or not. Boxes are compared as letters.
#pragma once

#include "forest/automata.hpp"
#include "support/budget.hpp"

namespace cairn::forest {

/// The states that these lead to, themselves included.
std::vector<StateId> states_below(const Automata& automata, std::vector<StateId> roots);

/// Builds trees of `small` from the leaves up, each with the set of states below `large` that accept it, and keeps only
/// the least sets, as an antichain (Bouajjani, Habermehl, Holík, Touili, Vojnar, CIAA 2008).
bool is_included(const Automata& automata, StateId small, StateId large, Budget& budget);

/// The greatest downward simulation: a state is simulated by one that can answer each of its transitions with the same
/// box and children that simulate its own (Abdulla, Bouajjani, Holík, Kaati, Vojnar, TACAS 2008).
class Simulation {
 public:
  Simulation(const Automata& automata, const std::vector<StateId>& roots, Budget& budget);

  bool simulates(StateId large, StateId small) const { return small == large || pairs_.contains({small, large}); }

  /// One of the states that simulate each other stands for all.
  StateId representative(StateId state) const { return representatives_.at(state); }
  /// The state's transitions, between representatives, less those that another one simulates.
  std::vector<Transition> reduced(StateId state) const;

 private:
  bool answers(const Transition& large, const Transition& small) const;

  const Automata& automata_;
  absl::flat_hash_set<std::pair<StateId, StateId>> pairs_;
  absl::flat_hash_map<StateId, StateId> representatives_;
};

}  // namespace cairn::forest
