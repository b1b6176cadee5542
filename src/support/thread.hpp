// Threads with room for deep recursion, which std::thread cannot give.
#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

namespace cairn {

/// The caller joins or detaches the thread. Nothing if the system refuses one. `work` must not throw.
std::optional<pthread_t> start_thread(size_t stack_bytes, std::function<void()> work);

}  // namespace cairn
