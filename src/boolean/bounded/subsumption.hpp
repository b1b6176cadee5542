// Compares two formulas operand by operand. Where a verification condition says nearly the same on both sides, this
// takes time in proportion to its size, however many heaps it has.
#pragma once

#include "tree/problem.hpp"

namespace cairn::boolean {

/// A plain condition under which each heap that satisfies `given` satisfies `wanted`. It may be stronger than need be.
tree::Term subsumption(tree::Problem& problem, tree::Term given, tree::Term wanted, Budget& budget);

}  // namespace cairn::boolean
