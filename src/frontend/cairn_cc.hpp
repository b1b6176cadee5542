// Runs cairn-cc, the program that holds Clang.
#pragma once

#include <string>
#include <vector>

#include "support/budget.hpp"

namespace cairn::frontend {

/// The product of the command, whose first word is the program. Throws InputError with the compiler's first error.
std::string run_compiler(const std::vector<std::string>& command, Budget& budget);

}  // namespace cairn::frontend
