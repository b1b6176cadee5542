// The conditions under which a predicate can be matched top-down in linear time (Brotherston, Gorogiannis, Kanovich
// and Rowe, POPL 2016):
// - MEM, memory-consuming: a rule with a call has a points-to atom;
// - CV, constructively valued: the parameters and the heap fix the value of every existential;
// - DET, deterministic: no two rules apply to the same arguments and heap. The paper compares only the pure parts.
//   Here the rules may also disagree about the cells that they read.
#pragma once

#include <optional>
#include <vector>

#include "logic/definitions.hpp"
#include "match/result.hpp"
#include "support/budget.hpp"

namespace cairn::match {

/// A rule's atoms, calls aside, in an order in which each finds its inputs known.
struct Schedule {
  struct Action {
    bool is_cell = false;
    Condition atom;          ///< For a cell, only the index counts.
    Var computed = kNone;    ///< the variable that a pure atom gives its value to, if it is no mere test
    std::vector<bool> sets;  ///< for each value of a cell: whether it is read into the variable, not compared with it
  };
  std::vector<Action> actions;
  Var unknown = kNone;  ///< an existential that nothing fixes; the schedule is then incomplete
};

Schedule schedule(const Formula& rule);
Vars variables_of(const Formula& rule, Condition atom);

/// The first rules that break each condition, by their indices.
struct Fragment {
  std::optional<uint32_t> consumes_nothing;
  std::optional<std::pair<uint32_t, Var>> leaves_unknown;
  std::optional<std::pair<uint32_t, uint32_t>> overlap;
  /// The predicate, and all that it calls, meet the three conditions.
  bool linear = false;
};

/// Judges the given predicates, which must include their callees.
IdVector<PredicateId, Fragment> classify(const Definitions& definitions, const std::vector<PredicateId>& predicates,
                                         Budget& budget);

}  // namespace cairn::match
