// Atomic operations. They are plain loads and stores, which threads.hpp puts into a section.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Tells whether the instruction is one.
bool lower_atomic(Builder& out, const llvm::Instruction& instruction);

/// Lowers an acquiring exchange or a releasing store, section and all, and tells whether the instruction is one.
bool lower_locking(Builder& out, const llvm::Instruction& instruction);

}  // namespace cairn::cc
