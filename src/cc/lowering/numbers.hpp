// Arithmetic, comparisons and conversions, on integers of up to 128 bits and on reals.
#pragma once

#include <llvm/IR/IntrinsicInst.h>

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Each tells whether the instruction is one of its kind, and then has translated it.
bool lower_number(Builder& out, const llvm::Instruction& instruction);
bool lower_numeric_intrinsic(Builder& out, const llvm::IntrinsicInst& call);

}  // namespace cairn::cc
