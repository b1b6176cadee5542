// Runs another program, with no shell between.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"

namespace cairn {

struct Launch {
  /// Where the program's standard output goes.
  enum class Output : uint8_t { collected, collected_with_errors, shown, shown_as_errors };

  std::vector<std::string> arguments;
  Output output = Output::collected;
  std::vector<std::string> environment;  ///< `NAME=VALUE`, beyond this process's own
};

/// The file's name in a form that no program takes for an option, for a file of options, or for standard input.
inline std::string as_operand(const std::string& path) {
  return path.starts_with("-") || path.starts_with("@") ? "./" + path : path;
}

/// The program does not outlive this object, nor do those that it has started and still waits for.
class ChildProcess {
 public:
  /// Throws InputError if it cannot be started.
  explicit ChildProcess(const Launch& launch);
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Returns the exit status, or minus the signal that ended it. The budget's limits apply to the program too.
  int wait(Budget& budget);
  /// What was collected so far.
  const std::string& output() const { return output_; }

 private:
  void collect(Budget& budget);

  int id_ = 0;  ///< 0 once it has ended
  int pipe_ = -1;
  std::string output_;
};

/// A new directory, which goes with all that is in it when this object does.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace cairn
