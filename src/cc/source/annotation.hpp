// Puts into the syntax tree, as calls of marks, what Clang's code would no longer show: the bounds of member arrays and
// rows, the operands whose order is open, the statements, and the arithmetic that overflows at compile time.
#pragma once

#include <clang/CodeGen/CodeGenAction.h>

#include "program/semantics.hpp"

namespace cairn::cc {

/// Generates a module from the tree with its marks. Each call of the library stays a call.
class AnnotatingAction : public clang::EmitLLVMOnlyAction {
 public:
  AnnotatingAction(llvm::LLVMContext& context, const program::Semantics& semantics)
      : EmitLLVMOnlyAction(&context), semantics_(semantics) {}

 protected:
  // NOLINTBEGIN(readability-identifier-naming): Clang's names
  bool BeginInvocation(clang::CompilerInstance& compiler) override;
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override;
  // NOLINTEND(readability-identifier-naming)

 private:
  const program::Semantics& semantics_;
};

}  // namespace cairn::cc
