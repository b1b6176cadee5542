// Runs another program on this one's own input and output, with no shell between.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"

namespace cairn {

struct Launch {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  ///< `NAME=VALUE`, beyond this process's own
  bool output_aside = false;             ///< Its standard output goes to standard error.
};

/// Returns the exit status, or minus the signal that ended it. The budget's limits on time and memory apply to the
/// program, which is killed if it passes them. Throws InputError if it cannot be started.
int run_attached(const Launch& launch, Budget& budget);

}  // namespace cairn
