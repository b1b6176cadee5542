// The threads of a concrete run: what each holds and waits for, and who may run next.
//
// Threads change turns only at *decisions*, each of which is a step of its own and asks for an input. There is one
// before each operation that others can notice, and now and then in a loop that has none. That shows all behaviours of
// a program without races. A run may also choose to be *fine*, with a decision before each access to shared memory.
#pragma once

#include <absl/container/inlined_vector.h>

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "machine/register_stack.hpp"
#include "machine/threads/races.hpp"
#include "program/threads.hpp"

namespace cairn::machine {

struct Lock {
  Word address;
  program::LockMode mode = program::LockMode::exclusive;

  bool is_at(Word other) const { return address.block == other.block && address.number == other.number; }
};

struct Thread {
  enum class Status : uint8_t { reserved, running, ended };

  Status status = Status::reserved;
  bool is_claimed = false;  ///< It has been joined or detached.
  uint32_t function = kNone;
  Word result;
  std::vector<Lock> locks;
  OpenAccesses accesses;

  // What it waits for.
  std::optional<Lock> wanted;
  uint32_t awaited = kNone;
  std::optional<Word> condition;      ///< until it is notified
  Word partner;                       ///< the mutex that goes with the condition, or null
  std::optional<program::Wake> wake;  ///< once it sleeps

  // Of the thread that is running, the interpreter has these.
  std::vector<CallFrame> frames;
  RegisterStack registers;
  std::vector<uint32_t> locals;
};

class Threads {
 public:
  using Byte = std::pair<uint32_t, int64_t>;  ///< a block and an offset

  /// In place of a thread that runs next.
  static constexpr uint32_t kDeadlock = kNone;

  struct Options {
    absl::InlinedVector<uint32_t, 8> threads;  ///< the usual one first
    size_t first_spurious = 0;                 ///< From here on they wake for no reason.
  };

  Threads() : all(1) { all[0].status = Thread::Status::running; }

  Thread& running() { return all[current]; }
  const Thread& running() const { return all[current]; }
  bool is_alone() const { return living == 1; }
  /// Whether nothing needs watching until the next operation on threads.
  bool is_quiet() const { return is_alone() && !has_turn && running().status == Thread::Status::running; }

  bool may_take(uint32_t thread, const Lock& lock) const;
  /// With `yields`, the running thread comes after the others.
  Options options(bool yields) const;
  /// The first lock at this address that the running thread holds, or null.
  const Lock* held(Word address) const;
  /// What stands in the way of ending these bytes: "holds" or "waits for"; or null.
  const char* use_of_locks_in(uint32_t block, int64_t from, int64_t to) const;
  void forget_locks_in(uint32_t block);
  bool has_home_in(uint32_t block) const {
    const auto first = homes.lower_bound({block, 0});
    return first != homes.end() && first->first == block;
  }

  /// The race of an access with one that is open in another thread.
  std::optional<Race> conflict(const Access& access, uint32_t block, uint64_t offset, uint64_t length) const;

  bool is_published(uint32_t block) const { return block < published_.size() && published_[block]; }
  /// A pointer to the block is in memory, or has been given to a thread.
  void publish(uint32_t block) {
    if (block >= Word::kFirstMark) return;
    published_.resize(std::max<size_t>(published_.size(), block + 1));
    published_[block] = true;
  }

  std::vector<Thread> all;
  uint32_t current = 0;
  uint32_t living = 1;
  bool is_fine = false;
  bool offers_liberties = false;
  bool has_turn = false;  ///< The decision before the next instruction has been made.
  uint32_t depth = 0;     ///< of atomic sections
  bool section_writes = false;
  uint32_t decisions_in_turn = 0;
  uint32_t rounds = 0;  ///< of loops, since the last decision

  /// Where locks and their kin have been initialised or first used. Elsewhere the same bytes are a copy.
  std::set<Byte> homes;
  /// The words that `Sync::seize` has met, each with the thread that has set it, or kNone.
  std::map<Byte, uint32_t> lock_words;
  bool section_locks = false;  ///< It belongs to a `seize` or a `concede`.

  std::optional<Race> race;  ///< the first
  bool library_races = false;
  /// Why the runs of this machine may be fewer than those of a real one; or null.
  const char* doubt = nullptr;

 private:
  std::vector<bool> published_;
};

}  // namespace cairn::machine
