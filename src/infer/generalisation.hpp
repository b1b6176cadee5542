// Shortens the description of the samples, move by move.
//
// The criterion is Weinert's (RWTH Aachen, 2012): of all grammars that derive the samples, take the one that describes
// them in the fewest bits. He searches for frequent subgraphs. Here the backbone gives the derivations, so what is left
// is to learn a tree automaton, by merging states in order of their frequency. Recursion is a state that meets itself.
#pragma once

#include "infer/grammar.hpp"

namespace cairn::infer {

struct Hypothesis {
  Grammar grammar;
  double bits = 0;
};

/// Stops at a local minimum, or after a fixed number of steps.
Hypothesis generalise(Grammar grammar, Budget& budget);

}  // namespace cairn::infer
