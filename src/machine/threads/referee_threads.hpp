// The referee's own record of threads, locks and open accesses. It takes from the testimony who runs when, and checks
// that each of them could.
#pragma once

#include <functional>

#include "machine/testimony.hpp"
#include "program/threads.hpp"

namespace cairn::machine {

class RefereeThreads {
 public:
  using Stack = std::vector<Testimony::Activation>;
  using Datum = Testimony::Datum;

  /// Thrown where the run does what no thread could.
  struct Impossible {};
  /// Thrown for a call against its contract.
  struct Misuse {};

  /// `stack` is that of the running thread.
  RefereeThreads(const program::Program& program, Stack& stack, std::function<Datum(const program::Operand&)> constant)
      : program_(program), stack_(stack), constant_(std::move(constant)) {}

  void switch_to(uint32_t thread);
  /// Any operation but `slot`, `settle` and `verify`. `answer` tells which thread a `notify` wakes.
  Datum perform(program::Sync sync, const std::vector<Datum>& operands, const std::function<int64_t()>& answer);
  bool has_ended() const { return members_[current_].has_ended; }
  bool is_deadlocked() const;

  /// Tells whether the access races with an earlier one.
  bool access(uint32_t object, uint64_t offset, uint64_t length, bool writing);
  /// Whether a thread holds or awaits a lock, or awaits a condition, at such an address.
  bool is_in_use(const std::function<bool(const Datum&)>& is_it) const;
  /// Tells whether a thread holds or awaits a lock in the object, and lets those that hold one forget it.
  bool end_locks_in(uint32_t object);

  /// Of the threads that do not run.
  std::vector<const Stack*> stacks() const;
  std::vector<uint32_t> objects_in_results() const;

 private:
  struct Touch {
    uint32_t object;
    uint64_t from;
    uint64_t to;
    bool writing;

    auto operator<=>(const Touch&) const = default;
  };
  struct Member {
    Stack stack;
    bool has_ended = false;
    bool is_claimed = false;
    Datum result;
    std::optional<Datum> condition;
    int64_t partner = 0;  ///< the address of the mutex that goes with it
    std::set<Touch> touches;
  };
  struct Hold {
    uint32_t thread;
    Datum address;
    program::LockMode mode;
  };

  /// The operands of the operation at which a thread stands, if it is that one.
  std::optional<std::vector<Datum>> standing_at(uint32_t thread, program::Sync sync) const;
  bool is_taken(uint32_t thread, const std::vector<Datum>& operands) const;
  Datum handle_of(uint32_t thread) const;
  /// The number of members if there is no such thread.
  uint32_t number_of(const Datum& handle) const;
  Member& claim(const Datum& handle);
  Datum on_thread(program::Sync sync, const std::vector<Datum>& operands);
  Datum on_lock(program::Sync sync, const std::vector<Datum>& operands);

  const program::Program& program_;
  Stack& stack_;
  std::function<Datum(const program::Operand&)> constant_;
  std::vector<Member> members_{1};
  std::vector<Hold> holds_;
  uint32_t current_ = 0;
  uint32_t living_ = 1;
  uint32_t depth_ = 0;
  bool has_written_ = false;
};

}  // namespace cairn::machine
