// The threads of a symbolic state.
//
// Their calls lie one after another in the state's frames, with those of the running thread on top, and each of the
// others stands at a moment. All else that is known of them is kept in the state's notes and ghosts, so the rest of the
// analysis handles such a state like any other.
#pragma once

#include <map>

#include "analysis/state/state.hpp"
#include "program/threads.hpp"

namespace cairn::analysis {

/// Threads that start at a place from which any number may come form the *crowd*. A state shows few of them.
enum class Standing : uint8_t {
  unique,    ///< Every state shows it.
  witness,   ///< stands for any one of the crowd, from its start to its end
  bystander  ///< one of the crowd that is shown for a while. Its own faults are those of the witness in another state
};

struct HeldLock {
  Value address;
  program::LockMode mode = program::LockMode::exclusive;
};

/// A cell that a thread points to and does not own.
struct Borrowed {
  Value cell;
  bool is_stale = false;  ///< No shared variable leads to it any more.
};

struct ThreadState {
  Standing standing = Standing::unique;
  uint32_t number = kNone;  ///< of a unique thread: the least that no other has
  uint32_t site = kNone;    ///< where it was started
  uint32_t frames = 0;
  uint32_t depth = 0;  ///< of atomic sections
  bool has_ended = false;
  bool is_claimed = false;
  bool is_poised = false;  ///< It has stopped for the next instruction, and will not do so again.
  bool has_taken = false;  ///< Some of its own cells may have been shared before.
  Value handle;            ///< For one of the crowd, only a number that it has been told by `self`.
  Value result;
  std::vector<HeldLock> locks;
  std::vector<Borrowed> borrowed;  ///< only if there may be a crowd; while it runs, only the stale ones
  std::vector<Value> unfound;      ///< Of a bystander: the numbers in place of pointers to cells that were not matched.
};

/// What the running thread has done since it was given its turn.
struct Transaction {
  bool is_committed = false;  ///< It has done something that others can notice.
  bool must_end = false;
  bool may_retry = true;     ///< It has changed nothing, and has not jumped back since it was committed.
  bool unlinks = false;      ///< It may have overwritten a pointer in shared memory.
  bool had_shared = false;   ///< It began with pointers to blocks that others held too.
  uint32_t started = kNone;  ///< the site of the thread that it has started, which lies next to it
  uint32_t pattern = kNone;  ///< of the witness at its beginning, as long as it has changed nothing
};

/// The first of a state's notes.
enum class Phase : uint8_t { running, resting, seeking, summary };

struct Company {
  static Company of(const State& state);
  void store_in(State& state) const;

  ThreadState& running() { return threads.back(); }
  const ThreadState& running() const { return threads.back(); }
  /// Whether one thread is all there is.
  bool is_alone() const { return !has_crowd && std::ranges::count(threads, false, &ThreadState::has_ended) == 1; }
  size_t first_frame_of(size_t thread) const;

  Phase phase = Phase::running;
  std::vector<ThreadState> threads;
  Transaction transaction;
  bool has_crowd = false;
  bool crowd_has_thinned = false;  ///< One of it has ended.
  Value unjoined;                  ///< how many of the crowd, if the program joins any
  /// What threads have been started with and have had to share. Like globals, these lead to all that is shared.
  std::map<uint32_t, Value> anchors;
  /// For a type of which only one block has been locked, that block. Its locks then have names.
  std::map<uint32_t, Value> singles;
  Value cursor;  ///< while seeking, any shared cell
};

inline Phase phase_of(const State& state) { return static_cast<Phase>(state.notes[0]); }

/// The calls of one thread, apart from a state.
struct CallStack {
  std::vector<Frame> frames;
  std::vector<Value> registers;
  std::vector<Value> locals;
};

/// Both leave the thread in the company.
CallStack copy_stack(const State& state, const Company& company, size_t thread);
CallStack take_stack(State& state, Company& company, size_t thread);
/// Adds a thread on top.
void add_thread(State& state, Company& company, ThreadState thread, const CallStack& stack);
void remove_thread(State& state, Company& company, size_t thread);
void bring_to_top(State& state, Company& company, size_t thread);

using Location = std::vector<program::Place>;
Location location_of(const State& state, const Company& company, size_t thread);
/// Into an order that does not depend on who ran last.
void sort_threads(State& state, Company& company);

}  // namespace cairn::analysis
