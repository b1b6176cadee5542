// A C file that feeds a program the inputs of a faulty run.
#pragma once

#include <string>

#include "analysis/safety/result.hpp"

namespace cairn::report {

/// It supplies the values of input functions, the calls that fail, the arguments, the environment, standard input and
/// the files. Its first comment says how to build it, and what else the run depends on.
std::string harness(const program::Program& program, const search::Failure& failure, const std::string& entry);

}  // namespace cairn::report
