// Threads: the operations of program/threads.hpp, atomic sections, thread-local variables, and where a thread begins
// and ends. Unless `Symbols::with_threads` is set, all that one thread cannot notice is left out.
#pragma once

#include "cc/lowering/builder.hpp"
#include "program/threads.hpp"

namespace cairn::cc {

program::Instruction& emit_sync(Builder& out, program::Sync sync, std::vector<program::Operand> operands = {});

/// A call of `__cairn_thread_NAME`. Tells whether there is such a built-in function.
bool lower_thread_operation(Builder& out, const llvm::CallBase& call, llvm::StringRef name);

/// Lowers an instruction by `lower`, within an atomic section if it is atomic, and with all that it races on.
void lower_indivisibly(Builder& out, const llvm::Instruction& instruction, const std::function<void()>& lower);

/// `llvm.threadlocal.address`.
void lower_thread_local(Builder& out, const llvm::CallBase& call);

/// Makes the slots of a thread, for the thread-local variables that are known by now.
void begin_thread(Builder& out);
/// Where `pthread_exit` leads in the first thread.
void end_first_thread(Builder& out);
/// The function in which all other threads start.
program::Function thread_start_function(Symbols& symbols);

/// Adds the atomic sections that SV-COMP's conventions ask for.
void add_conventional_sections(program::Program& program);

/// Whether some function has an operation that only a scheduler can carry out.
bool needs_scheduler(const program::Program& program);

/// For a module, which has no scheduler. Its functions that use no lock keep their contracts.
void refuse_thread_operations(program::Program& program);

}  // namespace cairn::cc
