// Runs Clang, in this process, on the files of a program.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cairn::cc {

/// One linked module, unoptimised, with debug information and the scopes of locals. A file that ends in `.json` is a
/// compilation database. Throws InputError with the compiler's first error.
std::unique_ptr<llvm::Module> compile(llvm::LLVMContext& context, const std::vector<std::string>& files,
                                      const std::vector<std::string>& flags);

}  // namespace cairn::cc
