// The parts of a statement or an expression that a run evaluates.
#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace cairn::cc {

/// `visit` may replace the child. Constant expressions, the operands of `sizeof` and static initialisers are left out.
void for_evaluated_children(clang::Stmt& node, llvm::function_ref<void(clang::Stmt*&)> visit);

/// Whether the call is one of a mark.
bool is_mark(const clang::CallExpr& call);

}  // namespace cairn::cc
