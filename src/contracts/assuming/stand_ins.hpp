// Functions of the IR that stand for code which the program does not have.
#pragma once

#include "program/interface.hpp"

namespace cairn::contracts {

/// From the `observe` at which a proof takes over, to the instruction that returns the register after the parameters.
inline constexpr uint32_t kStepsToReturn = 2;

/// So many functions follow each stand-in and do the same, so that a proof can tell the callbacks that it is given
/// apart.
inline constexpr uint32_t kCopies = 6;

/// The function keeps its parameters and its last instruction, which is an `unsupported`.
void let_proofs_step_in(program::Function& function, const std::vector<program::Register>& returned);

/// Adds one that stands for any callback, and that looks at so many of its arguments.
uint32_t add_callback(program::Program& program, uint32_t parameters);

/// Adds one that stands for any function which a library stores for itself, and whose call is not supported.
uint32_t add_own_function(program::Program& program);

/// Adds one that stands for any destructor. It frees its argument, after an `observe` at which a proof can look at
/// that.
uint32_t add_destructor(program::Program& program);

}  // namespace cairn::contracts
