// Turns the calls that have led to a fault into a failure that a report can show.
#pragma once

#include "contracts/sampling/caller/library.hpp"
#include "machine/executable.hpp"
#include "search/failure.hpp"

namespace cairn::contracts {

/// Leaves out the commands that the fault does not depend on. Nothing if the referee does not confirm the run.
std::optional<search::Failure> confirm(const Library& library, const machine::Executable& executable,
                                       std::vector<Command>& calls, Budget& budget);

}  // namespace cairn::contracts
