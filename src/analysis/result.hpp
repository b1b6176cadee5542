// What the analysis of a program finds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "logic/heap.hpp"
#include "program/interpreter.hpp"

namespace cairn::analysis {

struct Input {
  program::Request request;
  int64_t value = 0;
};

/// A call that was made, or a condition that was decided.
struct Waypoint {
  program::Place place;
  program::Place next;  ///< the first instruction after it that does more than jump
};

struct Moment {
  program::Place place;  ///< none once the program has terminated
  uint32_t atoms = 0;    ///< those that hold
};

/// A run of the concrete interpreter that breaks the property.
struct Failure {
  std::string violation;  ///< as SV-COMP names it
  std::string problem;
  program::Place place;
  std::vector<program::Place> callers;  ///< innermost first
  program::Place created;               ///< of the block concerned, if there is one
  program::Place ended;
  std::vector<Waypoint> path;
  std::vector<Input> inputs;
  uint64_t steps = 0;  ///< of the interpreter

  /// Of an endless run: the inputs from this one on repeat, or else every further one is `forever`.
  size_t cycle = 0;
  std::optional<int64_t> forever;

  /// Against a temporal formula: the heap at the beginning, and the moments, which repeat from one of them on.
  Heap input;
  std::vector<Moment> moments;
  size_t first_repeated = 0;
};

/// Of a loop or a recursion.
struct Termination {
  program::Position position;
  std::string function;
  bool recursion = false;
  std::optional<bool> ends;
  std::string why;
};

struct Invariants {
  Document document;
  std::vector<PredicateId> loops;
};

struct Result {
  std::optional<bool> holds;
  std::string reason;  ///< if it is not known
  std::optional<Failure> failure;
  std::vector<Termination> loops;
  bool may_fail_assertion = false;
  std::vector<std::string> vacuous;  ///< atoms that make no difference to a formula that holds

  size_t states = 0;
  size_t boxes = 0;
  unsigned refinements = 0;
  Invariants invariants;  ///< on request

  /// Takes the run, if there is one, as the proof that the property does not hold.
  void refute(std::optional<Failure> run) {
    if (!run) return;
    holds = false;
    failure = std::move(run);
  }
};

}  // namespace cairn::analysis
