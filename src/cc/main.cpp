// cairn-cc ENTRY SEMANTICS FILE... -- FLAG...
//
// The only program that holds Clang and LLVM; `cairn` starts it. It prints an encoded program and exits with 0, or
// prints the id, file, line, column and message of an error, each ended by a zero byte, and exits with 2.
#include <fmt/core.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cc/compiler.hpp"
#include "cc/lowering.hpp"
#include "cc/stack_guard.hpp"
#include "program/encoding.hpp"
#include "support/diagnostic.hpp"

namespace {

/// Taking the compiler apart would take longer than some analyses.
[[noreturn]] void reply(const std::string& bytes, int status) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
  std::_Exit(written ? status : 1);
}

std::string encoded(const cairn::Diagnostic& error) {
  return fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}", '\0', error.id, error.file, error.line, error.column,
                     error.message);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto flags = std::find(arguments.begin(), arguments.end(), "--");
  if (flags == arguments.end() || flags - arguments.begin() < 3) {
    std::fputs("This program is a part of 'cairn analyze'.\n", stderr);
    return 1;
  }
  const std::string too_deep = encoded(
      {.id = std::string(cairn::kSyntaxError),
       .message =
           "this program is nested too deeply for the compiler; split its longest expression or chain of 'else if'"});
  cairn::cc::guard_stack(too_deep, 2);
  llvm::LLVMContext context;
  try {
    const auto module = cairn::cc::compile(context, {arguments.begin() + 2, flags}, {flags + 1, arguments.end()});
    reply(
        cairn::program::encode(cairn::cc::lower(*module, {arguments[0], cairn::program::semantics_from(arguments[1])})),
        0);
  } catch (const cairn::InputError& error) {
    reply(encoded(error.diagnostic()), 2);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::abort();  // `cairn` then reports that the compiler stopped.
}
