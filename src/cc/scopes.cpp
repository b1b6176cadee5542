#include "cc/scopes.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>

#include "cc/records.hpp"

namespace cairn::cc {

namespace {

/// Null if the instruction has no position.
const llvm::DIScope* scope_of(const llvm::Instruction& instruction) {
  const llvm::DebugLoc& place = instruction.getDebugLoc();
  return place && place.getLine() != 0 ? place->getScope() : nullptr;
}

bool may_lie_in(const llvm::Instruction& instruction, const llvm::DIScope* block) {
  const llvm::DIScope* scope = scope_of(instruction);
  if (scope == nullptr) return true;
  while (scope != nullptr && scope != block) scope = scope->getScope();
  return scope != nullptr;
}

}  // namespace

UnmarkedScopes::UnmarkedScopes(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : function.getEntryBlock()) {
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot == nullptr || slot->getDebugLoc() || slot->use_empty()) continue;
    const llvm::DIVariable* variable = variable_at(*slot);
    const auto uses =
        llvm::map_range(slot->users(), [](const llvm::User* user) { return llvm::cast<llvm::Instruction>(user); });
    // A slot with no name that holds a scalar is one of the compiler's own, unless its address goes somewhere.
    const bool escapes =
        llvm::any_of(uses, [&](const llvm::Instruction* use) { return llvm::getLoadStorePointerOperand(use) != slot; });
    const llvm::DIScope* block = variable != nullptr ? variable->getScope()
                                 : escapes           ? scope_of(**uses.begin())
                                                     : nullptr;
    const bool confined = llvm::all_of(
        uses, [&](const llvm::Instruction* use) { return !use->isLifetimeStartOrEnd() && may_lie_in(*use, block); });
    if (llvm::isa_and_nonnull<llvm::DILexicalBlock>(block) && confined) slots_.emplace_back(slot, block);
  }
}

std::vector<const llvm::AllocaInst*> UnmarkedScopes::ended_before(const llvm::Instruction& instruction) const {
  std::vector<const llvm::AllocaInst*> ended;
  for (const auto& [slot, block] : slots_) {
    const auto inside = [scope = block](const llvm::BasicBlock* from) { return may_lie_in(from->back(), scope); };
    const llvm::Instruction* previous = instruction.getPrevNode();
    const bool was_inside = previous != nullptr ? may_lie_in(*previous, block)
                                                : llvm::any_of(llvm::predecessors(instruction.getParent()), inside);
    if (was_inside && !may_lie_in(instruction, block) && !llvm::isa<llvm::AllocaInst>(instruction))
      ended.push_back(slot);
  }
  return ended;
}

}  // namespace cairn::cc
