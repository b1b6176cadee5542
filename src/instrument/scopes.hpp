// Which of the program's variables the names at a place of a function mean.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

#include <map>
#include <vector>

namespace cairn::instrument {

struct SourceVariable {
  const llvm::DIVariable* info;
  llvm::Value* address;
};

class Scopes {
 public:
  /// The function must not have hooks yet.
  Scopes(llvm::Function& function, const std::vector<SourceVariable>& globals);

  const llvm::DominatorTree& dominators() const { return dominators_; }
  /// The variable that lies at exactly that address, or null.
  const SourceVariable* variable_at(const llvm::Value* address) const;
  /// Parameters first, and globals last. `at` is one of the function's original instructions.
  std::vector<SourceVariable> visible(const llvm::DILocation& location, const llvm::Instruction& at) const;

 private:
  const llvm::DIScope* scope_of(const SourceVariable& variable) const;
  bool is_declared(const SourceVariable& variable, const llvm::DILocation& location, const llvm::Instruction& at) const;

  const llvm::DISubprogram* subprogram_;
  const std::vector<SourceVariable>& globals_;
  std::vector<SourceVariable> locals_;
  llvm::DominatorTree dominators_;
  std::map<const llvm::Instruction*, size_t> positions_;
  std::map<const llvm::DIVariable*, size_t> declared_at_;
  std::map<const llvm::DILexicalBlock*, unsigned> last_lines_;
};

}  // namespace cairn::instrument
