// Builds the pieces of syntax from which marks are made. A mark is a call of `__cairn_NAME`, which the lowering knows.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/StringMap.h>

namespace cairn::cc {

class Marks {
 public:
  explicit Marks(clang::ASTContext& owner) : context(owner) {}

  /// All calls of one mark have the same types.
  clang::Expr* call(llvm::StringRef name, clang::QualType result, llvm::ArrayRef<clang::Expr*> arguments,
                    clang::SourceLocation place);
  clang::Expr* call(llvm::StringRef name, clang::SourceLocation place) { return call(name, context.VoidTy, {}, place); }
  /// Of the type `ptrdiff_t`.
  clang::Expr* number(int64_t value, clang::SourceLocation place) const;
  clang::Expr* size_of(clang::QualType type, clang::SourceLocation place) const;
  /// From an integer to an integer, or from a pointer to a pointer.
  clang::Expr* converted(clang::Expr* value, clang::QualType type) const;
  clang::Expr* address_of(clang::Expr* object) const;
  /// The value that the pointer leads to, as one of this type.
  clang::Expr* read(clang::Expr* pointer, clang::QualType type) const;
  /// The integer, passed through a mark that hides it from the compiler.
  clang::Expr* hidden(llvm::StringRef name, clang::Expr* value);
  clang::Expr* after(clang::Expr* first, clang::Expr* value) const;
  /// Works for objects and for values of any type.
  clang::Expr* between(clang::Expr* first, clang::Expr* value, clang::Expr* last) const;
  /// Evaluates the object or value once, and then what `use` makes of it.
  clang::Expr* shown_to(clang::Expr* value, llvm::function_ref<clang::Expr*(clang::Expr*)> use) const;
  clang::CompoundStmt* block(llvm::ArrayRef<clang::Stmt*> statements, const clang::Stmt& like) const;

  clang::ASTContext& context;

 private:
  llvm::StringMap<clang::FunctionDecl*> functions_;
};

}  // namespace cairn::cc
