// Recursive functions that do not speak of the heap. SMT-LIB takes each as an equation, which may have no solution.
#pragma once

#include "tree/problem.hpp"

namespace cairn::boolean {

/// The equations for the calls in the formula, for those that they make in turn, and so on to the depth.
tree::Term defining_equations(tree::Problem& problem, tree::Term formula, uint32_t depth, Budget& budget);

/// Gives up (GiveUp) unless the equations are sure to have a solution. That is so if the recursion is among formulas
/// and under no negation, or if a parameter, or the difference of two, falls at each call and is bounded from below.
void require_solvable_equations(tree::Problem& problem, Budget& budget);

}  // namespace cairn::boolean
