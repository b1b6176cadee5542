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

/// Collects its standard output. If the budget runs out meanwhile, the program is killed. Throws InputError if it
/// cannot be started.
ProcessResult run_process(const std::vector<std::string>& arguments, Budget& budget);

}  // namespace cairn
