// The functions that verification tasks agree on: inputs, assumptions, error calls and debugging aids.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// Such a function does nothing with its arguments.
bool is_debugging_aid(const llvm::Function& function);
/// Whether it calls a debugging aid.
bool has_no_effect(const llvm::CallBase& call);

/// Of a call of a function that nothing defines. The competition's verifiers take it to have no effect. Here that holds
/// only if it takes numbers and returns nothing, and its name does not suggest that it ends the run.
bool is_output_by_convention(const llvm::CallBase& call, const program::Semantics& semantics);

/// Whether a call of the function means what the convention says, and not what a body says.
bool is_conventional(const llvm::Function& function, const program::Semantics& semantics);

/// Tells whether the call is of such a function, and then has translated it.
bool lower_convention(Builder& out, const llvm::CallBase& call);

}  // namespace cairn::cc
