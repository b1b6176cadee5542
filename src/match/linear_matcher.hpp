// Matches a call of a MEM, CV and DET predicate (see fragment.hpp) in time linear in the cells that it describes.
//
// At most one rule fits a call, and finding it takes a bounded number of reads. So there is nothing to undo: the calls
// still to be matched wait on a stack, and each cell is taken once.
#pragma once

#include "match/fragment.hpp"
#include "match/ownership.hpp"

namespace cairn::match {

using Schedules = IdVector<PredicateId, std::vector<Schedule>>;

class LinearMatcher {
 public:
  LinearMatcher(const Definitions& definitions, const Schedules& schedules, Ownership& ownership, Budget& budget)
      : definitions_(definitions), schedules_(schedules), ownership_(ownership), budget_(budget) {}

  /// Takes the cells that the call describes. On failure it may have taken some.
  bool run(PredicateId predicate, std::span<const Value> arguments, uint32_t came_from);

 private:
  struct Pending {
    PredicateId predicate;
    uint32_t came_from;
  };

  bool match_next();
  /// Its index, or kNone.
  uint32_t fitting_rule(PredicateId predicate, uint32_t came_from);
  bool fits(RuleRef rule, uint32_t came_from);
  bool read_cell(RuleRef rule, const Schedule::Action& action, uint32_t came_from);
  bool satisfy(const Formula& rule, Condition atom, Var computed);
  bool satisfy(const Constraint& constraint, Var computed);
  void explain_condition(RuleRef rule, Condition atom, Var computed, uint32_t came_from);

  const Definitions& definitions_;
  const Schedules& schedules_;
  Ownership& ownership_;
  Budget& budget_;
  std::vector<Pending> pending_;
  std::vector<Value> arguments_;  ///< of the pending calls
  std::vector<Value> values_;     ///< of the variables of the rule being tried
  std::vector<Cover> parts_;      ///< that it describes
};

}  // namespace cairn::match
