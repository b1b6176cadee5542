// Atomic operations. They are plain loads and stores, which threads.hpp puts into a section.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Tells whether the instruction is one.
bool lower_atomic(Builder& out, const llvm::Instruction& instruction);

}  // namespace cairn::cc
