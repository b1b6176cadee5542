#include "cc/lowering/booleans.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cairn::cc {

namespace {

bool is_truth(const llvm::Value& value) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&value)) return number->getValue().ule(1);
  const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(&value);
  return widened != nullptr && widened->getSrcTy()->isIntegerTy(1);
}

bool gets_only_truths(const llvm::Value& address) {
  return llvm::all_of(address.users(), [](const llvm::User* user) {
    if (llvm::isa<llvm::GetElementPtrInst>(user)) return gets_only_truths(*user);
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) return is_truth(*store->getValueOperand());
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call != nullptr && (llvm::isa<llvm::MemSetInst>(call) || call->getCalledOperand()->getName() == "memset"))
      return call->use_empty() && call->arg_size() > 1 && is_truth(*call->getArgOperand(1));
    return llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user);
  });
}

/// Compilers use the whole byte there.
bool uses_as_number(const llvm::User* user) {
  return llvm::isa<llvm::ZExtInst>(user) && !user->getType()->isIntegerTy(8) &&
         !llvm::all_of(user->users(), llvm::IsaPred<llvm::ICmpInst>);
}

}  // namespace

bool reads_doubtful_boolean(const llvm::Instruction& cast) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(cast.getOperand(0));
  if (load == nullptr || !load->getType()->isIntegerTy(8) || !cast.getType()->isIntegerTy(1)) return false;
  const llvm::Value* object = llvm::getUnderlyingObject(load->getPointerOperand());
  return !llvm::isa<llvm::AllocaInst>(object) || !gets_only_truths(*object) ||
         llvm::any_of(cast.users(), uses_as_number);
}

}  // namespace cairn::cc
