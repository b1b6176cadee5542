#include "instrument/cell_hooks.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cairn::instrument {

namespace {

// The monitor has the same two numbers.
constexpr uint8_t kUninitialisedByte = 0xA5;
constexpr uint64_t kMostBytesFilled = 4096;

bool is_void_pointer(const llvm::DIType* type) {
  const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(stripped(type));
  return pointer != nullptr && stripped(pointer->getBaseType()) == nullptr;
}

/// Where the stack pointer was put aside that this call restores.
const llvm::Instruction* save_for(const llvm::CallInst& restore) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(restore.getArgOperand(0));
  if (load == nullptr) return nullptr;
  for (const llvm::User* user : load->getPointerOperand()->users()) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) return store;
  }
  return nullptr;
}

/// The locals of an inlined function would lie above the stack pointer, and so outlive a `longjmp`.
void forbid_inlining_into(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call) && !call->hasFnAttr(llvm::Attribute::AlwaysInline))
      call->setIsNoInline();
  }
}

}  // namespace

CellHooks::CellHooks(ModuleHooks& hooks, llvm::Function& function, const Scopes& scopes)
    : hooks_(hooks), function_(function), scopes_(scopes), builder_(function.getContext()) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) allocas_.push_back(local);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) stores_.push_back(store);
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      if (call->getIntrinsicID() == llvm::Intrinsic::stackrestore) stack_restores_.push_back(call);
      if (call->canReturnTwice() && call->getType()->isIntegerTy(32) &&
          call->getCalledOperand()->getName().contains("setjmp"))
        setjmps_.push_back(call);
    }
    if (!llvm::isa<llvm::ReturnInst, llvm::ResumeInst>(instruction)) continue;
    llvm::CallInst* tail_call = instruction.getParent()->getTerminatingMustTailCall();
    ends_.push_back(tail_call == nullptr ? &instruction : tail_call);
    const auto* load =
        instruction.getNumOperands() == 1 ? llvm::dyn_cast<llvm::LoadInst>(instruction.getOperand(0)) : nullptr;
    if (load != nullptr && llvm::isa<llvm::AllocaInst>(load->getPointerOperand())) result_ = load->getPointerOperand();
  }
}

int CellHooks::target_of(const llvm::DIType* type) {
  return stripped(type) == nullptr ? kNoType : hooks_.description.scalar("", type).target;
}

/// With kNoType, any type would do.
bool CellHooks::may_lack_type(const llvm::Value* pointer, int type) {
  if (pointer->getType() != builder_.getPtrTy()) return false;
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(pointer)) {
    const llvm::Function* callee = call->getCalledFunction();
    const int given = callee == nullptr ? kNoType : target_of(result_type(*callee));
    return !llvm::isa<llvm::IntrinsicInst>(call) && (given == kNoType || (type != kNoType && given != type));
  }
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer)) {
    const SourceVariable* variable = scopes_.variable_at(load->getPointerOperand());
    return variable != nullptr && is_void_pointer(variable->info->getType());
  }
  const auto* choice = llvm::dyn_cast<llvm::PHINode>(pointer);
  return choice != nullptr && llvm::any_of(choice->incoming_values(), [&](const llvm::Value* value) {
           return llvm::isa<llvm::PHINode>(value) || may_lack_type(value, type);
         });
}

void CellHooks::note_type(llvm::Instruction& receiver, llvm::Value* block, int type) {
  if (type == kNoType || !may_lack_type(block, type)) return;
  builder_.SetInsertPoint(&receiver);
  hooks_.call(builder_, "cairn_use_as", builder_.getVoidTy(),
              {hooks_.load_handle(builder_), builder_.getInt32(type), block});
}

void CellHooks::note_store(llvm::StoreInst& store) {
  llvm::Value* block = store.getValueOperand();
  llvm::Value* place = store.getPointerOperand();
  if (block->getType() != builder_.getPtrTy() || place->getType() != builder_.getPtrTy()) return;
  const SourceVariable* variable = scopes_.variable_at(place);
  if (variable != nullptr && !llvm::isa_and_nonnull<llvm::DICompositeType>(stripped(variable->info->getType())))
    return note_type(store, block, target_of(variable->info->getType()));
  if (place == result_) return note_type(store, block, target_of(result_type(function_)));
  if (llvm::isa<llvm::AllocaInst>(place) || !may_lack_type(block, kNoType)) return;
  builder_.SetInsertPoint(&store);
  hooks_.call(builder_, "cairn_use_as_target_of", builder_.getVoidTy(), {place, block});
}

void CellHooks::note_types_of_blocks() {
  for (llvm::StoreInst* store : stores_) note_store(*store);
  for (llvm::Instruction* end : ends_) {
    if (llvm::isa<llvm::ReturnInst>(end) && end->getNumOperands() == 1)
      note_type(*end, end->getOperand(0), target_of(result_type(function_)));
  }
}

