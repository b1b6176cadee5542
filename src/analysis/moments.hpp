// The moments of a C function: one once its parameters are bound, one before each further line, and one at the head of
// each loop.
#pragma once

#include "program/program.hpp"

namespace cairn::analysis {

void add_moments(program::Function& function);

}  // namespace cairn::analysis
