// The functions that verification tasks agree on: inputs, assumptions, error calls and debugging aids.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Such a function does nothing with its arguments.
bool is_debugging_aid(const llvm::Function& function);
/// Whether it calls a debugging aid.
bool has_no_effect(const llvm::CallBase& call);

/// Whether a call of the function means what the convention says, and not what a body says.
bool is_conventional(const llvm::Function& function, const program::Semantics& semantics);

/// Tells whether the call is of such a function, and then has translated it.
bool lower_convention(Builder& out, const llvm::CallBase& call);

}  // namespace cairn::cc
