// A file of a build is compiled once, and kept as bitcode for each program that links it.
#pragma once

#include <memory>
#include <string>

namespace clang {
class CodeGenerator;
}

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cairn::cc {

/// The attribute of a declared function that has a letter for its result and for each parameter: `u` if that is an
/// unsigned integer, `o` if it is no scalar, and otherwise `s`.
inline constexpr const char* kSigns = "cairn-signs";

/// Notes in the module the signs of the functions that it uses, and which are declared by a header of the system.
void mark_declared_functions(clang::CodeGenerator& generator);

/// Writes the module, which is spoilt afterwards. Returns what a linker needs to know of it, as JSON with the members
/// of `frontend::Symbols`. Throws InputError.
std::string store_object(llvm::Module& module, const std::string& path);

/// Throws InputError.
std::unique_ptr<llvm::Module> load_object(llvm::LLVMContext& context, const std::string& path);

}  // namespace cairn::cc
