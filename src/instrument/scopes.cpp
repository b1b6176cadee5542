#include "instrument/scopes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <set>

namespace cairn::instrument {

Scopes::Scopes(llvm::Function& function, const std::vector<SourceVariable>& globals)
    : subprogram_(function.getSubprogram()), globals_(globals), dominators_(function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    positions_.emplace(&instruction, positions_.size());
    const llvm::DILocation* location = instruction.getDebugLoc();
    for (const llvm::DIScope* scope = location == nullptr ? nullptr : location->getScope();
         llvm::isa_and_nonnull<llvm::DILexicalBlockBase>(scope); scope = scope->getScope()) {
      if (const auto* block = llvm::dyn_cast<llvm::DILexicalBlock>(scope))
        last_lines_[block] = std::max(last_lines_[block], location->getLine());
    }
  }
  const auto declare = [&](llvm::Value& address) {
    for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&address)) {
      if (record->getExpression()->getNumElements() != 0) continue;
      locals_.push_back({record->getVariable(), &address});
      declared_at_[record->getVariable()] =
          record->getVariable()->isParameter() ? 0 : positions_.at(record->getInstruction());
    }
  };
  for (llvm::Argument& argument : function.args()) declare(argument);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::AllocaInst>(instruction)) declare(instruction);
  }
}

const SourceVariable* Scopes::variable_at(const llvm::Value* address) const {
  if (!llvm::isa<llvm::GlobalVariable, llvm::AllocaInst, llvm::Argument>(address)) return nullptr;
  for (const SourceVariable& variable : llvm::isa<llvm::GlobalVariable>(address) ? globals_ : locals_) {
    if (variable.address == address) return &variable;
  }
  return nullptr;
}

/// Clang gives a static local the scope of its whole function, so its block has to be found by its line.
const llvm::DIScope* Scopes::scope_of(const SourceVariable& variable) const {
  if (!llvm::isa<llvm::DIGlobalVariable>(variable.info) || variable.info->getScope() != subprogram_)
    return variable.info->getScope();
  const auto start = [](const llvm::DILexicalBlock* block) { return std::pair(block->getLine(), block->getColumn()); };
  const llvm::DILexicalBlock* innermost = nullptr;
  for (const auto& [block, last_line] : last_lines_) {
    const bool is_around = block->getLine() < variable.info->getLine() && variable.info->getLine() <= last_line;
    if (is_around && (innermost == nullptr || start(innermost) < start(block))) innermost = block;
  }
  return innermost == nullptr ? variable.info->getScope() : innermost;
}

/// Lines do not order what a macro expands to.
bool Scopes::is_declared(const SourceVariable& variable, const llvm::DILocation& location,
                         const llvm::Instruction& at) const {
  const auto declared = declared_at_.find(variable.info);
  if (declared == declared_at_.end()) return variable.info->getLine() <= location.getLine();
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(variable.address);
  return declared->second <= positions_.at(&at) &&
         (local == nullptr || local->isStaticAlloca() || dominators_.dominates(local, &at));
}

std::vector<SourceVariable> Scopes::visible(const llvm::DILocation& location, const llvm::Instruction& at) const {
  std::vector<SourceVariable> found;
  std::set<llvm::StringRef> names;
  const auto is_hidden = [&](const SourceVariable& variable) { return !names.insert(variable.info->getName()).second; };
  for (const llvm::DIScope* scope = location.getScope(); llvm::isa_and_nonnull<llvm::DILocalScope>(scope);
       scope = scope->getScope()) {
    std::vector<SourceVariable> here;
    for (const auto* variables : {&locals_, &globals_}) {
      for (const SourceVariable& variable : *variables) {
        if (scope_of(variable) == scope && is_declared(variable, location, at) && !is_hidden(variable))
          here.push_back(variable);
      }
    }
    found.insert(found.begin(), here.begin(), here.end());
  }
  for (const SourceVariable& global : globals_) {
    if (!llvm::isa_and_nonnull<llvm::DILocalScope>(global.info->getScope()) && !is_hidden(global))
      found.push_back(global);
  }
  return found;
}

}  // namespace cairn::instrument
