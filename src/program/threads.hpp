// The operations of `Op::thread`, on which the models of pthread.h and threads.h stand.
//
// A thread starts in `Program::thread_start`, and the first one in `Program::start`. The first locals of both are the
// thread's *slots*: an anchor for the jump that `pthread_exit` makes, and then its thread-local variables.
#pragma once

#include <array>
#include <string_view>

#include "program/program.hpp"

namespace cairn::program {

/// The instruction's `offset`. Its operands are named a, b, c in order.
enum class Sync : uint8_t {
  reserve,  ///< the handle of a thread that is still to start
  start,    ///< The thread a starts, and calls b with c.
  end,      ///< The thread ends with the result a. Only the last one goes on from here.
  join,     ///< waits for the end of the thread a, and gives its result
  detach,
  self,
  slot,     ///< the thread's slot number a
  acquire,  ///< waits for the lock at a, in the LockMode b
  attempt,  ///< the same, but it gives 0 where that would wait, and else 1
  release,
  holds,   ///< whether the thread holds the lock at a
  retire,  ///< checks that nobody holds or awaits the lock at a
  /// The bytes at a are a lock or one of its kin, until the first is overwritten. Unless b is null, it becomes the
  /// first word, which races with nothing.
  settle,
  verify,  ///< checks that what lies at a was settled there, and so is no copy; runs only
  enlist,  ///< A later `notify` of the condition at a may wake this thread. All that wait there give the same mutex b.
  sleep,   ///< until then, or as the Wake a allows; gives 1 if it was notified
  notify,  ///< wakes one thread that has enlisted at a, or all if b is not 0
  begin,   ///< of a section that no other thread interrupts; they nest
  finish,
  pause,  ///< Others had better run now.
  weak,   ///< The next section has a weaker memory order than sequential consistency.
  // Like `weak`, but within the section, and harmless while the word at a serves as a lock. See
  // cc/lowering/atomics.cpp.
  seize,    ///< before an acquiring exchange of `bits` with b; gives 1 if that is to fail for no reason
  concede,  ///< before a releasing store of b
};

inline constexpr std::array<std::string_view, 23> kSyncNames = {
    "reserve", "start",   "end",    "join",   "detach", "self",   "slot",   "acquire",
    "attempt", "release", "holds",  "retire", "settle", "verify", "enlist", "sleep",
    "notify",  "begin",   "finish", "pause",  "weak",   "seize",  "concede"};
inline constexpr std::array<uint8_t, kSyncNames.size()> kSyncOperands = {0, 3, 1, 1, 1, 0, 1, 2, 2, 1, 1, 1,
                                                                         2, 1, 2, 1, 2, 0, 0, 0, 0, 2, 2};
static_assert(kSyncNames.size() == static_cast<size_t>(Sync::concede) + 1);

enum class LockMode : uint8_t { exclusive, shared, recursive };
enum class Wake : uint8_t { notified, spuriously, in_time };

inline constexpr const char* kWeakOrder = "a memory order that is weaker than memory_order_seq_cst";

/// The number of the landing to which `pthread_exit` jumps.
inline constexpr int64_t kThreadLanding = -1;

inline Sync sync_of(const Instruction& instruction) { return static_cast<Sync>(instruction.offset); }
inline bool is_sync(const Instruction& instruction, Sync sync) {
  return instruction.op == Op::thread && sync_of(instruction) == sync;
}
inline Instruction sync_instruction(Sync sync, Position position) {
  return {.op = Op::thread, .offset = static_cast<int64_t>(sync), .position = position};
}

/// Whether a thread that wants a lock has to wait for one that holds it, which may be itself.
inline bool excludes(LockMode held, LockMode wanted, bool is_own) {
  return held != wanted || held == LockMode::exclusive || (held == LockMode::recursive && !is_own);
}

}  // namespace cairn::program
