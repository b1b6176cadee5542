// Clang reads and writes a packed run of bit-fields as one integer, which may have hundreds of bits. It only masks it,
// shifts it by constants and resizes it, so that is done here on its parts of 64 bits.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Tells whether the instruction computes with an integer of more than 128 bits.
bool lower_long_bit_fields(Builder& out, const llvm::Instruction& instruction);

}  // namespace cairn::cc
