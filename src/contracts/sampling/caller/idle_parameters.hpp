// Finds the parameters that a function only hands on, as a recursion over a tree often does with the tree's handle.
#pragma once

#include "program/interface.hpp"

namespace cairn::contracts {

/// Passes null for each pointer that the callee never uses. A summary of the callee then needs nothing behind it.
void clear_idle_arguments(program::Program& program);

}  // namespace cairn::contracts
