// Runs another program, with no shell between.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"

namespace cairn {

struct ProcessResult {
  int status = 0;  ///< the exit status, or minus the signal that ended it
  std::string output;
};

enum class Errors { shown, collected };

/// Collects its standard output. If the budget runs out meanwhile, the program is killed. Throws InputError if it
/// cannot be started.
ProcessResult run_process(const std::vector<std::string>& arguments, Budget& budget, Errors errors = Errors::shown);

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
