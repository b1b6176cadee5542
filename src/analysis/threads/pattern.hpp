// A thread of the crowd apart from any state, and how it is put into one.
//
// A *pattern* is cut from a state of the witness. It has the thread's calls and its own cells, the shared cells that it
// points to, and what leads straight to those from the globals. To match it with another state is to find these shared
// cells there: along the pointers that both know, or else at the state's cursor. This stands in for the intersection of
// two views (Abdulla, Haziza, Holík, Jonsson and Rezine, TACAS 2013), and forgets what the pattern does not show.
#pragma once

#include "analysis/threads/regions.hpp"

namespace cairn::analysis {

/// The cases of the state in which the cells that a pattern of the running thread needs are explicit.
std::vector<State> exposed_for_pattern(State state, Shapes& shapes);

/// Of the running thread of such a case. Its cursor is the shared cell to which no known path leads, if there is one.
State pattern_of(const State& state, const Subject& subject, const Shapes& shapes);

/// Adds the cases in which the pattern's thread runs, as a bystander, in a state that is at rest.
void match(const State& state, const State& pattern, const Subject& subject, Shapes& shapes, Budget& budget,
           std::vector<State>& cases);

}  // namespace cairn::analysis
