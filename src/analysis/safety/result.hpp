// What the analysis of a program finds.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "search/failure.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

using machine::Input;
using search::Failure;
using search::Property;
using search::Violation;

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

/// What is only touched under a lock for as long as threads share it.
struct Guard {
  std::string lock;
  bool is_in_each = false;  ///< Each block of a type has this lock, for its own fields.
  std::vector<std::string> fields;
};

/// What is known of a question that stays open.
struct Openness {
  struct Doubt {
    program::Position position;
    std::string what;
  };

  std::vector<Doubt> doubts;
  uint64_t inputs_covered = 0;                                ///< No run has a fault before it asks for more.
  std::map<uint32_t, std::vector<uint32_t>> unreached_lines;  ///< by file
  std::string advice;
};

/// How many configurations of random runs were compared with the invariants of a proof.
struct Audit {
  uint64_t checked = 0;
  uint64_t undecided = 0;
  std::string breach;  ///< where one lies outside them; empty if none does
};

struct Result {
  std::optional<bool> holds;
  std::string reason;  ///< if it is not known
  Openness open;
  std::optional<Failure> failure;
  std::vector<Failure> other_failures;
  std::vector<Termination> loops;
  std::vector<Guard> guards;
  bool may_fail_assertion = false;
  bool is_vacuous = false;           ///< Some runs break an assumption, and no other one ends.
  std::vector<std::string> vacuous;  ///< atoms that make no difference to a formula that holds

  size_t states = 0;
  size_t boxes = 0;
  unsigned refinements = 0;
  Invariants invariants;       ///< on request
  std::optional<Audit> audit;  ///< likewise

  /// Takes the run, if there is one, as the proof that the property does not hold.
  void refute(std::optional<Failure> run) {
    if (!run) return;
    holds = false;
    failure = std::move(run);
  }
};

/// Told now and then what is going on.
using Progress = std::function<void(const std::string&)>;

/// With no time limit, an analysis that began at the step `start` gives up after about a minute.
inline bool is_out_of_patience(const Budget& budget, uint64_t start) {
  return budget.limits().seconds == 0 && budget.steps() - start > uint64_t{1} << 30U;
}

}  // namespace cairn::analysis
