#include "cc/source/array_bounds.hpp"

#include "cc/source/walk.hpp"

namespace cairn::cc {

using clang::Expr;
using clang::Stmt;

namespace {

/// What happens to an element, or to the pointer to it.
enum class Use : uint8_t {
  none,
  passed,  ///< Its address is an argument, which may lie one past the end.
  accessed
};

/// The array that the expression turns into a pointer, or null.
Expr* decayed_array(Expr* pointer) {
  auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(pointer->IgnoreParens());
  return cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay ? cast->getSubExpr() : nullptr;
}

bool is_row(const Expr* array) {
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(array->IgnoreParens());
  return llvm::isa<clang::ArraySubscriptExpr>(array->IgnoreParens()) ||
         (unary != nullptr && unary->getOpcode() == clang::UO_Deref);
}

/// The member of a struct that the array is, or null.
const clang::FieldDecl* member_of_struct(const Expr* array) {
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(array->IgnoreParens());
  const auto* field = member != nullptr ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  return field != nullptr && !field->getParent()->isUnion() ? field : nullptr;
}

/// Such an array may extend to the end of its block, but starts where it is declared.
bool is_last_member(const Expr* array) {
  const clang::FieldDecl* field = member_of_struct(array);
  return field != nullptr && field->getFieldIndex() + 1 ==
                                 std::distance(field->getParent()->field_begin(), field->getParent()->field_end());
}

bool may_be_negative(const clang::ASTContext& context, const Expr* index) {
  if (Expr::EvalResult known; index->EvaluateAsInt(known, context))
    return known.Val.getInt().extOrTrunc(context.getIntWidth(context.getPointerDiffType())).isSignBitSet();
  return index->getType()->isSignedIntegerOrEnumerationType() ||
         context.getIntWidth(index->getType()) >= context.getIntWidth(context.getPointerDiffType());
}

bool has_own_bounds(const clang::ASTContext& context, const Expr* array) {
  const clang::ConstantArrayType* type = context.getAsConstantArrayType(array->getType());
  if (type != nullptr && type->getSize() == 0) return false;
  if (is_row(array)) return type != nullptr || array->getType()->isVariableArrayType();
  return type != nullptr && member_of_struct(array) != nullptr && !is_last_member(array);
}

class BoundsMarker {
 public:
  explicit BoundsMarker(Marks& marks) : marks_(marks), context_(marks.context) {}

  void visit(Stmt*& node, Use use) {
    if (llvm::isa<clang::ParenExpr>(node)) {
      visit(*node->child_begin(), use);
    } else if (auto* member = llvm::dyn_cast<clang::MemberExpr>(node)) {
      visit(*node->child_begin(), member->isArrow() || use == Use::none ? Use::none : Use::accessed);
    } else if (llvm::isa<clang::ArraySubscriptExpr>(node)) {
      visit_element(*node, use);
    } else if (auto* cast = llvm::dyn_cast<clang::CastExpr>(node)) {
      visit_cast(node, *cast, use);
    } else if (auto* unary = llvm::dyn_cast<clang::UnaryOperator>(node)) {
      auto* sum = llvm::dyn_cast<clang::BinaryOperator>(unary->getSubExpr()->IgnoreParens());
      if (unary->getOpcode() == clang::UO_Deref && sum != nullptr && sum->getOpcode() == clang::BO_Add)
        return visit_element(*sum, use);
      visit(*node->child_begin(), unary->isIncrementDecrementOp()          ? Use::accessed
                                  : unary->getOpcode() == clang::UO_AddrOf ? use
                                                                           : Use::none);
    } else {
      const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(node);
      bool is_target = binary != nullptr && binary->isAssignmentOp();
      const Use others = llvm::isa<clang::CallExpr>(node) ? Use::passed : Use::none;
      for_evaluated_children(
          *node, [&](Stmt*& child) { visit(child, std::exchange(is_target, false) ? Use::accessed : others); });
    }
  }

 private:
  void visit_cast(Stmt*& node, clang::CastExpr& cast, Use use) {
    Expr* array = decayed_array(&cast);
    const bool bounded = array != nullptr && has_own_bounds(context_, array);
    const bool is_member = array != nullptr && llvm::isa<clang::MemberExpr>(array->IgnoreParens());
    visit(*cast.child_begin(), cast.getCastKind() == clang::CK_LValueToRValue ? Use::accessed : use);
    if (!bounded && !is_member) return;
    const clang::SourceLocation place = cast.getExprLoc();
    Expr* size = bounded ? marks_.size_of(array->getType(), place) : marks_.number(0, place);
    node = marks_.converted(
        marks_.call("member", context_.VoidPtrTy, {marks_.converted(&cast, context_.VoidPtrTy), size}, place),
        cast.getType());
  }

  /// The children of `sum` are a pointer and an index, in either order.
  void visit_element(Stmt& sum, Use use) {
    Stmt** pointer = &*sum.child_begin();
    Stmt** index = &*std::next(sum.child_begin());
    if (!llvm::cast<Expr>(*pointer)->getType()->isPointerType()) std::swap(pointer, index);
    visit(*index, Use::none);
    Expr* array = decayed_array(llvm::cast<Expr>(*pointer));
    const bool bounded = array != nullptr && has_own_bounds(context_, array);
    const bool row = bounded && is_row(array);
    const bool is_last = array != nullptr && is_last_member(array);
    const clang::QualType type = array != nullptr ? array->getType() : clang::QualType();
    if (array != nullptr && use == Use::accessed) {
      visit(*llvm::cast<Expr>(*pointer)->IgnoreParens()->child_begin(), use);
    } else {
      visit(*pointer, array != nullptr ? use : Use::none);
    }
    if (use == Use::none || !(bounded || (is_last && may_be_negative(context_, llvm::cast<Expr>(*index))))) return;
    const clang::SourceLocation place = llvm::cast<Expr>(sum).getExprLoc();
    Expr* number = marks_.converted(llvm::cast<Expr>(*index), context_.getPointerDiffType());
    if (is_last) {
      *index = marks_.call("open_index", context_.getPointerDiffType(), {number}, place);
      return;
    }
    *index = marks_.call(
        row ? "row" : "index", context_.getPointerDiffType(),
        {number, marks_.size_of(type, place), marks_.size_of(context_.getAsArrayType(type)->getElementType(), place),
         marks_.number(use == Use::passed ? 1 : 0, place)},
        place);
  }

  Marks& marks_;
  clang::ASTContext& context_;
};

}  // namespace

void mark_array_bounds(Marks& marks, Stmt*& statement) { BoundsMarker(marks).visit(statement, Use::none); }

}  // namespace cairn::cc
