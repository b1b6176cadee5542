// The options with which front ends call Silicon, and that Cairn has no use for.
#pragma once

#include <span>
#include <vector>

namespace cairn::cli {

/// Leaves out those that only tune Silicon, and the value of `--counterexample`. Throws InputError for those that would
/// change what a program means.
std::vector<const char*> without_silicon_tuning(std::span<const char* const> arguments);

}  // namespace cairn::cli
