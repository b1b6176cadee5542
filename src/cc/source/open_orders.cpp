#include "cc/source/open_orders.hpp"

#include <clang/Basic/Builtins.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <set>

#include "cc/source/rivals.hpp"
#include "cc/source/walk.hpp"

namespace cairn::cc {

using clang::Expr;
using clang::Stmt;

namespace {

/// An object as the source spells it, such as `s->items[i]`. Empty if that takes more than names, members, indirections
/// and indices. Objects with different paths may still be the same.
using Path = std::vector<uintptr_t>;
using Paths = std::set<Path>;

/// What evaluating an expression may do.
struct Conduct {
  bool calls = false;
  bool touches_memory = false;  ///< that a function could touch too
  bool changes_something = false;
  Paths read;
  Paths changed;
  Paths unsettled;  ///< those that are changed with no sequence point before the expression has its value
  std::vector<Access> accesses;

  void settle() {
    unsettled.clear();
    for (Access& access : accesses) access.is_unsettled = false;
  }

  void add(const Conduct& other) {
    calls = calls || other.calls;
    changes_something = changes_something || other.changes_something;
    touches_memory = touches_memory || other.touches_memory;
    read.insert(other.read.begin(), other.read.end());
    changed.insert(other.changed.begin(), other.changed.end());
    unsettled.insert(other.unsettled.begin(), other.unsettled.end());
    llvm::append_range(accesses, other.accesses);
  }
};

bool meet(const Paths& a, const Paths& b) {
  if (a.size() > b.size()) return meet(b, a);
  return llvm::any_of(a, [&](const Path& path) { return b.contains(path); });
}

bool add_steps(const Expr* object, Path& path) {
  object = object->IgnoreParenImpCasts();
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(object))
    return is_mark(*call) && call->getNumArgs() > 0 && !call->getDirectCallee()->getName().ends_with("va_arg") &&
           add_steps(call->getArg(0), path);
  path.push_back(object->getStmtClass());
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(object)) {
    path.push_back(reinterpret_cast<uintptr_t>(name->getDecl()));
    return true;
  }
  if (const auto* number = llvm::dyn_cast<clang::IntegerLiteral>(object)) {
    path.push_back(number->getValue().getLimitedValue());
    return true;
  }
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(object)) {
    path.push_back(reinterpret_cast<uintptr_t>(member->getMemberDecl()));
    return add_steps(member->getBase(), path);
  }
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(object))
    return add_steps(element->getLHS(), path) && add_steps(element->getRHS(), path);
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(object);
  return unary != nullptr && unary->getOpcode() == clang::UO_Deref && add_steps(unary->getSubExpr(), path);
}

Path path_of(const Expr* object) {
  Path path;
  return add_steps(object, path) ? path : Path();
}

/// Whether a sequence point follows the first operand.
bool settles_first_operand(const Stmt& node) {
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node);
  return binary != nullptr ? binary->isLogicalOp() || binary->isCommaOp()
                           : llvm::isa<clang::AbstractConditionalOperator>(node);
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
      bool settles = settles_first_operand(*node);
      for_evaluated_children(*node, [&](Stmt*& child) {
        Conduct one = visit(child);
        if (std::exchange(settles, false) || llvm::isa<clang::CallExpr>(node)) one.settle();
        conduct.add(one);
      });
      if (!llvm::isa<Expr>(node)) conduct = {conduct.calls, conduct.touches_memory};
      return conduct;
    }
    bool undefined = false;
    std::vector<Stmt**> active;
    std::vector<Expr*> preludes;
    Stmt** first_user = nullptr;
    const auto oppose = [&](const Access& a, const Access& b) {
      if (undefined) return;
      if (Expr* prelude = rivals_.mark(a, b)) preludes.push_back(prelude);
    };
    Conduct all;
    for_operands(*node, [&](Stmt*& operand) {
      const Conduct one = visit(operand);
      undefined =
          undefined || meet(one.changed, all.read) || meet(one.changed, all.changed) || meet(one.read, all.changed);
      for (const Access& late : one.accesses) {
        if (!late.changes && !all.changes_something) continue;
        for (const Access& early : all.accesses) {
          if (early.changes || late.changes) oppose(early, late);
        }
      }
      if (one.calls || one.touches_memory) active.push_back(&operand);
      if (first_user == nullptr && (!one.accesses.empty() || !one.read.empty() || one.changes_something))
        first_user = &operand;
      all.add(one);
    });
    // As in `i = i++ % n`. A compound assignment also reads its target, at any time.
    undefined = undefined ||
                meet(conduct.changed, llvm::isa<clang::CompoundAssignOperator>(node) ? all.changed : all.unsettled);
    for (const Access& target : conduct.accesses) {
      for (const Access& other : all.accesses) {
        if (llvm::isa<clang::CompoundAssignOperator>(node) ? other.changes : other.is_unsettled) oppose(target, other);
      }
    }
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(node); call != nullptr && !is_mark(*call)) all.settle();
    if (all.calls && active.size() > 1) bracket(active);
    // The elements of a list are evaluated in some order, which is not undefined. Nothing can stand before the list.
    const bool is_list = llvm::isa<clang::InitListExpr>(node);
    if (undefined) preludes.push_back(marks_.call(is_list ? "untried_order" : "unsequenced", node->getBeginLoc()));
    for (Expr* prelude : preludes) {
      Stmt*& start = is_list ? *first_user : node;
      start = marks_.after(prelude, llvm::cast<Expr>(start));
    }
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

  Conduct own_conduct(Stmt& node) const {
    Conduct conduct;
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) conduct.calls = !is_mark(*call);
    // Like a call, an atomic access may let the changes of other threads show.
    if (llvm::isa<clang::AtomicExpr>(node)) conduct.calls = true;
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node);
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node);
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&node);
    const Expr* object = cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue ? cast->getSubExpr()
                         : unary != nullptr && unary->isIncrementDecrementOp()              ? unary->getSubExpr()
                         : binary != nullptr && binary->isAssignmentOp()                    ? binary->getLHS()
                                                                                            : nullptr;
    if (object == nullptr) return conduct;
    conduct.calls = object->getType()->isAtomicType();
    const clang::VarDecl* variable = variable_around(object);
    conduct.touches_memory = variable == nullptr || !variable->hasLocalStorage() || exposed_.contains(variable);
    if (Path path = path_of(object); !path.empty())
      (cast != nullptr ? conduct.read : conduct.changed).insert(std::move(path));
    conduct.unsettled = conduct.changed;
    conduct.changes_something = cast == nullptr;
    if (std::optional<Access> access = access_to(*node.child_begin())) {
      access->is_private = !conduct.touches_memory;
      access->changes = access->is_unsettled = conduct.changes_something;
      conduct.accesses.push_back(*access);
    }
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
  Rivals rivals_{marks_};
  llvm::SmallPtrSet<const clang::ValueDecl*, 4> exposed_;
  int64_t expressions_ = 0;
};

}  // namespace

void mark_open_orders(Marks& marks, Stmt*& body) { OrderMarker(marks, *body).visit(body); }

}  // namespace cairn::cc
