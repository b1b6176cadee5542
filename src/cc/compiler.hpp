// Runs Clang, in this process, on the files of a program.
#pragma once

#include <cstdint>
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

/// Which static functions get code. Those of a module that exports no function are analysed in place of exports.
enum class Statics : uint8_t { used, all_unless_exports };

/// Unoptimised, with debug information and the scopes of locals. Throws InputError with the compiler's first error.
std::unique_ptr<llvm::Module> compile_unit(llvm::LLVMContext& context, Unit unit, const program::Semantics& semantics,
                                           Statics statics, FilesRead& read);

/// One linked module. Each file is C, or an object that was stored for a build.
std::unique_ptr<llvm::Module> compile(llvm::LLVMContext& context, const std::vector<std::string>& files,
                                      const std::vector<std::string>& flags, const program::Semantics& semantics,
                                      Statics statics, FilesRead& read);

}  // namespace cairn::cc
