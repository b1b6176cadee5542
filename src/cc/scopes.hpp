// Clang marks no scope for a compound literal, nor for a variable that a jump or a label may bypass. Where such a slot
// belongs to an inner block, the debug positions tell where control has left that block.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace cairn::cc {

class UnmarkedScopes {
 public:
  explicit UnmarkedScopes(const llvm::Function& function);

  /// The slots that are out of scope at the instruction, and may have been in scope just before it.
  std::vector<const llvm::AllocaInst*> ended_before(const llvm::Instruction& instruction) const;

 private:
  std::vector<std::pair<const llvm::AllocaInst*, const llvm::DIScope*>> slots_;
};

}  // namespace cairn::cc
