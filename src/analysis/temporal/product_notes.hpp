// What a state of the product with an automaton keeps in its notes and ghosts.
//
// The notes are the progress of visits, the automaton's state, whether the run may stutter, the number of outer values,
// and the inherited truths. The ghosts are the outer values, which a summarised call remembers of its callers, and then
// the garbage that is kept.
#pragma once

#include <span>

#include "analysis/numeric/truth.hpp"
#include "analysis/state/state.hpp"

namespace cairn::analysis {

enum Note : uint8_t { kAutomaton = 1, kStutters, kOuterCount, kFirstInherited };

/// Before the formula begins, there is no state of the automaton.
inline void start_notes(State& state, uint32_t automaton = kNone) { state.notes = {0, automaton, 0, 0}; }

inline std::span<const Value> outer_values(const State& state) {
  return std::span(state.ghosts).first(state.notes[kOuterCount]);
}

}  // namespace cairn::analysis
