// Automata in the making. An operation writes rules with whatever names suit it, and settle() makes states of them.
#pragma once

#include "forest/automata.hpp"
#include "support/budget.hpp"

namespace cairn::forest {

/// The names from kMaxVariables on are free for the ports of a second state.
using Renaming = std::array<Variable, kMaxVariables + kMaxPorts>;

inline Variable guest(unsigned port) { return kMaxVariables + port; }

struct Call {
  StateId state;           ///< a finished state, or
  uint32_t draft = kNone;  ///< a draft
  Renaming names{};        ///< the caller's name for each of the callee's ports
};

/// The cell is variable 0.
struct Rule {
  uint32_t kind = 0;
  std::vector<Slot> slots;
  std::vector<Call> calls;
};

struct Draft {
  Mask ports = 1;  ///< One that a piece neither holds nor points to is dropped.
  std::vector<Rule> rules;
};

/// For each draft, states that together accept its pieces. There are several if the pieces differ in signature, or in
/// the order in which they meet their ports; that order names the ports, so that equal pieces get equal boxes.
std::vector<std::vector<Instance>> settle(Automata& automata, const std::vector<Draft>& drafts, Budget& budget);

/// The rule that a transition stands for.
Rule rule_of(const Automata& automata, const Transition& transition);

/// Steps through all choices of one index below each size, like an odometer. False after the last.
template <class Indices>
bool next_choice(Indices& choice, const Indices& sizes) {
  for (size_t i = 0; i < choice.size(); ++i) {
    if (++choice[i] < sizes[i]) return true;
    choice[i] = 0;
  }
  return false;
}

}  // namespace cairn::forest