/// A local whose address is taken is a cell until the function returns, even one without a name, such as a compound
/// literal. What the monitor may read starts out marked as uninitialised, and shares its memory with no other local.
void CellHooks::register_local(llvm::Value& address, bool is_observed) {
  auto* local = llvm::dyn_cast<llvm::AllocaInst>(&address);
  const SourceVariable* variable = scopes_.variable_at(&address);
  if (variable == nullptr && local == nullptr) return;
  const int type = variable == nullptr ? hooks_.description.cell_type(local->getAllocatedType())
                                       : hooks_.description.cell_type(element_of(variable->info->getType()));
  const bool is_cell = type != kNoType && llvm::PointerMayBeCaptured(&address, true, true);
  if (!is_cell && !is_observed) return;
  const uint64_t size = variable == nullptr ? local->getAllocationSize(hooks_.module.getDataLayout())->getFixedValue()
                                            : variable->info->getSizeInBits().value_or(0) / 8;
  builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (local != nullptr && !local->comesBefore(&*builder_.GetInsertPoint()))
    builder_.SetInsertPoint(local->getNextNode());
  if (is_cell) hooks_.add_cells(builder_, type, &address, builder_.getInt64(size));
  if (local != nullptr) {
    local->setAlignment(std::max(local->getAlign(), llvm::Align(kCellAlignment)));
    if (size <= kMostBytesFilled)
      builder_.CreateMemSet(local, builder_.getInt8(kUninitialisedByte), size, llvm::Align(1));
    for (llvm::User* user : llvm::make_early_inc_range(local->users())) {
      if (llvm::isa<llvm::LifetimeIntrinsic>(user)) llvm::cast<llvm::Instruction>(user)->eraseFromParent();
    }
  }
  if (!is_cell) return;
  for (llvm::Instruction* end : ends_) {
    builder_.SetInsertPoint(end);
    hooks_.call(builder_, "cairn_remove_cells", builder_.getVoidTy(), {&address, builder_.getInt64(size)});
  }
}

/// Clang restores the stack pointer wherever the block of such an array is left, also before its declaration.
void CellHooks::register_dynamic_array(llvm::AllocaInst& array) {
  const SourceVariable* variable = scopes_.variable_at(&array);
  const int type = variable == nullptr ? kNoType : hooks_.description.cell_type(element_of(variable->info->getType()));
  if (type == kNoType) return;
  array.setAlignment(std::max(array.getAlign(), llvm::Align(kCellAlignment)));
  builder_.SetInsertPoint(function_.getEntryBlock().begin());
  llvm::Value* live_start = builder_.CreateAlloca(builder_.getPtrTy());
  llvm::Value* live_size = builder_.CreateAlloca(builder_.getInt64Ty());
  const auto set_live = [&](llvm::Value* start, llvm::Value* size) {
    builder_.CreateStore(start, live_start);
    builder_.CreateStore(size, live_size);
  };
  const auto set_dead = [&] { set_live(llvm::ConstantPointerNull::get(builder_.getPtrTy()), builder_.getInt64(0)); };
  builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  set_dead();
  builder_.SetInsertPoint(array.getNextNode());
  const uint64_t element_size = hooks_.module.getDataLayout().getTypeAllocSize(array.getAllocatedType());
  llvm::Value* length = builder_.CreateZExtOrTrunc(array.getArraySize(), builder_.getInt64Ty());
  llvm::Value* size = builder_.CreateMul(length, builder_.getInt64(element_size));
  hooks_.add_cells(builder_, type, &array, size);
  set_live(&array, size);
  for (llvm::CallInst* restore : stack_restores_) {
    const llvm::Instruction* save = save_for(*restore);
    if (save == nullptr || !scopes_.dominators().dominates(save, &array)) continue;
    builder_.SetInsertPoint(restore);
    hooks_.call(
        builder_, "cairn_remove_cells", builder_.getVoidTy(),
        {builder_.CreateLoad(builder_.getPtrTy(), live_start), builder_.CreateLoad(builder_.getInt64Ty(), live_size)});
    set_dead();
  }
}

/// Structs may be carved out of a buffer, so the cells that died in its place must be forgotten.
void CellHooks::register_bytes(llvm::AllocaInst& local) {
  llvm::Type* element = local.getAllocatedType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  const bool is_buffer = local.isArrayAllocation() || local.getAllocatedType()->isArrayTy();
  if (!is_buffer || element->isStructTy() || !llvm::PointerMayBeCaptured(&local, true, true)) return;
  builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (!local.getParent()->isEntryBlock() || !local.comesBefore(&*builder_.GetInsertPoint()))
    builder_.SetInsertPoint(local.getNextNode());
  const uint64_t size = hooks_.module.getDataLayout().getTypeAllocSize(local.getAllocatedType());
  llvm::Value* length = builder_.CreateZExtOrTrunc(local.getArraySize(), builder_.getInt64Ty());
  hooks_.call(builder_, "cairn_add_bytes", builder_.getVoidTy(),
              {&local, builder_.CreateMul(length, builder_.getInt64(size))});
}

void CellHooks::remove_after_jump(llvm::CallInst& call) {
  builder_.SetInsertPoint(call.getNextNode());
  hooks_.call(builder_, "cairn_after_setjmp", builder_.getVoidTy(), {&call, builder_.CreateStackSave()});
}

void CellHooks::register_locals(const std::set<const llvm::Value*>& observed) {
  for (llvm::Argument& parameter : function_.args()) {
    if (parameter.hasByValAttr()) register_local(parameter, false);
  }
  for (llvm::AllocaInst* local : allocas_) {
    register_bytes(*local);
    if (local->isStaticAlloca()) {
      register_local(*local, observed.contains(local));
    } else {
      register_dynamic_array(*local);
    }
  }
  if (!setjmps_.empty()) forbid_inlining_into(function_);
  for (llvm::CallInst* call : setjmps_) remove_after_jump(*call);
}

void CellHooks::suspend_monitor() {
  builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  hooks_.call(builder_, "cairn_enter_allocator", builder_.getVoidTy(), {});
  for (llvm::Instruction* end : ends_) {
    builder_.SetInsertPoint(end);
    hooks_.call(builder_, "cairn_leave_allocator", builder_.getVoidTy(), {});
  }
}

}  // namespace cairn::instrument
