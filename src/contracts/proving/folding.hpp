// Folds the cells of a state that no variable points to, by the shapes.
#pragma once

#include "contracts/proving/heaps.hpp"

namespace cairn::contracts {

/// Also numbers the objects. Gives up (GiveUp) if many cells fit no shape.
void fold(Heaps& heaps, State& state);

}  // namespace cairn::contracts
