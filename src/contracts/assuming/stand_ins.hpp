// Functions of the IR that stand for code which the program does not have.
#pragma once

#include "program/interface.hpp"

namespace cairn::contracts {

/// From the `observe` at which a proof takes over, to the instruction that returns the register after the parameters.
inline constexpr uint32_t kStepsToReturn = 2;

/// Gives each declared function such a body.
void add_stand_ins(program::Module& module);

/// Adds one for any callback. Returns it, and then the functions whose address the program takes and that can do no
/// harm, whatever they are called with.
std::vector<uint32_t> add_callback(program::Program& program);

}  // namespace cairn::contracts
