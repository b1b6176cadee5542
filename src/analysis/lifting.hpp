// From a concrete run into the analysis.
#pragma once

#include "analysis/subject.hpp"
#include "program/interpreter.hpp"

namespace cairn::analysis {

/// The symbolic state that stands for the machine's.
State lifted(const Subject& subject, const program::Interpreter& machine);

}  // namespace cairn::analysis
