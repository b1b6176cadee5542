// A `_Bool` whose byte is neither 0 nor 1 has no defined value, so a read has to check it. That costs a proof wherever
// the analysis cannot tell that a table has been filled, so a read that needs no check gets none.
#pragma once

#include <llvm/IR/Instruction.h>

namespace cairn::cc {

/// Whether the cast reads a `_Bool` that may have been written as another type, or uses one as a number.
bool reads_doubtful_boolean(const llvm::Instruction& cast);

}  // namespace cairn::cc
