// Turns a formula and its predicates into steps for the walker, by the schedules of the linear matcher
// (match/fragment.hpp). A predicate is the steps of its rules in a row, and a test that fails goes on with the next
// rule. Rules that need a search, single fields or their addresses are left out.
#pragma once

#include "monitor/catalogue.hpp"

namespace cairn::monitor {

/// Pointers and integers have separate registers, which are numbered as the variables of the current rule.
struct WalkStep {
  enum class Kind : uint8_t {
    cell,        ///< tests that the variable points to a cell of the record `operand`, and makes that the current cell
    final_cell,  ///< the same and `take`, where no other rule is left to try
    take,        ///< marks the variable's cell, and gives up if it is marked already
    load,        ///< from the field `operand` of the current cell
    compare,     ///< with that field
    copy,        ///< from the variable `operand`
    equal,
    distinct,
    push,
    pop,
    load_integer,
    compare_integer,
    copy_integer,
    equal_integers,
    distinct_integers,
    push_integer,
    pop_integer,
    arithmetic,  ///< tests the constraint `operand`, or computes the variable from it
    idle,        ///< counts a rule that has calls and no cell
    postpone,    ///< notes `target` for a later `finish`
    jump,
    finish,
    give_up,
  };
  Kind kind;
  Var variable = kNil;
  uint32_t operand = 0;
  WalkStep* target = nullptr;  ///< For a test, it is where to go if it fails.

  // The walker keeps here what it last found at this step.
  uint32_t type = kNone;
  uint64_t offset = 0;
  const Slot* field = nullptr;
};

struct WalkCode {
  std::vector<WalkStep> steps;  ///< The formula's come first.
  std::vector<const Constraint*> constraints;
  size_t registers = 0;
};

WalkCode walk_code(const Definitions& definitions, const Formula& formula);

}  // namespace cairn::monitor
