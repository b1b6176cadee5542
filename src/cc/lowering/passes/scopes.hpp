// Clang marks no scope for a compound literal, for a variable that a jump or a label may bypass, nor for most structs
// that an expression computes. Where such a slot belongs to an inner block, the debug positions tell where control has
// left that block. A computed struct ends with its last use.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace cairn::cc {

class UnmarkedScopes {
 public:
  struct End {
    const llvm::AllocaInst* slot;
    bool certain;  ///< If not, the program may still have a right to the slot.
  };

  explicit UnmarkedScopes(const llvm::Function& function);

  /// The slots that are out of scope at the instruction, and may have been in scope just before it.
  std::vector<End> ended_before(const llvm::Instruction& instruction) const;

 private:
  std::vector<std::pair<End, const llvm::DIScope*>> in_blocks_;
  llvm::DenseMap<const llvm::Instruction*, std::vector<End>> computed_;  ///< by the instruction after the last use
};

/// Whether a slot that is only read and written may be a variable whose declaration is never reached, as before the
/// first `case` of a `switch`. Clang does not describe it, so its scope is not known.
bool is_nameless_variable(const llvm::AllocaInst& slot);

}  // namespace cairn::cc
