// Threads with room for the recursion that the largest programs need.
#pragma once

#include <functional>

namespace cairn::viper {

/// Runs work(0) to work(count - 1), each on a thread of its own, and then throws what the first of them threw.
void run_on_large_stacks(unsigned count, const std::function<void(unsigned)>& work);

}  // namespace cairn::viper
