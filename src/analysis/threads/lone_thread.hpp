// A program that uses locks and starts no thread, as one that needs no scheduler.
//
// Ranking functions and temporal formulas know nothing of threads. With one thread, all that the operations on locks
// depend on is which locks it holds, and a small table in the program can keep that. The table does not notice every
// misuse, such as a copy, so a proof about threads first has to show that there is none.
#pragma once

#include <optional>

#include "program/program.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Nothing if the program needs no scheduler anyway, may start a thread, or is not shown to use its locks rightly.
std::optional<program::Program> without_scheduler(const program::Program& program, Budget& budget);

}  // namespace cairn::analysis
