// The heap automaton whose states label hyperedges: which ports lead to which, along each set of fields that a formula
// names; whether there is a cycle; and whether the ports reach every cell.
#pragma once

#include <deque>

#include "automata/paths.hpp"

namespace cairn::grammar {

class Labels : public automata::Automaton {
 public:
  /// View 0 follows all fields, and these come after it.
  explicit Labels(const std::vector<automata::PathStates::Filter>& views);

  automata::State transition(const automata::Step& step) override;
  bool accepts(automata::State /*state*/, const automata::Step& /*step*/) override { return true; }

  /// The label of a formula whose calls have these labels.
  automata::State of(const Formula& formula, std::span<const automata::State> children);

  /// By one edge or more, between parameters or to nil.
  bool leads(automata::State label, size_t view, Var from, Var to) const {
    return views_[view].has_path(states_[label][kFirstView + view], from, to);
  }
  bool has_cycle(automata::State label) const { return states_[label][kCycle] != 0; }
  bool has_garbage(automata::State label) const { return states_[label][kGarbage] != 0; }

 private:
  enum Word : uint8_t { kCycle, kGarbage, kFirstView };

  std::deque<automata::PathStates> views_;
  Interner states_;
};

}  // namespace cairn::grammar
