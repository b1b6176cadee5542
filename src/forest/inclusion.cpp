#include "forest/inclusion.hpp"

#include <map>

#include "forest/draft.hpp"

namespace cairn::forest {

namespace {

using StateSet = std::vector<StateId>;

/// Those of the states that accept a tree with this box, whose subtrees are accepted by these sets.
StateSet accepting(const Automata& automata, const StateSet& states, uint32_t box,
                   const std::vector<const StateSet*>& below) {
  const auto fits = [&](const Transition& transition) {
    return transition.box == box &&
           std::ranges::equal(transition.children, below, [](StateId child, const StateSet* set) {
             return std::ranges::binary_search(*set, child);
           });
  };
  StateSet result;
  std::ranges::copy_if(states, std::back_inserter(result),
                       [&](StateId state) { return std::ranges::any_of(automata[state].transitions, fits); });
  return result;
}

bool add_if_least(std::vector<StateSet>& antichain, const StateSet& set) {
  if (std::ranges::any_of(antichain, [&](const StateSet& known) { return std::ranges::includes(set, known); }))
    return false;
  std::erase_if(antichain, [&](const StateSet& known) { return std::ranges::includes(known, set); });
  antichain.push_back(set);
  return true;
}

}  // namespace

std::vector<StateId> states_below(const Automata& automata, std::vector<StateId> roots) {
  absl::flat_hash_set<StateId> seen;
  std::vector<StateId> states;
  while (!roots.empty()) {
    const StateId state = roots.back();
    roots.pop_back();
    if (!seen.insert(state).second) continue;
    states.push_back(state);
    for (const Transition& transition : automata[state].transitions)
      roots.insert(roots.end(), transition.children.begin(), transition.children.end());
  }
  std::ranges::sort(states);
  return states;
}

bool is_included(const Automata& automata, StateId small, StateId large, Budget& budget) {
  const StateSet smaller = states_below(automata, {small});
  const StateSet larger = states_below(automata, {large});
  std::map<StateId, std::vector<StateSet>> antichains;
  for (bool changed = true; changed;) {
    changed = false;
    for (const StateId state : smaller) {
      for (const Transition& transition : automata[state].transitions) {
        std::vector<size_t> sizes;
        for (const StateId child : transition.children) sizes.push_back(antichains[child].size());
        if (std::ranges::count(sizes, 0) > 0) continue;
        std::vector<StateSet> found;
        std::vector<size_t> choice(sizes.size());
        std::vector<const StateSet*> below(sizes.size());
        do {
          budget.tick(4 * larger.size());
          for (size_t i = 0; i < choice.size(); ++i) below[i] = &antichains[transition.children[i]][choice[i]];
          found.push_back(accepting(automata, larger, transition.box, below));
        } while (next_choice(choice, sizes));
        for (const StateSet& set : found) {
          if (set.empty() || (state == small && !std::ranges::binary_search(set, large))) return false;
          changed = add_if_least(antichains[state], set) || changed;
        }
      }
    }
  }
  return true;
}

Simulation::Simulation(const Automata& automata, const std::vector<StateId>& roots, Budget& budget)
    : automata_(automata) {
  const std::vector<StateId> states = states_below(automata, roots);
  const auto holds = [&](StateId small, StateId large, const auto& answer) {
    budget.tick(automata[small].transitions.size());
    return std::ranges::all_of(automata[small].transitions, [&](const Transition& move) {
      return std::ranges::any_of(automata[large].transitions,
                                 [&](const Transition& reply) { return answer(reply, move); });
    });
  };
  const auto same_box = [](const Transition& a, const Transition& b) { return a.box == b.box; };
  for (const StateId small : states) {
    budget.tick(states.size() / 8);
    for (const StateId large : states) {
      if (automata[small].signature == automata[large].signature && holds(small, large, same_box))
        pairs_.emplace(small, large);
    }
  }
  for (size_t known = 0; known != pairs_.size();) {
    known = pairs_.size();
    absl::erase_if(pairs_, [&](const auto& pair) {
      return !holds(pair.first, pair.second, [&](const Transition& a, const Transition& b) { return answers(a, b); });
    });
  }
  for (const StateId state : states) representatives_[state] = state;
  for (const auto& [small, large] : pairs_) {
    if (simulates(small, large)) representatives_[small] = std::min(representatives_[small], large);
  }
}

bool Simulation::answers(const Transition& large, const Transition& small) const {
  return large.box == small.box &&
         std::ranges::equal(large.children, small.children, [&](StateId a, StateId b) { return simulates(a, b); });
}

std::vector<Transition> Simulation::reduced(StateId state) const {
  std::vector<Transition> kept;
  for (Transition transition : automata_[state].transitions) {
    for (StateId& child : transition.children) child = representative(child);
    if (std::ranges::any_of(kept, [&](const Transition& other) { return answers(other, transition); })) continue;
    std::erase_if(kept, [&](const Transition& other) { return answers(transition, other); });
    kept.push_back(std::move(transition));
  }
  return kept;
}

}  // namespace cairn::forest
