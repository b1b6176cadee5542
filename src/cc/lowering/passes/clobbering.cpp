#include "cc/lowering/passes/clobbering.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <map>

namespace cairn::cc {

using program::Op;
using program::Operand;

Clobbering::Spot Clobbering::spot_of(const llvm::Value& address) const {
  llvm::APInt offset(out_.layout.getIndexTypeSizeInBits(address.getType()), 0);
  const llvm::Value* base = address.stripAndAccumulateConstantOffsets(out_.layout, offset, true);
  return {base, offset.getSExtValue()};
}

Operand Clobbering::add_flag() { return out_.compute(Op::copy, {Operand::integer(0)}, 1); }

void Clobbering::set(Operand flag, bool value) { out_.assign(flag, Op::copy, {Operand::integer(value ? 1 : 0)}); }

void Clobbering::watch(const llvm::AllocaInst& variable, const std::string& name,
                       const std::vector<const llvm::CallBase*>& landings) {
  if (!indirect_) indirect_.emplace(out_, landings);
  if (name.empty()) return;
  std::map<int64_t, std::vector<const llvm::StoreInst*>> stores;
  for (const llvm::Instruction& instruction : llvm::instructions(*variable.getFunction())) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store == nullptr || store->isVolatile()) continue;
    if (const Spot spot = spot_of(*store->getPointerOperand()); spot.first == &variable)
      stores[spot.second].push_back(store);
  }
  for (const auto& [offset, own] : stores) {
    Watched watched{{&variable, offset}, name};
    for (const llvm::CallBase* landing : landings) {
      const auto may_follow = [&](const llvm::StoreInst* store) {
        return llvm::isPotentiallyReachable(landing, store);
      };
      if (llvm::any_of(own, may_follow)) watched.changes.emplace_back(landing, add_flag());
    }
    if (watched.changes.empty()) continue;
    watched.is_lost = add_flag();
    watched_.push_back(std::move(watched));
  }
}

void Clobbering::before_landing(const llvm::CallBase& landing) {
  if (indirect_) indirect_->before_call(landing);
  for (const Watched& watched : watched_) {
    for (const auto& [call, has_changed] : watched.changes) {
      if (call == &landing) set(has_changed, false);
    }
  }
}

// The flags of the landing are only set if a jump has come.
void Clobbering::after_landing(const llvm::CallBase& landing) {
  if (indirect_) indirect_->after_call(landing);
  for (const Watched& watched : watched_) {
    for (const auto& [call, has_changed] : watched.changes) {
      if (call == &landing) out_.when(has_changed, [&] { set(watched.is_lost, true); });
    }
  }
}

void Clobbering::before_load(const llvm::Value& address) {
  const auto watched = std::ranges::find(watched_, spot_of(address), &Watched::spot);
  if (watched == watched_.end()) return;
  out_.when(watched->is_lost, [&] {
    out_.emit(Op::unsupported).text =
        "reading '" + watched->name + "' after 'longjmp', when it has changed since 'setjmp' and is not volatile,";
  });
}

void Clobbering::after_store(const llvm::Value& address) {
  if (indirect_) indirect_->after_store(address);
  const auto watched = std::ranges::find(watched_, spot_of(address), &Watched::spot);
  if (watched == watched_.end()) return;
  set(watched->is_lost, false);
  for (const auto& [call, has_changed] : watched->changes) set(has_changed, true);
}

}  // namespace cairn::cc
