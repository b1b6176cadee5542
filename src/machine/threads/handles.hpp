// The handle of a thread is an aligned address, as in glibc. So a run that computes with one depends on where blocks
// lie, and proves nothing. The addresses follow that of the function in which threads start.
#pragma once

#include "machine/memory.hpp"
#include "machine/threads/threads.hpp"

namespace cairn::machine {

inline constexpr int64_t kDistanceOfHandles = 64;

inline Word handle_of(const program::Program& program, size_t thread) {
  return {static_cast<int64_t>(thread + 1) * kDistanceOfHandles, program.thread_start};
}

/// kNone if the word is no handle.
inline uint32_t thread_of(Word handle, const Memory& memory, const program::Program& program, const Threads& threads) {
  const uint64_t distance = static_cast<uint64_t>(memory.bits_of(handle)) - memory.bits_of(handle_of(program, 0));
  return distance % kDistanceOfHandles == 0 && distance / kDistanceOfHandles < threads.all.size()
             ? distance / kDistanceOfHandles
             : kNone;
}

}  // namespace cairn::machine
