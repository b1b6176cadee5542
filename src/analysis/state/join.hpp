// The join of two states that have the same skeleton.
#pragma once

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Widens `known` so that it includes `fresh`, and tells whether it had to. Both are projected, and their parts closed.
/// `age` counts how often the integers have grown; they are widened once it has come to `delay`.
bool absorb(State& known, State fresh, const Subject& subject, Shapes& shapes, unsigned& age, unsigned delay,
            Budget& budget);

/// Whether `known` includes `fresh`, which need not be projected. False may mean that it is not known.
bool covers(State& known, const State& fresh, const Subject& subject, Shapes& shapes, Budget& budget);

/// Tells the numbers what the layout implies: that the pieces of each cell lie in order, and within it.
void assume_layout(State& state);

}  // namespace cairn::analysis
