// Chooses the cells that are not folded, so that their integers stay related to those of the variables.
#pragma once

#include "analysis/shapes/links.hpp"
#include "analysis/state/precision.hpp"

namespace cairn::analysis {

/// Variables; cells of which no chain was ever seen, such as a list's handle or a vector's buffer, where variables lead
/// to them; and cells with arrays that a variable points to, since a loop may be at work on them.
std::vector<bool> explicit_cells(const State& state, const Links& links, const Precision& precision);

}  // namespace cairn::analysis
