// A run of the concrete interpreter that breaks a property, with all that a report says of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/heap.hpp"
#include "search/property.hpp"
#include "search/script.hpp"

namespace cairn::search {

/// A step of the program's own code that matters to the fault.
struct Waypoint {
  program::Place place;
  std::string event;
  uint32_t thread = 0;
};

/// A stretch of a run in which one thread runs.
struct Turn {
  enum class End : uint8_t { none, is_interrupted, waits, ends };
  /// Where it stops: in a call of the library, before or after it has begun to sleep there; before an atomic operation;
  /// before the end of the program or of the thread; or elsewhere.
  enum class Spot : uint8_t { call, sleep, atomic, exit, end, other };

  uint32_t thread = 0;
  uint32_t function = kNone;  ///< with which the thread was started
  bool wakes_spuriously = false;
  program::Place first;
  program::Place last;
  End end = End::none;
  Spot spot = Spot::other;
  uint32_t callee = kNone;
  uint64_t count = 0;  ///< how many such calls or atomic operations the thread has made, with this one

  /// The last operation on threads in the turn: a call of the library, or for kNone an atomic operation.
  struct Landmark {
    uint32_t callee = kNone;
    uint64_t count = 0;      ///< 0 if there is none
    bool is_recent = false;  ///< The thread has touched nothing shared since, and has taken no input.
  };
  Landmark landmark;
};

struct Moment {
  program::Place place;  ///< none once the program has terminated
  uint32_t atoms = 0;    ///< those that hold
};

struct Failure {
  Violation violation = Violation::none;
  std::string problem;
  bool follows_loss = false;            ///< The run has lost a block before.
  program::Place place;                 ///< in the program's own code
  std::vector<program::Place> callers;  ///< innermost first
  program::Place created;               ///< of the block concerned, if there is one
  program::Place ended;
  std::vector<program::Place> overflows;  ///< where signed arithmetic has wrapped
  std::vector<Waypoint> path;

  // Of a run with several threads.
  uint32_t thread = 0;  ///< that has the fault
  std::vector<Turn> schedule;
  std::optional<machine::Race> race;  ///< the first of the run
  std::vector<Waypoint> waiting;      ///< in a deadlock

  std::vector<Input> inputs;
  machine::Layout layout = machine::Layout::spaced;
  uint64_t steps = 0;  ///< of the interpreter
  machine::Surroundings surroundings;
  machine::Dependence dependence;

  /// Of an endless run: the inputs from this one on repeat, or else every further one is `forever`.
  size_t cycle = 0;
  std::optional<int64_t> forever;

  /// Against a temporal formula: the heap at the beginning, and the moments, which repeat from one of them on.
  Heap input;
  std::vector<Moment> moments;
  size_t first_repeated = 0;
};

}  // namespace cairn::search
