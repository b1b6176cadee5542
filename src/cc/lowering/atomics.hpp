// Atomic operations. With one thread, they are plain loads and stores.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Tells whether the instruction is one.
bool lower_atomic(Builder& out, const llvm::Instruction& instruction);

}  // namespace cairn::cc
