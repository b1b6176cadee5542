#include "cc/source/marks.hpp"

namespace cairn::cc {

using clang::Expr;

namespace {

Expr* cast(const clang::ASTContext& context, Expr* value, clang::QualType type, clang::CastKind kind) {
  return clang::ImplicitCastExpr::Create(context, type, kind, value, nullptr, clang::VK_PRValue, {});
}

Expr* held(const clang::ASTContext& context, Expr* value) {
  return new (context) clang::OpaqueValueExpr(value->getExprLoc(), value->getType(), value->getValueKind(),
                                              value->getObjectKind(), value);
}

}  // namespace

Expr* Marks::call(llvm::StringRef name, clang::QualType result, llvm::ArrayRef<Expr*> arguments,
                  clang::SourceLocation place) {
  clang::FunctionDecl*& function = functions_[name];
  if (function == nullptr) {
    llvm::SmallVector<clang::QualType> types;
    for (const Expr* argument : arguments) types.push_back(argument->getType());
    const clang::QualType type = context.getFunctionType(result, types, {});
    function =
        clang::FunctionDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                    &context.Idents.get(("__cairn_" + name).str()), type, nullptr, clang::SC_Extern);
    llvm::SmallVector<clang::ParmVarDecl*> parameters;
    for (const clang::QualType& own : types)
      parameters.push_back(
          clang::ParmVarDecl::Create(context, function, {}, {}, nullptr, own, nullptr, clang::SC_None, nullptr));
    function->setParams(parameters);
    function->setImplicit();
  }
  Expr* callee =
      clang::DeclRefExpr::Create(context, {}, {}, function, false, place, function->getType(), clang::VK_PRValue);
  callee = cast(context, callee, context.getPointerType(function->getType()), clang::CK_FunctionToPointerDecay);
  return clang::CallExpr::Create(context, callee, arguments, result, clang::VK_PRValue, place, {});
}

Expr* Marks::number(int64_t value, clang::SourceLocation place) const {
  const clang::QualType type = context.getPointerDiffType();
  return clang::IntegerLiteral::Create(context, llvm::APInt(context.getIntWidth(type), value), type, place);
}

Expr* Marks::size_of(clang::QualType type, clang::SourceLocation place) const {
  return converted(new (context) clang::UnaryExprOrTypeTraitExpr(
                       clang::UETT_SizeOf, context.getTrivialTypeSourceInfo(type), context.getSizeType(), place, place),
                   context.getPointerDiffType());
}

Expr* Marks::converted(Expr* value, clang::QualType type) const {
  return cast(context, value, type, type->isPointerType() ? clang::CK_BitCast : clang::CK_IntegralCast);
}

Expr* Marks::address_of(Expr* object) const {
  return clang::UnaryOperator::Create(context, object, clang::UO_AddrOf, context.getPointerType(object->getType()),
                                      clang::VK_PRValue, clang::OK_Ordinary, object->getExprLoc(), false, {});
}

Expr* Marks::read(Expr* pointer, clang::QualType type) const {
  Expr* object =
      clang::UnaryOperator::Create(context, converted(pointer, context.getPointerType(type)), clang::UO_Deref, type,
                                   clang::VK_LValue, clang::OK_Ordinary, pointer->getExprLoc(), false, {});
  return cast(context, object, type, clang::CK_LValueToRValue);
}

Expr* Marks::hidden(llvm::StringRef name, Expr* value) {
  return converted(call(name, context.LongLongTy, {converted(value, context.LongLongTy)}, value->getExprLoc()),
                   value->getType());
}

Expr* Marks::after(Expr* first, Expr* value) const {
  return clang::BinaryOperator::Create(context, first, value, clang::BO_Comma, value->getType(), value->getValueKind(),
                                       value->getObjectKind(), value->getExprLoc(), {});
}

Expr* Marks::between(Expr* first, Expr* value, Expr* last) const {
  return clang::PseudoObjectExpr::Create(context, value, {first, held(context, value), last}, 1);
}

Expr* Marks::shown_to(Expr* value, llvm::function_ref<Expr*(Expr*)> use) const {
  Expr* once = held(context, value);
  return clang::PseudoObjectExpr::Create(context, value, {once, use(once)}, 0);
}

clang::CompoundStmt* Marks::block(llvm::ArrayRef<clang::Stmt*> statements, const clang::Stmt& like) const {
  const auto* original = llvm::dyn_cast<clang::CompoundStmt>(&like);
  return clang::CompoundStmt::Create(
      context, statements, original != nullptr ? original->getStoredFPFeaturesOrDefault() : clang::FPOptionsOverride(),
      like.getBeginLoc(), like.getEndLoc());
}

}  // namespace cairn::cc
