// A C program, compiled by Clang with Cairn's instrumentation and linked with the monitor.
#pragma once

#include <filesystem>

#include "cli/options/declarations.hpp"
#include "support/system/process.hpp"

namespace cairn::cli {

struct NativeOptions : CommonOptions {
  std::vector<std::string> sources;  ///< The first is the session's input.
  std::vector<std::string> compiler_flags;
  std::vector<std::string> program_arguments;
  std::string definitions;
  std::string failure;
  std::string places = "calls";
  uint32_t most_snapshots = 0;
  std::string contracts;
  bool checks_all_calls = false;
};

/// Declares all but the sources. Returns the option that chooses the places of snapshots.
Declared declare_native_program(Declarations& declare, NativeOptions& options);

/// The file that holds the compiler's or the linker's flags for such a program, as an argument: `--config=PATH`.
std::string flags_argument(const std::string& step);

/// In words, for a status that NativeProgram::run has returned.
std::string ending_of(int status);

class NativeProgram {
 public:
  /// A directory that lives as long as this object.
  std::filesystem::path scratch() const { return scratch_.path(); }
  /// The file in which a run counts the checks of contracts.
  std::string tally_path() const { return scratch() / "tally"; }

  /// `places` is `calls`, `steps` or `marks`. The compiler's messages go to standard error.
  void compile(const NativeOptions& options, const std::string& places, Budget& budget) const;
  /// Snapshots go into the directory `record`, unless that is empty. With `output_aside`, the program's standard output
  /// goes to standard error. Returns the exit status, or minus the signal that ended it.
  int run(const NativeOptions& options, const std::string& record, bool output_aside, Budget& budget) const;

 private:
  TemporaryDirectory scratch_;
};

}  // namespace cairn::cli
