// Every state of an analysis has all registers of a function, so a long one must not have a register for each value.
#pragma once

#include "program/program.hpp"

namespace cairn::cc {

/// In a function with many registers, lets temporaries that are never live together share one.
void share_temporaries(program::Function& function);

}  // namespace cairn::cc
