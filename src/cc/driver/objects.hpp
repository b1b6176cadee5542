// A file of a build is compiled once, and kept as bitcode for each program that links it.
#pragma once

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace cairn::cc {

/// Writes the module, which is spoilt afterwards. Returns what a linker needs to know of it, as JSON with the members
/// of `frontend::Symbols`. Throws InputError.
std::string store_object(llvm::Module& module, const std::string& path);

/// Throws InputError.
std::unique_ptr<llvm::Module> load_object(llvm::LLVMContext& context, const std::string& path);

}  // namespace cairn::cc
