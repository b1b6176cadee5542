// Loop invariants as a drawing for Graphviz.
#pragma once

#include <string>

#include "analysis/result.hpp"

namespace cairn::report {

/// A frame for each case of each loop: cells are boxes, and folded parts are octagons with their predicate's name.
std::string draw_invariants(const analysis::Invariants& invariants);

}  // namespace cairn::report
