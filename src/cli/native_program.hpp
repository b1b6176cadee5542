// A C program, compiled by Clang with Cairn's instrumentation and linked with the monitor.
#pragma once

#include <filesystem>

#include "cli/options.hpp"
#include "support/process.hpp"

namespace cairn::cli {

/// The file that holds the compiler's or the linker's flags for such a program, as an argument: `--config=PATH`.
std::string flags_argument(const std::string& step);

/// In words, for a status that NativeProgram::run has returned.
std::string ending_of(int status);

class NativeProgram {
 public:
  /// A directory that lives as long as this object.
  std::filesystem::path scratch() const { return scratch_.path(); }

  /// `places` is `calls`, `steps` or `marks`. The compiler's messages go to standard error.
  void compile(const Options& options, const std::string& places, Budget& budget) const;
  /// Snapshots go into the directory `record`, unless that is empty. With `output_aside`, the program's standard output
  /// goes to standard error. Returns the exit status, or minus the signal that ended it.
  int run(const Options& options, const std::string& record, bool output_aside, Budget& budget) const;

 private:
  TemporaryDirectory scratch_;
};

}  // namespace cairn::cli
