#include "cc/source/annotation.hpp"

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "cc/source/array_bounds.hpp"
#include "cc/source/open_orders.hpp"
#include "cc/source/shared_accesses.hpp"
#include "cc/source/statements.hpp"
#include "cc/source/walk.hpp"

namespace cairn::cc {

using clang::Expr;
using clang::Stmt;

namespace {

class Annotator : public clang::ASTConsumer {
 public:
  Annotator(clang::ASTContext& context, const program::Semantics& semantics)
      : marks_(context), context_(context), semantics_(semantics) {}

  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function != nullptr && function->doesThisDeclarationHaveABody() &&
          !context_.getDiagnostics().hasErrorOccurred())
        annotate(*function);
    }
    return true;
  }

  // A small struct would travel as one or two integers, from which a proof cannot get back that a `_Bool` in it is 0
  // or 1. NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  void HandleTagDeclDefinition(clang::TagDecl* tag) override {
    auto* record = llvm::dyn_cast<clang::RecordDecl>(tag);
    if (record == nullptr || semantics_.rules != program::Rules::c) return;
    const auto has_boolean = [&](const clang::FieldDecl* field) {
      const clang::QualType type = context_.getBaseElementType(field->getType());
      const clang::RecordDecl* inner = type->getAsRecordDecl();
      return inner != nullptr ? !inner->canPassInRegisters() : type->isBooleanType() && !field->isBitField();
    };
    if (llvm::any_of(record->fields(), has_boolean))
      record->setArgPassingRestrictions(clang::RecordArgPassingKind::CanNeverPassInRegs);
  }

 private:
  void annotate(clang::FunctionDecl& function) {
    llvm::StringRef all = "*";
    function.addAttr(clang::NoBuiltinAttr::CreateImplicit(context_, &all, 1));
    Stmt* body = function.getBody();
    const std::vector<Expr*> shared = find_shared_accesses(*body);
    if (semantics_.marks_statements) mark_statements(marks_, body);
    enclose_compound_literals(marks_, body);
    if (semantics_.rules == program::Rules::c) mark_array_bounds(marks_, body);
    rewrite(body);
    if (semantics_.rules == program::Rules::c) mark_open_orders(marks_, body);
    for (Expr* access : shared) mark_shared_access(marks_, *access);
    function.setBody(body);
  }

  void rewrite(Stmt*& node) {
    for_evaluated_children(*node, [&](Stmt*& child) { rewrite(child); });
    if (auto* call = llvm::dyn_cast<clang::CallExpr>(node)) pass_large_arguments_by_address(*call);
    if (auto* next = llvm::dyn_cast<clang::VAArgExpr>(node)) node = next_argument(*next);
    if (auto* binary = llvm::dyn_cast<clang::BinaryOperator>(node)) keep_count_of_shift(*binary);
    if (auto* expression = llvm::dyn_cast<Expr>(node)) keep_from_folding(*expression);
    if (clang::CompoundLiteralExpr* literal = constant_literal_at(*node);
        literal != nullptr && semantics_.rules == program::Rules::c)
      node = perhaps_shared(*llvm::cast<Expr>(node), *literal);
    if (auto* call = llvm::dyn_cast<clang::CallExpr>(node); call != nullptr && is_folded_comparison(*call))
      node = marks_.call("sign", context_.IntTy,
                         {marks_.number(call->EvaluateKnownConstInt(context_).getSExtValue(), call->getExprLoc())},
                         call->getExprLoc());
  }

  /// Clang works out a call such as `strcmp("a", "b")` itself, but only the sign of that is promised too.
  bool is_folded_comparison(const clang::CallExpr& call) const {
    return call.getBuiltinCallee() != 0 && call.getDirectCallee()->getName().ends_with("cmp") &&
           call.getType() == context_.IntTy && call.isEvaluatable(context_);
  }

  /// The compound literal whose address this is, if it is constant.
  clang::CompoundLiteralExpr* constant_literal_at(Stmt& node) const {
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node);
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&node);
    if (cast != nullptr ? cast->getCastKind() != clang::CK_ArrayToPointerDecay
                        : unary == nullptr || unary->getOpcode() != clang::UO_AddrOf)
      return nullptr;
    auto* literal = llvm::dyn_cast<clang::CompoundLiteralExpr>(llvm::cast<Expr>(*node.child_begin())->IgnoreParens());
    return literal != nullptr && literal->getType().isConstant(context_) &&
                   literal->getInitializer()->isConstantInitializer(context_, false)
               ? literal
               : nullptr;
  }

  /// A compiler may keep it among the string literals, although Clang puts it on the stack.
  Expr* perhaps_shared(Expr& address, clang::CompoundLiteralExpr& literal) {
    Expr* shared = marks_.address_of(
        new (context_) clang::CompoundLiteralExpr(literal.getLParenLoc(), literal.getTypeSourceInfo(),
                                                  literal.getType(), clang::VK_LValue, literal.getInitializer(), true));
    const clang::QualType any = context_.VoidPtrTy;
    return marks_.converted(
        marks_.call("literal", any, {marks_.converted(&address, any), marks_.converted(shared, any)},
                    literal.getExprLoc()),
        address.getType());
  }

  /// Variable arguments of these types would be split up in ways that depend on the machine.
  bool is_large(clang::QualType type) const {
    return type->isRecordType() || type->isAnyComplexType() ||
           (type->isIntegerType() && context_.getIntWidth(type) > 64);
  }

  void pass_large_arguments_by_address(clang::CallExpr& call) {
    const clang::QualType callee = call.getCallee()->getType()->getPointeeType();
    const auto* type = callee.isNull() ? nullptr : callee->getAs<clang::FunctionProtoType>();
    if (type == nullptr || !type->isVariadic() || call.getBuiltinCallee() != 0) return;
    for (unsigned i = type->getNumParams(); i < call.getNumArgs(); ++i) {
      Expr* value = call.getArg(i);
      if (!is_large(value->getType())) continue;
      call.setArg(i, marks_.address_of(new (context_) clang::CompoundLiteralExpr(
                         value->getExprLoc(), context_.getTrivialTypeSourceInfo(value->getType()), value->getType(),
                         clang::VK_LValue, value, false)));
    }
  }

  Expr* next_argument(clang::VAArgExpr& next) {
    Expr* list = next.getSubExpr()->isGLValue() ? marks_.address_of(next.getSubExpr()) : next.getSubExpr();
    const clang::SourceLocation place = next.getExprLoc();
    const clang::QualType passed = is_large(next.getType()) ? context_.VoidPtrTy : next.getType();
    Expr* slot = marks_.call("va_arg", context_.VoidPtrTy,
                             {marks_.converted(list, context_.VoidPtrTy), marks_.size_of(passed, place),
                              marks_.number(passed->isRealFloatingType() ? 1 : 0, place)},
                             place);
    return marks_.read(is_large(next.getType()) ? marks_.read(slot, context_.VoidPtrTy) : slot, next.getType());
  }

  bool is_small_integer(const Expr& value) const {
    return value.getType()->isIntegerType() && context_.getIntWidth(value.getType()) <= 64;
  }

  /// Clang would cut a count to the width of what is shifted.
  void keep_count_of_shift(clang::BinaryOperator& shift) {
    if (!shift.isShiftOp() && !shift.isShiftAssignOp()) return;
    Expr* count = shift.getRHS();
    if (!is_small_integer(*count) || !shift.getType()->isIntegerType() ||
        context_.getIntWidth(count->getType()) <= std::max(context_.getIntWidth(shift.getType()), 32U))
      return;
    if (Expr::EvalResult known; !count->EvaluateAsInt(known, context_) || known.Val.getInt().getActiveBits() >= 32)
      shift.setRHS(marks_.hidden("count", count));
  }

  /// Clang would wrap such a constant without a trace.
  void keep_from_folding(Expr& expression) {
    constexpr unsigned kBitsOfUsualIndex = 24;
    auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&expression);
    const bool indexes = llvm::isa<clang::ArraySubscriptExpr>(expression) ||
                         (binary != nullptr && binary->isAdditiveOp() && expression.getType()->isPointerType());
    const bool is_checked =
        semantics_.checks_overflow && expression.getType()->isSignedIntegerType() &&
        ((binary != nullptr && !binary->isCommaOp()) || (unary != nullptr && unary->getOpcode() == clang::UO_Minus));
    if (!indexes && !is_checked) return;
    Stmt*& last = *std::next(expression.child_begin(), unary != nullptr ? 0 : 1);
    auto* operand = llvm::cast<Expr>(last);
    if (!is_small_integer(*operand)) return;
    Expr::EvalResult result;
    if (indexes) {
      if (operand->EvaluateAsInt(result, context_) && result.Val.getInt().getSignificantBits() > kBitsOfUsualIndex)
        last = marks_.hidden("value", operand);
    } else if (binary != nullptr &&
               (binary->getOpcode() == clang::BO_Shl || binary->getOpcode() == clang::BO_ShlAssign)) {
      if (!context_.getLangOpts().isSignedOverflowDefined()) last = marks_.hidden("signed_shift", operand);
    } else if (expression.EvaluateAsInt(result, context_, Expr::SE_AllowUndefinedBehavior) &&
               result.HasUndefinedBehavior) {
      last = marks_.hidden("value", operand);
    }
  }

  Marks marks_;
  clang::ASTContext& context_;
  const program::Semantics& semantics_;
};

}  // namespace

bool AnnotatingAction::BeginInvocation(clang::CompilerInstance& compiler) {
  // glibc's ctype.h then calls the functions, whose models say more than an index into a table does.
  compiler.getPreprocessorOpts().addMacroDef("__NO_CTYPE");
  return EmitLLVMOnlyAction::BeginInvocation(compiler);
}

std::unique_ptr<clang::ASTConsumer> AnnotatingAction::CreateASTConsumer(clang::CompilerInstance& compiler,
                                                                        llvm::StringRef file) {
  std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
  consumers.push_back(std::make_unique<Annotator>(compiler.getASTContext(), semantics_));
  consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
  return consumers.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(consumers)) : nullptr;
}

}  // namespace cairn::cc
