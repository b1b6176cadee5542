// The hooks that tell the monitor where a function's cells are, and of which types.
#pragma once

#include <set>

#include "instrument/module_hooks.hpp"

namespace cairn::instrument {

class CellHooks {
 public:
  /// The function must not have hooks yet.
  CellHooks(ModuleHooks& hooks, llvm::Function& function, const Scopes& scopes);

  /// A block gets the type of the variable or field that first receives it from a call or from a `void *` variable.
  void note_types_of_blocks();
  /// This comes last, since other hooks take addresses. `observed` are the variables that they read.
  void register_locals(const std::set<const llvm::Value*>& observed);
  /// For a `malloc` of the program's own, or a relative: the monitor calls it, so it must not call the monitor.
  void suspend_monitor();

 private:
  int target_of(const llvm::DIType* type);
  bool may_lack_type(const llvm::Value* pointer, int type);
  void note_type(llvm::Instruction& receiver, llvm::Value* block, int type);
  void note_store(llvm::StoreInst& store);
  void register_local(llvm::Value& address, bool is_observed);
  void register_dynamic_array(llvm::AllocaInst& array);
  void register_bytes(llvm::AllocaInst& local);
  void remove_after_jump(llvm::CallInst& call);

  ModuleHooks& hooks_;
  llvm::Function& function_;
  const Scopes& scopes_;
  llvm::IRBuilder<> builder_;
  std::vector<llvm::AllocaInst*> allocas_;
  std::vector<llvm::StoreInst*> stores_;
  std::vector<llvm::Instruction*> ends_;  ///< before which the locals end
  std::vector<llvm::CallInst*> setjmps_;
  std::vector<llvm::CallInst*> stack_restores_;
  const llvm::Value* result_ = nullptr;  ///< where several `return` statements leave their value
};

}  // namespace cairn::instrument
