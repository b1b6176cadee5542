// After a `longjmp`, a variable that has changed since the call of `setjmp` has no defined value unless it is volatile
// (C17 7.13.2.1): an optimiser gives it the old or the new one. Flags track that, and a read of such a variable ends
// the run without a verdict. Only variables in registers are watched, since one whose address is taken stays in memory.
#pragma once

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

class Clobbering {
 public:
  explicit Clobbering(Builder& out) : out_(out) {}

  /// At the start of the function, for each of its variables.
  void watch(const llvm::AllocaInst& variable, std::string name, const std::vector<const llvm::CallBase*>& landings);

  void before_landing(const llvm::CallBase& landing);
  void after_landing(const llvm::CallBase& landing);
  void before_load(const llvm::Value& variable);
  void after_store(const llvm::Value& variable);

 private:
  struct Watched {
    const llvm::Value* variable;
    std::string name;
    program::Operand is_lost;
    /// For each call of `setjmp` that a store may follow, whether one has since the latest.
    std::vector<std::pair<const llvm::CallBase*, program::Operand>> changes;
  };

  program::Operand add_flag();
  void set(program::Operand flag, bool value);

  Builder& out_;
  std::vector<Watched> watched_;
};

}  // namespace cairn::cc
