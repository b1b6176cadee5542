// Calls of the C library, of LLVM's intrinsics, and of the functions that verification tasks agree on.
#pragma once

#include <functional>
#include <optional>

#include "cc/builder.hpp"

namespace cairn::cc {

/// The function that a call names, even if with another type, or null.
const llvm::Function* callee_of(const llvm::CallBase& call);

/// Such a function does nothing with its arguments.
bool is_debugging_aid(const llvm::Function& function);
/// Whether it calls a debugging aid.
bool has_no_effect(const llvm::CallBase& call);

/// Whether the model stands for the function, and not the program's own definition.
bool is_library_function(const llvm::Function& function);

/// Emits the model and returns the call's value, if it has one. Throws Unsupported.
std::optional<program::Operand> lower_library_call(Builder& out, const llvm::CallBase& call,
                                                   const std::function<program::Operand(const llvm::Value&)>& value_of);

}  // namespace cairn::cc
