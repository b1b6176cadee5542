// Calls: of the program's functions, of models, of LLVM's intrinsics, and of those that stand for instructions.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

/// The function that a call names, even if with another type, or null.
const llvm::Function* callee_of(const llvm::CallBase& call);

/// Whether a variadic function looks at its further arguments, and so has one more parameter.
bool takes_further_arguments(const llvm::Function& function);

/// Whether the call is one of `setjmp`.
bool is_landing(const llvm::CallBase& call);

/// Throws Unsupported.
void lower_call(Builder& out, const llvm::CallBase& call);

/// Calls the handlers of `atexit`, and the destructors.
void finish_program(Builder& out);
/// Calls the constructors.
void begin_program(Builder& out);

}  // namespace cairn::cc
