// Watches an exploration for a question that is more than safety. It keeps what it needs in the states: in their notes,
// ghosts and labels, and in the marks of cells. This class itself watches nothing.
#pragma once

#include "analysis/execute/local_heap.hpp"

namespace cairn::analysis {

/// The kinds of checkpoint.
enum class Point : uint8_t {
  loop,
  merge,  ///< where so many paths meet that they are better joined
  call,   ///< of a function that is summarised
  entry,
  exit
};

class Monitor {
 public:
  virtual ~Monitor() = default;

  virtual void on_allocate(State& /*state*/, Object& /*cell*/) {}
  virtual void on_access(State& /*state*/, Object& /*cell*/, bool /*writing*/) {}
  virtual void on_free(State& /*state*/, const Object& /*cell*/) {}
  /// Of two pointers, one of which at least is a number that stands for an unknown address: whether they differ.
  virtual bool are_apart(const State& /*state*/, const Value& /*a*/, const Value& /*b*/) { return false; }
  /// In this case such a number is that address.
  virtual void on_equal(State& /*state*/, const Value& /*number*/, const Value& /*address*/) {}
  /// The value that an input has, if it is not to be free.
  virtual std::optional<int64_t> input(const State& /*state*/, const program::Instruction& /*instruction*/) {
    return std::nullopt;
  }
  /// After a jump, or before a return: whether the path is still of interest. May raise an Alarm.
  virtual bool follows(const State& /*state*/, bool /*returning*/) { return true; }

  /// If so, it takes over each state that stands at an `observe`.
  virtual bool takes_moments() const { return false; }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): those that take the moments move the state on
  virtual void on_moment(State /*state*/, std::vector<State>& /*next*/) {}
  /// Tells whether it has dealt with the end of the run. May raise an Alarm.
  virtual bool on_end(State& /*state*/, std::vector<State>& /*next*/) { return false; }
  /// Tells whether it has dealt with the cells that nothing leads to.
  virtual bool on_garbage(State& /*state*/) { return false; }

  /// Before the state is closed. It may change the label, or forget the origin so that no step is recorded.
  virtual void on_checkpoint(State& /*state*/, Point /*point*/) {}
  virtual void on_step(CheckpointId /*from*/, CheckpointId /*to*/, uint32_t /*label*/) {}
  virtual void on_resume(State& /*state*/, Point /*point*/) {}
  /// Prepares the entry, which has no notes yet, and tells whether the call is a step from the caller.
  virtual bool on_call(const State& /*caller*/, Call& /*call*/) { return false; }
  /// Tells whether the return is a step from the exit.
  virtual bool on_return(State& /*caller*/, const State& /*exit*/) { return false; }
};

}  // namespace cairn::analysis
