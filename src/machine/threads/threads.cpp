#include "machine/threads/threads.hpp"

#include <algorithm>

namespace cairn::machine {

using program::Wake;

bool Threads::may_take(uint32_t thread, const Lock& lock) const {
  for (uint32_t other = 0; other < count(all); ++other) {
    for (const Lock& own : all[other].locks) {
      if (own.is_at(lock.address) && excludes(own.mode, lock.mode, other == thread)) return false;
    }
  }
  return true;
}

Threads::Options Threads::options(bool yields) const {
  Options options;
  absl::InlinedVector<uint32_t, 8> timed;
  absl::InlinedVector<uint32_t, 8> spurious;
  for (uint32_t i = 0; i < count(all); ++i) {
    const uint32_t number = (current + i + (yields ? 1 : 0)) % count(all);
    const Thread& thread = all[number];
    if (thread.status != Thread::Status::running || (thread.wanted && !may_take(number, *thread.wanted)) ||
        (thread.awaited != kNone && all[thread.awaited].status != Thread::Status::ended))
      continue;
    if (!thread.wake || !thread.condition) {
      options.threads.push_back(number);
    } else if (thread.wake != Wake::notified) {
      (thread.wake == Wake::in_time ? timed : spurious).push_back(number);
    }
  }
  options.threads.insert(options.threads.end(), timed.begin(), timed.end());
  if (options.threads.empty()) options.threads.push_back(kDeadlock);
  options.first_spurious = options.threads.size();
  options.threads.insert(options.threads.end(), spurious.begin(), spurious.end());
  return options;
}

const Lock* Threads::held(Word address) const {
  const auto found = std::ranges::find_if(running().locks, [&](const Lock& lock) { return lock.is_at(address); });
  return found != running().locks.end() ? &*found : nullptr;
}

const char* Threads::use_of_locks_in(uint32_t block, int64_t from, int64_t to) const {
  const auto lies_there = [&](const Lock& lock) {
    return lock.address.block == block && lock.address.number >= from && lock.address.number < to;
  };
  if (std::ranges::any_of(all, [&](const Thread& thread) { return std::ranges::any_of(thread.locks, lies_there); }))
    return "holds";
  const auto waits = [&](const Thread& thread) {
    return (thread.wanted && lies_there(*thread.wanted)) || (thread.condition && lies_there({*thread.condition}));
  };
  return std::ranges::any_of(all, waits) ? "waits for" : nullptr;
}

void Threads::forget_locks_in(uint32_t block) {
  for (Thread& thread : all) std::erase_if(thread.locks, [&](const Lock& lock) { return lock.address.block == block; });
  homes.erase(homes.lower_bound({block, 0}), homes.lower_bound({block + 1, 0}));
  lock_words.erase(lock_words.lower_bound({block, 0}), lock_words.lower_bound({block + 1, 0}));
}

std::optional<Race> Threads::conflict(const Access& access, uint32_t block, uint64_t offset, uint64_t length) const {
  for (const Thread& other : all) {
    if (&other == &running() || other.status != Thread::Status::running) continue;
    if (std::optional<Race> found = other.accesses.conflict(access, block, offset, length)) return found;
  }
  return std::nullopt;
}

}  // namespace cairn::machine
