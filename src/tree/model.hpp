// Values for the variables and functions of a problem, with a heap.
#pragma once

#include "logic/heap.hpp"
#include "tree/problem.hpp"

namespace cairn::tree {

struct Model {
  /// For free variables, and for functions that are applied to constants. What is left out is 0, false or empty.
  Substitution values;
  Cells cells;
  /// The elements of each declared sort that is finite.
  std::map<uint32_t, TermList> domains;
  /// Heaps that may refute a wand whose left side has infinitely many models.
  std::vector<Cells> extensions;
};

/// Puts the values of a model into terms, which turns a plain term into a constant.
class Valuation {
 public:
  /// With `by_definition`, a function that has a body is computed, and it gives up (GiveUp) if that goes on too long.
  Valuation(Problem& problem, const Substitution& values, bool by_definition, Budget& budget)
      : problem_(problem), values_(values), by_definition_(by_definition), budget_(budget) {}

  Term operator()(Term term);
  /// For when the values have changed.
  void forget() { done_.clear(); }

 private:
  Term compute(Term term);

  Problem& problem_;
  const Substitution& values_;
  bool by_definition_;
  Budget& budget_;
  Substitution done_;
  uint32_t depth_ = 0;
};

/// Whether the cells are at different addresses, none of which is nil.
bool is_heap(Problem& problem, const Model& model, Budget& budget);

/// Cells and values as a concrete heap of the flat `definitions`, which say where an integer is an address.
class HeapWriter {
 public:
  HeapWriter(const Problem& problem, const Definitions& definitions, Term integer_nil);

  Value value_of(Term constant, Sort sort);
  void add_cell(Term cell);
  /// Named by their numbers, as `a1`.
  Heap heap;

 private:
  const Problem& problem_;
  const Definitions& definitions_;
  Term integer_nil_;
  std::map<std::pair<Type, int64_t>, uint32_t> locations_;
};

/// The constant for a value of a heap: location n is the element n + 1 of a declared sort. A pointer of an untyped
/// definition may hold an integer, which is then a negative element.
Term constant_for(Terms& terms, Value value, Type type);

}  // namespace cairn::tree
