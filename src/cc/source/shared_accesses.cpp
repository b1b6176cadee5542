#include "cc/source/shared_accesses.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "cc/source/walk.hpp"

namespace cairn::cc {

namespace {

constexpr llvm::StringLiteral kLocationNote = "cairn.location";

/// In its struct. A bit-field without width ends a run, and so does any other member.
Location run_of_bit_fields(const clang::ASTContext& context, const clang::FieldDecl& member) {
  std::optional<int64_t> from;
  int64_t to = 0;
  bool has_passed = false;
  for (const clang::FieldDecl* field : member.getParent()->fields()) {
    if (!field->isBitField() || field->isZeroLengthBitField(context)) {
      if (has_passed) break;
      from.reset();
      continue;
    }
    const auto offset = static_cast<int64_t>(context.getFieldOffset(field));
    from = from.value_or(offset / 8);
    to = (offset + field->getBitWidthValue(context) + 7) / 8;
    has_passed = has_passed || field == &member;
  }
  return {from.value_or(0), to - from.value_or(0)};
}

bool is_shared_access(const clang::Stmt& node) {
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node))
    return call->getBuiltinCallee() != 0 && call->getDirectCallee()->getName().starts_with("__sync_lock_test_and_set");
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(&node);
  const auto* field = member != nullptr ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  return field != nullptr && field->isBitField() && !field->getParent()->isUnion() && member->isLValue();
}

/// The address lies so far into the struct that has the run.
void note_location(llvm::Value& address, int64_t offset, Location run, const llvm::DataLayout& layout) {
  for (llvm::User* user : address.users()) {
    auto* instruction = llvm::cast<llvm::Instruction>(user);
    llvm::APInt step(layout.getIndexTypeSizeInBits(address.getType()), 0);
    if (auto* inner = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
        inner != nullptr && inner->accumulateConstantOffset(layout, step))
      note_location(*inner, offset + step.getSExtValue(), run, layout);
    if (llvm::getLoadStorePointerOperand(instruction) != &address) continue;
    const auto size =
        static_cast<int64_t>(layout.getTypeStoreSize(llvm::getLoadStoreType(instruction)).getFixedValue());
    if (offset <= run.from && offset + size >= run.from + run.size) continue;
    const auto number = [&](int64_t value) {
      return llvm::ConstantAsMetadata::get(
          llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(address.getContext()), value));
    };
    instruction->setMetadata(kLocationNote,
                             llvm::MDNode::get(address.getContext(), {number(run.from - offset), number(run.size)}));
  }
}

void take_out_marks(llvm::Module& module, llvm::StringRef name, llvm::function_ref<void(llvm::CallBase&)> resolve) {
  llvm::Function* mark = module.getFunction(name);
  if (mark == nullptr || !mark->isDeclaration()) return;
  for (llvm::User* user : llvm::make_early_inc_range(mark->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->arg_empty() || call->getType() != call->getArgOperand(0)->getType()) continue;
    resolve(*call);
    call->replaceAllUsesWith(call->getArgOperand(0));
    call->eraseFromParent();
  }
  if (mark->use_empty()) mark->eraseFromParent();
}

}  // namespace

std::vector<clang::Expr*> find_shared_accesses(clang::Stmt& body) {
  std::vector<clang::Expr*> accesses;
  for (std::vector<clang::Stmt*> pending{&body}; !pending.empty();) {
    clang::Stmt* node = pending.back();
    pending.pop_back();
    if (is_shared_access(*node)) accesses.push_back(llvm::cast<clang::Expr>(node));
    for_evaluated_children(*node, [&](clang::Stmt*& child) { pending.push_back(child); });
  }
  return accesses;
}

void mark_shared_access(Marks& marks, clang::Expr& access) {
  const clang::QualType any = marks.context.VoidPtrTy;
  const clang::SourceLocation place = access.getExprLoc();
  if (auto* call = llvm::dyn_cast<clang::CallExpr>(&access)) {
    clang::Expr* word = call->getArg(0);
    call->setArg(0,
                 marks.converted(marks.call("acquiring", any, {marks.converted(word, any)}, place), word->getType()));
    return;
  }
  auto& member = llvm::cast<clang::MemberExpr>(access);
  const auto& field = *llvm::cast<clang::FieldDecl>(member.getMemberDecl());
  const Location run = run_of_bit_fields(marks.context, field);
  if (run.size <= 1) return;
  clang::Expr* whole = member.isArrow() ? member.getBase() : marks.address_of(member.getBase());
  member.setBase(marks.converted(
      marks.call("bit_fields", any,
                 {marks.converted(whole, any), marks.number(run.from, place), marks.number(run.size, place)}, place),
      whole->getType()));
  member.setArrow(true);
}

void resolve_shared_accesses(llvm::Module& module) {
  take_out_marks(module, "__cairn_acquiring", [](llvm::CallBase& mark) {
    for (llvm::User* user : mark.users()) {
      if (auto* exchange = llvm::dyn_cast<llvm::AtomicRMWInst>(user))
        exchange->setOrdering(llvm::AtomicOrdering::Acquire);
    }
  });
  take_out_marks(module, "__cairn_bit_fields", [&](llvm::CallBase& mark) {
    const auto number = [&](unsigned index) {
      const auto* known =
          index < mark.arg_size() ? llvm::dyn_cast<llvm::ConstantInt>(mark.getArgOperand(index)) : nullptr;
      return known != nullptr ? known->getSExtValue() : 0;
    };
    note_location(mark, 0, {number(1), number(2)}, module.getDataLayout());
  });
}

std::optional<Location> location_around(const llvm::Instruction& access) {
  const llvm::MDNode* note = access.hasMetadataOtherThanDebugLoc() ? access.getMetadata(kLocationNote) : nullptr;
  if (note == nullptr) return std::nullopt;
  const auto number = [&](unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(note->getOperand(index))->getSExtValue();
  };
  return Location{number(0), number(1)};
}

}  // namespace cairn::cc
