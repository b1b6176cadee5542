// What every state must satisfy. Builds with tests check it at each checkpoint.
#pragma once

#include "analysis/state/state.hpp"

namespace cairn::analysis {

/// Throws std::logic_error with the first rule that the state breaks. Its objects are renumbered.
void check_validity(const State& state);

}  // namespace cairn::analysis
