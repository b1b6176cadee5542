// The only program that holds Clang and LLVM; `cairn` starts it, and reads a `CompilerReply`.
//
//   cairn-cc program ENTRY SEMANTICS FILE... -- FLAG...
//     A `ProductKind`, and an encoded program. An empty ENTRY stands for `main`, and gives a module if there is none.
//   cairn-cc client ENTRY SEMANTICS FILE... -- FLAG...
//     The same as an encoded module, with signatures for the functions that are only declared.
//   cairn-cc module|client-module "" SEMANTICS FILE... -- FLAG...
//     An encoded module of all exported functions, without those signatures or with them.
//   cairn-cc list DATABASE
//     The entries of a compilation database.
//   cairn-cc store SEMANTICS OBJECT DIRECTORY FILE COMPILER FLAG...
//     The symbols of a file, whose code goes into OBJECT.
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cc/compiler.hpp"
#include "cc/driver/database.hpp"
#include "cc/driver/objects.hpp"
#include "cc/lowering.hpp"
#include "cc/stack_guard.hpp"
#include "program/compiler_reply.hpp"
#include "program/encoding.hpp"

namespace {

using namespace cairn;

std::string program_or_module(llvm::Module& module, cc::Settings settings) {
  const auto first_byte = [](program::ProductKind kind) { return static_cast<char>(kind); };
  if (settings.entry.empty()) {
    const llvm::Function* usual = module.getFunction("main");
    if (usual == nullptr || usual->isDeclaration())
      return first_byte(program::ProductKind::module) + program::encode(cc::lower_module(module, settings));
    settings.entry = "main";
  }
  return first_byte(program::ProductKind::as_asked) + (settings.is_client
                                                           ? program::encode(cc::lower_module(module, settings))
                                                           : program::encode(cc::lower(module, settings)));
}

std::string product_of(const std::vector<std::string>& arguments, llvm::LLVMContext& context, cc::FilesRead& read) {
  const auto flags = std::find(arguments.begin(), arguments.end(), "--");
  // The context frees the modules, were it ever destroyed.
  if (flags != arguments.end() && flags - arguments.begin() > 3 &&
      (arguments[0] == "program" || arguments[0] == "client" || arguments[0].ends_with("module"))) {
    const cc::Settings settings{arguments[1], program::semantics_from(arguments[2]),
                                arguments[0].starts_with("client")};
    const cc::Statics statics = settings.entry.empty() ? cc::Statics::all_unless_exports : cc::Statics::used;
    llvm::Module& module = *cc::compile(context, {arguments.begin() + 3, flags}, {flags + 1, arguments.end()},
                                        settings.semantics, statics, read)
                                .release();
    return arguments[0].ends_with("module") ? program::encode(cc::lower_module(module, settings))
                                            : program_or_module(module, settings);
  }
  if (arguments.size() == 2 && arguments[0] == "list") return cc::list_database(arguments[1], read);
  if (arguments.size() > 5 && arguments[0] == "store") {
    const cc::Unit unit{arguments[4], {arguments.begin() + 5, arguments.end()}, arguments[3]};
    const program::Semantics semantics = program::semantics_from(arguments[1]);
    return cc::store_object(*cc::compile_unit(context, unit, semantics, cc::Statics::used, read).release(),
                            arguments[2]);
  }
  std::fputs("This program is a part of 'cairn analyze'.\n", stderr);
  std::_Exit(1);
}

}  // namespace

int main(int argc, char** argv) try {
  const Diagnostic too_deep{
      .id = std::string(kSyntaxError),
      .message =
          "this program is nested too deeply for the compiler; split its longest expression or chain of 'else if'"};
  cc::guard_stack(program::encode_reply({.error = too_deep}), 0);
  llvm::LLVMContext context;
  program::CompilerReply reply;
  try {
    reply.product = product_of({argv + 1, argv + argc}, context, reply.files_read);
  } catch (const InputError& error) {
    reply.error = error.diagnostic();
  }
  const std::string bytes = program::encode_reply(reply);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
  std::_Exit(written ? 0 : 1);  // Taking the compiler apart would take longer than some analyses.
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::abort();  // `cairn` then reports that the compiler stopped.
}
