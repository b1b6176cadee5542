// The calls that lead to a fault in a module, as C.
#pragma once

#include "contracts/sampling/caller/library.hpp"
#include "search/failure.hpp"

namespace cairn::report {

/// One for each step, over variables `v1`, `v2` and so on.
std::vector<std::string> statements_of(const contracts::Library& library, const std::vector<contracts::Command>& calls);

/// A C file with a `main` that makes the calls.
std::string module_harness(const contracts::Library& library, const std::vector<contracts::Command>& calls,
                           const search::Failure& failure);

}  // namespace cairn::report
