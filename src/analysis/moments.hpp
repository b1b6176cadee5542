// The moments of a C function, once its parameters are bound: one where a run comes to a line from another, and one at
// the head of each loop.
#pragma once

#include "program/program.hpp"

namespace cairn::analysis {

void add_moments(program::Function& function);

}  // namespace cairn::analysis
