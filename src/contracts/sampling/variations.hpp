// Finds the other paths of a call by changing its input (after Sen, Marinov and Agha, "CUTE: a concolic unit testing
// engine for C", ESEC/FSE 2005).
//
// A function such as an iterator's tests for arrangements of cells that random calls seldom make, and a precondition
// may not leave those out. So each test of a pointer is made to go the other way, and a null that is then followed gets
// a new cell. No client need be able to make these inputs, so they never give the verdict `false`.
#pragma once

#include <functional>

#include "contracts/sampling/call_plan.hpp"

namespace cairn::contracts {

/// `call` makes the call in a copy of the world.
Variations vary(const World& world, const CallPlan& plan, const Library& library, const Shapes& shapes,
                const std::function<Observation(const World&, const CallPlan&)>& call);

}  // namespace cairn::contracts
