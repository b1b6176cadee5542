// The functions `__cairn_*` that stand for instructions: those of models/cairn.h, and the marks that src/cc/source
// puts into the program.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Tells whether the call is of such a function, and then has translated it.
bool lower_built_in(Builder& out, const llvm::CallBase& call);

/// Whether the value is that of `__cairn_proving()`.
bool asks_for_proving(const llvm::Value& value);

}  // namespace cairn::cc
