#include "cc/source/rivals.hpp"

namespace cairn::cc {

using clang::Expr;

namespace {

/// The array of which the object is an element, or null.
const Expr* array_around(const Expr* object) {
  const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(object);
  const Expr* array = element != nullptr ? element->getBase()->IgnoreParenImpCasts() : nullptr;
  return array != nullptr && array->getType()->isArrayType() ? array : nullptr;
}

const clang::VarDecl* root_of(const Expr* object) {
  object = object->IgnoreParens();
  if (const Expr* array = array_around(object)) return root_of(array);
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(object))
    return member->isArrow() ? nullptr : root_of(member->getBase());
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(object);
  return name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

const clang::FieldDecl* member_around(const Expr* object) {
  if (const Expr* array = array_around(object)) return member_around(array);
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(object);
  return member != nullptr ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
}

bool is_bit_field(const Access& access) { return access.member != nullptr && access.member->isBitField(); }

bool is_whole_struct(const Access& access) {
  return !is_bit_field(access) && llvm::cast<Expr>(*access.holder)->getType()->isRecordType();
}

bool may_overlap(const Access& a, const Access& b) {
  if (a.variable != nullptr && b.variable != nullptr) {
    if (a.variable->getCanonicalDecl() != b.variable->getCanonicalDecl()) return false;
    if (a.variable->getType()->isScalarType()) return false;  // Both are then spelt the same way.
  } else if (a.is_private || b.is_private) {
    return false;
  }
  if (a.member == b.member) return true;
  if ((is_bit_field(a) && !is_whole_struct(b)) || (is_bit_field(b) && !is_whole_struct(a))) return false;
  return a.member == nullptr || b.member == nullptr || a.member->getParent() != b.member->getParent() ||
         a.member->getParent()->isUnion();
}

}  // namespace

std::optional<Access> access_to(clang::Stmt*& object) {
  Expr* plain = llvm::cast<Expr>(object)->IgnoreParens();
  Access access{&object, member_around(plain), root_of(plain)};
  if (!plain->isLValue() || plain->getType()->isIncompleteType()) return std::nullopt;
  if (access.variable != nullptr && access.variable->getStorageClass() == clang::SC_Register) return std::nullopt;
  if (is_bit_field(access)) {
    access.holder = &*plain->child_begin();
  } else if (plain->getObjectKind() != clang::OK_Ordinary) {
    return std::nullopt;
  }
  return access;
}

Expr* Rivals::number_of(const Access& access) {
  auto* held = llvm::cast<Expr>(*access.holder);
  const clang::SourceLocation place = held->getExprLoc();
  const auto [entry, added] = numbers_.try_emplace(access.holder, numbers_.size());
  const int64_t number = entry->second;
  if (added) {
    *access.holder = marks_.shown_to(held, [&](Expr* once) {
      Expr* address = marks_.converted(once->isLValue() ? marks_.address_of(once) : once, marks_.context.VoidPtrTy);
      const int64_t size = is_bit_field(access) ? 1 : marks_.context.getTypeSizeInChars(once->getType()).getQuantity();
      return marks_.call("access", marks_.context.VoidTy,
                         {marks_.number(number, place), address, marks_.number(size, place)}, place);
    });
  }
  return marks_.number(number, place);
}

Expr* Rivals::mark(const Access& a, const Access& b) {
  if (!may_overlap(a, b)) return nullptr;
  Expr* first = number_of(a);
  return marks_.call("rivals", marks_.context.VoidTy, {first, number_of(b)}, first->getExprLoc());
}

}  // namespace cairn::cc
