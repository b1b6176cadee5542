// What happened on the paths that were explored: the choices of the environment, from which a run can be replayed, and
// the variables on which a path has forked, from which a spurious alarm is explained.
#pragma once

#include "analysis/state/precision.hpp"
#include "analysis/state/state.hpp"
#include "search/script.hpp"

namespace cairn::analysis {

class Traces {
 public:
  /// Each makes a new last event of the state's path.
  void choose(State& state, search::Cue cue) { add(state, {.choice = count(events_), .cue = cue}); }
  void test(State& state, const Linear& expression);
  /// Notes values for the inputs that the state still has symbols for.
  void settle(State& state);

  /// The choices of a path in order, each as it was last settled.
  search::Script inputs(uint32_t last) const;
  /// How often the path has asked for input.
  uint32_t inputs_read(uint32_t last) const { return last == kNone ? 0 : events_[last].inputs; }
  /// The latest first. kNone stands for integers that no variable held, such as those of folded cells.
  std::vector<VariableName> tested(uint32_t last) const;

 private:
  struct Event {
    uint32_t before = kNone;
    uint32_t choice = kNone;  ///< the event that made it; none for a test, whose variable is the cue's channel
    search::Cue cue;
    uint32_t inputs = 0;
  };

  void add(State& state, Event event) {
    const program::Choice choice = event.cue.choice;
    const bool reads =
        event.choice == events_.size() && (choice <= program::Choice::character || choice == program::Choice::length);
    event.inputs = inputs_read(state.trace) + (reads ? 1 : 0);
    event.before = std::exchange(state.trace, count(events_));
    events_.push_back(event);
  }

  std::vector<Event> events_;
};

}  // namespace cairn::analysis
