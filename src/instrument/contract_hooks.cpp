#include "instrument/contract_hooks.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <optional>

namespace cairn::instrument {

namespace {

class ContractHooks {
 public:
  ContractHooks(ModuleHooks& hooks, llvm::Function& function)
      : hooks_(hooks), function_(function), builder_(function.getContext()) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local != nullptr && local->isStaticAlloca() && llvm::PointerMayBeCaptured(local, true, true))
        locals_.push_back(local);
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls_.push_back(call);
      if (llvm::isa<llvm::ReturnInst>(instruction)) returns_.push_back(&instruction);
    }
  }

  void run() {
    for (llvm::CallBase* call : calls_) report_position(*call);
    // Nothing may come between such a call and the return.
    if (llvm::any_of(calls_, [](const llvm::CallBase* call) { return call->isMustTailCall(); })) return;
    report_entry_and_returns();
    for (llvm::AllocaInst* local : locals_) report_extent(*local);
  }

 private:
  void report_position(llvm::CallBase& call) {
    const llvm::StringRef callee = call.getCalledFunction() == nullptr ? "" : call.getCalledFunction()->getName();
    if (!call.getDebugLoc() || call.isInlineAsm() || callee.starts_with("llvm.") || callee.starts_with("cairn_"))
      return;
    builder_.SetInsertPoint(&call);
    hooks_.call(builder_, "cairn_calling", builder_.getVoidTy(),
                {hooks_.load_handle(builder_),
                 builder_.getInt32(hooks_.description.add_site(callee.str(), *call.getDebugLoc(), {}))});
  }

  /// Nothing unless `passed` is the whole of a number or a pointer.
  std::optional<Slot> slot_for(const llvm::DIType* declared, const llvm::Type* passed) {
    const llvm::DIType* type = stripped(declared);
    const bool is_word = passed->isPointerTy() || passed->isFloatTy() || passed->isDoubleTy() ||
                         (passed->isIntegerTy() && passed->getIntegerBitWidth() <= 64);
    if (type == nullptr || !is_word || type->getSizeInBits() > 64 ||
        (llvm::isa<llvm::DICompositeType>(type) && type->getTag() != llvm::dwarf::DW_TAG_enumeration_type))
      return std::nullopt;
    return hooks_.description.scalar("", type);
  }

  /// A struct that is passed or returned in memory stands for its address.
  std::optional<std::vector<Slot>> parameter_slots() {
    const llvm::DITypeRefArray types = function_.getSubprogram()->getType()->getTypeArray();
    std::vector<Slot> slots;
    unsigned next = function_.hasStructRetAttr() ? 0 : 1;
    for (const llvm::Argument& argument : function_.args()) {
      if (next >= types.size()) return std::nullopt;
      const llvm::DIType* type = types[next++];
      const std::optional<Slot> slot = argument.hasByValAttr() || argument.hasStructRetAttr()
                                           ? Slot{"", Slot::pointer, hooks_.description.cell_type(type)}
                                           : slot_for(type, argument.getType());
      if (!slot) return std::nullopt;
      slots.push_back(*slot);
    }
    return slots;
  }

  llvm::Value* word_of(llvm::Value* value, const Slot& slot) {
    if (value->getType()->isPointerTy()) return builder_.CreatePtrToInt(value, builder_.getInt64Ty());
    value = builder_.CreateBitCast(value, builder_.getIntNTy(value->getType()->getScalarSizeInBits()));
    return builder_.CreateIntCast(value, builder_.getInt64Ty(), slot.kind == Slot::signed_integer);
  }

  void report_entry_and_returns() {
    llvm::DISubprogram* info = function_.getSubprogram();
    const std::optional<std::vector<Slot>> parameters = parameter_slots();
    const std::optional<Slot> result = slot_for(result_type(function_), function_.getReturnType());
    std::vector<Slot> slots = parameters.value_or(std::vector<Slot>());
    builder_.SetInsertPoint(function_.getEntryBlock().begin());
    llvm::Value* words = builder_.CreateAlloca(builder_.getInt64Ty(), builder_.getInt32(slots.size()));
    builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (unsigned i = 0; i < slots.size(); ++i) {
      builder_.CreateStore(word_of(function_.getArg(i), slots[i]),
                           builder_.CreateConstGEP1_32(builder_.getInt64Ty(), words, i));
    }
    if (result) slots.push_back(*result);
    const unsigned site = hooks_.description.add_site(
        info->getName().str(), *llvm::DILocation::get(function_.getContext(), info->getLine(), 0, info), slots);
    hooks_.description.add_function(site, function_.hasLocalLinkage(), parameters.has_value(), result.has_value());
    auto* has_no_contract =
        new llvm::GlobalVariable(hooks_.module, builder_.getInt8Ty(), false, llvm::GlobalValue::PrivateLinkage,
                                 builder_.getInt8(0), "cairn.idle");
    llvm::Value* ticket = hooks_.call(builder_, "cairn_enter", builder_.getInt64Ty(),
                                      {hooks_.load_handle(builder_), builder_.getInt32(site), words, has_no_contract});
    for (llvm::Instruction* exit : returns_) {
      builder_.SetInsertPoint(exit);
      hooks_.call(builder_, "cairn_leave", builder_.getVoidTy(),
                  {ticket, result ? word_of(exit->getOperand(0), *result) : builder_.getInt64(0)});
    }
  }

  /// It shares its memory with no other local.
  void report_extent(llvm::AllocaInst& local) {
    builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (!local.comesBefore(&*builder_.GetInsertPoint())) builder_.SetInsertPoint(local.getNextNode());
    const uint64_t size = local.getAllocationSize(hooks_.module.getDataLayout())->getFixedValue();
    if (size == 0) return;
    hooks_.call(builder_, "cairn_add_local", builder_.getVoidTy(), {&local, builder_.getInt64(size)});
    for (llvm::User* user : llvm::make_early_inc_range(local.users())) {
      if (llvm::isa<llvm::LifetimeIntrinsic>(user)) llvm::cast<llvm::Instruction>(user)->eraseFromParent();
    }
    for (llvm::Instruction* exit : returns_) {
      builder_.SetInsertPoint(exit);
      hooks_.call(builder_, "cairn_remove_local", builder_.getVoidTy(), {&local});
    }
  }

  ModuleHooks& hooks_;
  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  std::vector<llvm::AllocaInst*> locals_;
  std::vector<llvm::CallBase*> calls_;
  std::vector<llvm::Instruction*> returns_;
};

}  // namespace

