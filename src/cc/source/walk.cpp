#include "cc/source/walk.hpp"

#include <clang/Basic/Builtins.h>

namespace cairn::cc {

namespace {

/// The length of an array cannot be replaced in its type, so only what lies within that expression can.
void for_lengths(clang::QualType type, llvm::function_ref<void(clang::Stmt*&)> visit) {
  for (; const auto* array = llvm::dyn_cast<clang::ArrayType>(type.getTypePtr()); type = array->getElementType()) {
    const auto* varying = llvm::dyn_cast<clang::VariableArrayType>(array);
    if (clang::Stmt* length = varying != nullptr ? varying->getSizeExpr() : nullptr) visit(length);
  }
}

}  // namespace

void for_evaluated_children(clang::Stmt& node, llvm::function_ref<void(clang::Stmt*&)> visit) {
  if (llvm::isa<clang::ConstantExpr, clang::UnaryExprOrTypeTraitExpr, clang::OffsetOfExpr, clang::AsmStmt,
                clang::PseudoObjectExpr>(node))
    return;
  if (auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&node)) {
    for (clang::Decl* declaration : declarations->decls()) {
      auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr) for_lengths(variable->getType(), visit);
      clang::Stmt* value = variable != nullptr && variable->hasLocalStorage() && !variable->isConstexpr()
                               ? variable->getInit()
                               : nullptr;
      if (value == nullptr) continue;
      visit(value);
      if (value != variable->getInit()) variable->setInit(llvm::cast<clang::Expr>(value));
    }
    return;
  }
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) {
    if (llvm::is_contained({clang::Builtin::BI__builtin_constant_p, clang::Builtin::BI__builtin_object_size,
                            clang::Builtin::BI__builtin_dynamic_object_size, clang::Builtin::BI__builtin_classify_type,
                            clang::Builtin::BI__builtin_assume},
                           call->getBuiltinCallee()))
      return;
  }
  for (clang::Stmt*& child : node.children()) {
    if (child != nullptr) visit(child);
  }
}

bool is_mark(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  return callee != nullptr && callee->isImplicit() && callee->getName().starts_with("__cairn_");
}

}  // namespace cairn::cc
