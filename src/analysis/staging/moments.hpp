// The compiler marks the moments of a C function: its statements, conditions and labels. This adds one to each round of
// a loop that might pass none.
#pragma once

#include "program/program.hpp"

namespace cairn::analysis {

void add_moments(program::Function& function);

}  // namespace cairn::analysis