void add_contract_hooks(ModuleHooks& hooks, llvm::Function& function) {
  // The body of such a function only serves inlining, and may mention nothing that is private.
  if (!function.hasAvailableExternallyLinkage()) ContractHooks(hooks, function).run();
}

void describe_for_contracts(ModuleHooks& hooks, llvm::IRBuilder<>& builder) {
  for (llvm::GlobalVariable& global : hooks.module.globals()) {
    const llvm::StringRef name = global.getName();
    if (global.isThreadLocal() || global.hasSection() || name.starts_with("llvm.") || name.starts_with("cairn."))
      continue;
    const auto described =
        llvm::find_if(hooks.globals, [&](const SourceVariable& one) { return one.address == &global; });
    const llvm::DIType* type = described == hooks.globals.end() ? nullptr : described->info->getType();
    if (type != nullptr || global.isDeclaration()) {
      hooks.call(
          builder, "cairn_name_global", builder.getVoidTy(),
          {hooks.load_handle(builder), builder.getInt32(hooks.description.add_global(name.str(), type)), &global});
    }
    if (global.isDeclaration()) continue;
    hooks.call(builder, "cairn_add_global", builder.getVoidTy(),
               {&global, builder.getInt64(hooks.module.getDataLayout().getTypeAllocSize(global.getValueType())),
                builder.getInt32(global.isConstant() ? 1 : 0)});
  }
  hooks.description.add_members();
}

}  // namespace cairn::instrument
