// A C file that feeds a program the inputs of a faulty run.
#pragma once

#include <string>

#include "analysis/result.hpp"

namespace cairn::report {

/// It defines the input functions that the program calls, and says in its first comment how to build it.
std::string harness(const program::Program& program, const search::Failure& failure, const std::string& entry);

}  // namespace cairn::report
