// A command of GCC or Clang, read with Clang's table of options.
//
// Each flag is honoured, or refused, or known not to change what the program means. Only the last kind is dropped.
#pragma once

#include <llvm/Option/ArgList.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "cc/driver/unit.hpp"

namespace cairn::cc {

class CommandLine {
 public:
  /// Expands the response files. Throws InputError if one cannot be read, or if a flag lacks its value.
  CommandLine(const Unit& unit, llvm::vfs::FileSystem& files);

  /// `C`, `C++`, `assembly`, `header` or `other`, as the compiler would take the file.
  std::string_view language() const;
  /// The file's name as the command spells it, which `__FILE__` gives.
  std::string input() const;
  /// The value of `-o`, if any.
  std::string output() const;
  /// The flags with which Clang reads the file as this command does, without optimising it or writing anything.
  /// Throws InputError for a flag that cannot be honoured.
  std::vector<std::string> clang_flags() const;
  /// Whether the program would see that it is built with `address` or `thread` as a sanitizer.
  bool has_sanitizer(llvm::StringRef name) const;

 private:
  bool is_input(const llvm::opt::Arg& argument) const;
  std::vector<std::string> target_flags() const;
  std::vector<std::string> macro_flags() const;
  [[noreturn]] void refuse(const std::string& message) const;

  const Unit* unit_;
  std::string compiler_;  ///< without its directory
  llvm::BumpPtrAllocator strings_;
  llvm::opt::InputArgList arguments_;
};

}  // namespace cairn::cc
