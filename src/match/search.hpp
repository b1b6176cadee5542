// The complete algorithm: a depth-first search for an unfolding that describes the heap.
//
// Brotherston et al. (POPL 2016) decide the general case bottom-up, over all sub-heaps and all values of existentials.
// This search starts from the formula instead. Its state is a list of goals (points-to atoms and calls), the store of
// unknowns, and the set of cells taken. It works first on the goal that leaves the least choice.
//
// It ends, and is complete, because only finitely many states are in reach and none is expanded twice:
// - each waiting points-to atom needs a cell of its own, so their number is bounded by the heap;
// - a call of a predicate that can recurse without consuming is split into "holds on the empty heap", which EmptyCases
//   answers from a table, and "consumes something", which counts against the heap like a points-to atom;
// - states are compared up to the names of unknowns and without what concerns dead ones.
// With arithmetic, recursion that consumes nothing may reach infinitely many states, and is followed to a bound.
#pragma once

#include <functional>

#include "match/empty_cases.hpp"
#include "match/traits.hpp"
#include "smt/arithmetic.hpp"

namespace cairn::match {

enum class Extent { whole, partial };

/// Is shown each part of the heap that satisfies the formula, until it accepts one.
using Filter = std::function<bool(std::span<const Cover>)>;

class Search {
 public:
  Search(const Definitions& definitions, const Formula& formula, const Traits& traits, EmptyCases& empty_cases,
         const HeapView& heap, Extent extent, Budget& budget);

  /// Nothing if it failed only for the bound on consecutive calls that consume nothing.
  std::optional<Result> run(std::span<const Value> free_values, uint32_t idle_bound, const Filter& filter);

 private:
  enum class Mode : uint8_t {
    cell,
    any,        ///< a call
    empty,      ///< a call that must hold on the empty heap
    consuming,  ///< a call that must describe a cell at least
    undecided,  ///< a call that is to become one of the last two
  };
  /// How much choice a goal leaves, roughly. The search takes the least first.
  enum class Freedom : uint8_t {
    cell_at_known_address,
    linear_call,
    call_that_may_be_empty,
    call_with_known_root,  ///< or one that consumes nothing and has all its arguments
    cell_with_rare_value,
    call_with_location,
    cell_with_known_value,
    any_call,
    any_cell,
    call_without_arguments,
  };
  /// Goals form lists that share their tails.
  struct Goal {
    Mode mode = Mode::cell;
    RuleRef rule;
    uint32_t atom = 0;   ///< its index among the rule's cells or calls
    uint32_t frame = 0;  ///< where the terms of the rule's variables start
    uint32_t came_from = kNone;
    uint32_t next = kNone;

    bool needs_cell() const { return mode == Mode::cell || mode == Mode::consuming; }
  };
  struct State {
    uint32_t goals = kNone;
    uint32_t owed = 0;  ///< goals that need a cell each
    uint32_t calls = 0;
    uint32_t idle_calls = 0;
  };
  /// A goal taken from the list, the alternatives that are left for it, and how to return to the moment before.
  struct Choice {
    Goal goal;
    State rest;
    uint32_t next = 0;
    uint32_t end = 0;
    bool indexed = false;  ///< whether the alternatives of a cell are positions in `by_value_`, or else locations
    Store::Mark store;
    uint32_t goal_count, frame_count, taken;
  };

  const Formula& body(RuleRef rule) const { return rule.predicate.valid() ? definitions_.rule(rule) : formula_; }
  const PointsTo& cell_of(const Goal& goal) const { return body(goal.rule).cells[goal.atom]; }
  const Call& call_of(const Goal& goal) const { return body(goal.rule).calls[goal.atom]; }
  Term term(const Goal& goal, Var variable) const { return store_.resolve(frames_[goal.frame + variable]); }
  bool is_tabled(PredicateId id) const { return traits_.predicates[id].idles && !traits_.predicates[id].counts; }

  bool advance();
  bool backtrack();
  bool is_complete();
  bool must_leave_cells_over() const;
  Freedom freedom(const Goal& goal);
  uint32_t easiest_goal();
  Goal remove(uint32_t chosen);
  void push(Goal goal);
  bool is_new_state(const Goal& goal);
  void open_choice(const Goal& goal);
  std::span<const std::pair<Value, uint32_t>> holders_of(Value value);
  void narrow_by_value(Choice& choice);
  bool try_alternative(const Goal& goal, uint32_t alternative);
  bool try_rule(const Goal& goal, RuleRef rule, uint32_t first_consuming);
  bool enter(RuleRef rule, uint32_t frame, uint32_t came_from, uint32_t first_consuming);
  bool match_cell(const Goal& goal);
  bool match_linear(const Goal& goal);
  void load_arguments(const Goal& goal);
  uint32_t caller_cell(const Goal& goal) const;

  const Definitions& definitions_;
  const Formula& formula_;
  const Traits& traits_;
  EmptyCases& empty_cases_;
  Extent extent_;
  Budget& budget_;
  Ownership ownership_;
  LinearMatcher linear_;
  smt::Arithmetic arithmetic_;

  Store store_;
  State state_;
  std::vector<Goal> goals_;
  std::vector<Term> frames_;
  std::vector<Choice> choices_;
  std::vector<Term> arguments_;
  std::vector<std::pair<Value, uint32_t>> by_value_;  ///< each field's value and its cell, sorted; made on demand

  Interner visited_;
  uint64_t choices_until_memo_;  ///< Most searches are straight, and remembering their states would only slow them.
  uint32_t idle_bound_ = 0;
  bool cut_off_ = false;
};

}  // namespace cairn::match
