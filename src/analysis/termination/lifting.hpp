// From a concrete run into the analysis.
#pragma once

#include "analysis/state/subject.hpp"
#include "machine/interpreter.hpp"

namespace cairn::analysis {

/// The symbolic state that stands for the machine's.
State lifted(const Subject& subject, const machine::Interpreter& machine);

}  // namespace cairn::analysis
