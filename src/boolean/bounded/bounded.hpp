// Decides formulas on heaps of bounded size. That is complete without predicates and quantifiers. With them it finds
// small models, and refutes what a few unfoldings and instances refute.
#pragma once

#include "boolean/verdict.hpp"

namespace cairn::boolean {

/// Each `effort`, from 0 on, unfolds further and names more addresses. Each search has so many steps. If that is not
/// enough, `obstacle` may say why.
std::optional<Verdict> decide_bounded(tree::Problem& problem, tree::Term formula, uint32_t effort, uint64_t steps,
                                      std::string& obstacle, Budget& budget);

}  // namespace cairn::boolean
