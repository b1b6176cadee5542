#include "cc/lowering/passes/scopes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>

#include "cc/lowering/records.hpp"

namespace cairn::cc {

namespace {

/// Null if the instruction has no position.
const llvm::DIScope* scope_of(const llvm::Instruction& instruction) {
  // The branch of an `if` has a position outside the statement that it belongs to.
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  if (branch != nullptr && branch->isConditional() && branch->getPrevNode() != nullptr)
    return scope_of(*branch->getPrevNode());
  const llvm::DebugLoc& place = instruction.getDebugLoc();
  return place && place.getLine() != 0 ? place->getScope() : nullptr;
}

bool may_lie_in(const llvm::Instruction& instruction, const llvm::DIScope* block) {
  const llvm::DIScope* scope = scope_of(instruction);
  if (scope == nullptr) return true;
  while (scope != nullptr && scope != block) scope = scope->getScope();
  return scope != nullptr;
}

auto uses_of(const llvm::Value& value) {
  return llvm::map_range(value.users(), [](const llvm::User* user) { return llvm::cast<llvm::Instruction>(user); });
}

/// How far the address of a slot gets, beyond reading, writing and copying what is there.
enum class Exposure : uint8_t { none, array_member, any };

Exposure exposure_of(const llvm::Value& address, bool in_array = false) {
  Exposure most = Exposure::none;
  for (const llvm::Use& use : address.uses()) {
    const llvm::User* user = use.getUser();
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    const auto passes_as = [&](llvm::Attribute::AttrKind kind) {
      return call != nullptr && call->isArgOperand(&use) && call->paramHasAttr(call->getArgOperandNo(&use), kind);
    };
    if (const auto* part = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
      most = std::max(most, exposure_of(*part, in_array || part->getSourceElementType()->isArrayTy()));
    } else if (!llvm::isa<llvm::LoadInst>(user) && !(llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1) &&
               !llvm::isa<llvm::MemIntrinsic>(user) && !passes_as(llvm::Attribute::ByVal) &&
               !passes_as(llvm::Attribute::StructRet)) {
      most = std::max(most, in_array ? Exposure::array_member : Exposure::any);
    }
  }
  return most;
}

using Order = llvm::DenseMap<const llvm::Instruction*, unsigned>;

/// The last instruction that uses the address, or a pointer that the same expression makes from it.
const llvm::Instruction* last_use(const llvm::Instruction& address, const Order& order) {
  llvm::SmallSetVector<const llvm::Instruction*, 8> uses;
  uses.insert(&address);
  for (size_t next = 0; next < uses.size(); ++next) {
    if (!uses[next]->getType()->isPointerTy()) continue;
    for (const llvm::Instruction* use : uses_of(*uses[next])) uses.insert(use);
  }
  return *std::ranges::max_element(uses, {}, [&](const llvm::Instruction* use) { return order.lookup(use); });
}

}  // namespace

UnmarkedScopes::UnmarkedScopes(const llvm::Function& function) {
  Order order;
  bool may_skip_declarations = false;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    order.try_emplace(&instruction, order.size());
    const auto is_label = [](const llvm::DbgRecord& record) { return llvm::isa<llvm::DbgLabelRecord>(record); };
    if (llvm::isa<llvm::SwitchInst>(instruction) || llvm::any_of(instruction.getDbgRecordRange(), is_label))
      may_skip_declarations = true;
  }
  // A variable's cleanup function runs within its block, but has a position outside.
  llvm::SmallPtrSet<const llvm::DIScope*, 4> with_cleanup;
  for (const llvm::Instruction& instruction : function.getEntryBlock()) {
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot == nullptr || slot->getDebugLoc() || slot->use_empty()) continue;
    const llvm::DIVariable* variable = variable_at(*slot);
    const auto uses = uses_of(*slot);
    const Exposure exposure = exposure_of(*slot);
    const bool is_struct = slot->getAllocatedType()->isStructTy();
    // Only an array member can lead into a computed struct. A variable has no name either if its declaration is never
    // reached, but within one basic block it carries nothing from one time to the next.
    const auto is_near = [&](const llvm::Instruction* use) { return use->getParent() == (*uses.begin())->getParent(); };
    if (variable == nullptr && is_struct && exposure != Exposure::any && llvm::all_of(uses, is_near)) {
      computed_[last_use(*slot, order)->getNextNode()].push_back({slot, exposure == Exposure::none});
      continue;
    }
    // A scalar with no name is one of the compiler's own, unless its address goes somewhere.
    const llvm::DIScope* block = variable != nullptr                       ? variable->getScope()
                                 : is_struct || exposure != Exposure::none ? scope_of(**uses.begin())
                                                                           : nullptr;
    if (!llvm::isa_and_nonnull<llvm::DILexicalBlock>(block)) continue;
    const auto is_mark = [](const llvm::Instruction* use) { return use->isLifetimeStartOrEnd(); };
    if (!llvm::all_of(uses, [&](const llvm::Instruction* use) { return is_mark(use) || may_lie_in(*use, block); })) {
      if (variable != nullptr) with_cleanup.insert(block);
    } else if (llvm::none_of(uses, is_mark)) {
      in_blocks_.push_back(
          {{slot, variable != nullptr || exposure == Exposure::none || !may_skip_declarations}, block});
    }
  }
  for (auto& [end, block] : in_blocks_) end.certain = end.certain && !with_cleanup.contains(block);
}

std::vector<UnmarkedScopes::End> UnmarkedScopes::ended_before(const llvm::Instruction& instruction) const {
  std::vector<End> ended = computed_.lookup(&instruction);
  for (const auto& [end, block] : in_blocks_) {
    const auto inside = [scope = block](const llvm::BasicBlock* from) { return may_lie_in(from->back(), scope); };
    const llvm::Instruction* previous = instruction.getPrevNode();
    const bool was_inside = previous != nullptr ? may_lie_in(*previous, block)
                                                : llvm::any_of(llvm::predecessors(instruction.getParent()), inside);
    if (was_inside && !may_lie_in(instruction, block) && !llvm::isa<llvm::AllocaInst>(instruction))
      ended.push_back(end);
  }
  return ended;
}

bool is_nameless_variable(const llvm::AllocaInst& slot) {
  if (variable_at(slot) != nullptr || slot.getFunction()->getSubprogram() == nullptr) return false;
  // The compiler's own are read once, to be returned or to leave the block of a statement expression.
  const auto loads = llvm::to_vector(llvm::make_filter_range(uses_of(slot), llvm::IsaPred<llvm::LoadInst>));
  return loads.size() != 1 || llvm::any_of(uses_of(*loads[0]), [&](const llvm::Instruction* use) {
           return !llvm::isa<llvm::ReturnInst>(use) && scope_of(*use) == scope_of(*loads[0]);
         });
}

}  // namespace cairn::cc
