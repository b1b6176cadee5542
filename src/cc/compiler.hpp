// Runs Clang, in this process, on the files of a program.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cc/driver/unit.hpp"
#include "program/semantics.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cairn::cc {

/// Unoptimised, with debug information and the scopes of locals. Throws InputError with the compiler's first error.
std::unique_ptr<llvm::Module> compile_unit(llvm::LLVMContext& context, Unit unit, const program::Semantics& semantics,
                                           FilesRead& read);

/// One linked module. Each file is C, or an object that was stored for a build.
std::unique_ptr<llvm::Module> compile(llvm::LLVMContext& context, const std::vector<std::string>& files,
                                      const std::vector<std::string>& flags, const program::Semantics& semantics,
                                      FilesRead& read);

}  // namespace cairn::cc
