#include "cc/source/open_orders.hpp"

#include <clang/Basic/Builtins.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "cc/source/walk.hpp"

namespace cairn::cc {

using clang::Expr;
using clang::Stmt;

namespace {

using Variables = llvm::SmallPtrSet<const clang::ValueDecl*, 4>;

/// What evaluating an expression may do.
struct Conduct {
  bool calls = false;
  bool touches_memory = false;  ///< that a function could touch too
  Variables read;
  Variables changed;

  void add(const Conduct& other) {
    calls = calls || other.calls;
    touches_memory = touches_memory || other.touches_memory;
    read.insert(other.read.begin(), other.read.end());
    changed.insert(other.changed.begin(), other.changed.end());
  }
};

bool meet(const Variables& a, const Variables& b) {
  return llvm::any_of(a, [&](const clang::ValueDecl* variable) { return b.contains(variable); });
}

const clang::ValueDecl* named_by(const Expr* object) {
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(object->IgnoreParens());
  return name != nullptr ? name->getDecl() : nullptr;
}

/// The variable that the object is, or is a member of.
const clang::VarDecl* variable_around(const Expr* object) {
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(object->IgnoreParens());
  if (member != nullptr && !member->isArrow()) return variable_around(member->getBase());
  return llvm::dyn_cast_or_null<clang::VarDecl>(named_by(object));
}

class OrderMarker {
 public:
  OrderMarker(Marks& marks, Stmt& body) : marks_(marks) { find_exposed(body); }

  Conduct visit(Stmt*& node) {
    // The object has to be looked at before it gets its brackets.
    Conduct conduct = own_conduct(*node);
    if (!leaves_order_open(*node)) {
      for_evaluated_children(*node, [&](Stmt*& child) { conduct.add(visit(child)); });
      if (!llvm::isa<Expr>(node)) conduct = {conduct.calls, conduct.touches_memory};
      return conduct;
    }
    const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(node);
    const clang::ValueDecl* target =
        assignment != nullptr && assignment->isAssignmentOp() ? named_by(assignment->getLHS()) : nullptr;
    const auto* step =
        target != nullptr ? llvm::dyn_cast<clang::UnaryOperator>(assignment->getRHS()->IgnoreParenImpCasts()) : nullptr;
    bool undefined = step != nullptr && step->isIncrementDecrementOp() && named_by(step->getSubExpr()) == target;

    std::vector<Stmt**> active;
    Conduct all;
    for_operands(*node, [&](Stmt*& operand) {
      const Conduct one = visit(operand);
      undefined =
          undefined || meet(one.changed, all.read) || meet(one.changed, all.changed) || meet(one.read, all.changed);
      if (one.calls || one.touches_memory) active.push_back(&operand);
      all.add(one);
    });
    if (all.calls && active.size() > 1) bracket(active);
    if (undefined && !llvm::isa<clang::InitListExpr>(node))
      node = marks_.after(marks_.call("unsequenced", node->getBeginLoc()), llvm::cast<Expr>(node));
    conduct.add(all);
    return conduct;
  }

 private:
  void find_exposed(Stmt& node) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node);
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node);
    if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf)
      exposed_.insert(variable_around(unary->getSubExpr()));
    if (cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay)
      exposed_.insert(variable_around(cast->getSubExpr()));
    for_evaluated_children(node, [&](Stmt*& child) { find_exposed(*child); });
  }

  Conduct own_conduct(const Stmt& node) const {
    Conduct conduct;
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) conduct.calls = !is_mark(*call);
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node);
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node);
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node);
    const Expr* object = cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue ? cast->getSubExpr()
                         : unary != nullptr && unary->isIncrementDecrementOp()              ? unary->getSubExpr()
                         : binary != nullptr && binary->isAssignmentOp()                    ? binary->getLHS()
                                                                                            : nullptr;
    if (object == nullptr) return conduct;
    const clang::VarDecl* variable = variable_around(object);
    conduct.touches_memory = variable == nullptr || !variable->hasLocalStorage() || exposed_.contains(variable);
    if (named_by(object) != nullptr) (cast != nullptr ? conduct.read : conduct.changed).insert(named_by(object));
    return conduct;
  }

  bool leaves_order_open(const Stmt& node) const {
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node))
      return !binary->isLogicalOp() && !binary->isCommaOp();
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) {
      const unsigned built_in = call->getBuiltinCallee();
      return built_in == 0 || marks_.context.BuiltinInfo.isPredefinedLibFunction(built_in) ||
             marks_.context.BuiltinInfo.isLibFunction(built_in);
    }
    return llvm::isa<clang::ArraySubscriptExpr, clang::InitListExpr>(node);
  }

  static void for_operands(Stmt& node, llvm::function_ref<void(Stmt*&)> visit) {
    for_evaluated_children(node, [&](Stmt*& child) {
      llvm::isa<clang::InitListExpr>(child) && llvm::isa<clang::InitListExpr>(node) ? for_operands(*child, visit)
                                                                                    : visit(child);
    });
  }

  void bracket(const std::vector<Stmt**>& operands) {
    ++expressions_;
    for (Stmt** slot : operands) {
      auto* operand = llvm::cast<Expr>(*slot);
      if (operand->getType()->isArrayType() || llvm::isa<clang::DesignatedInitUpdateExpr>(operand)) continue;
      const clang::SourceLocation place = operand->getExprLoc();
      const auto mark = [&](llvm::StringRef name) {
        return marks_.call(name, marks_.context.VoidTy, {marks_.number(expressions_, place)}, place);
      };
      *slot = marks_.between(mark("operand"), operand, mark("operand_end"));
    }
  }

  Marks& marks_;
  Variables exposed_;
  int64_t expressions_ = 0;
};

}  // namespace

void mark_open_orders(Marks& marks, Stmt*& body) { OrderMarker(marks, *body).visit(body); }

}  // namespace cairn::cc
