// Inductive definitions as a hyperedge replacement grammar.
//
// A *nonterminal* is a predicate whose rules have cells and calls and nothing else. It never holds on the empty heap,
// each of its existentials is a cell, and each of its parameters is either a cell in all of its unfoldings (*inside*),
// or in all of them only pointed to. The engine of heap automata splits a predicate into such cases.
#pragma once

#include "logic/definitions.hpp"
#include "support/budget.hpp"

namespace cairn::grammar {

struct NormalForm {
  Definitions definitions;
  /// How many parameters are inside. They come first.
  IdVector<PredicateId, uint32_t> inside;

  /// Adds the cases of the subjects, and returns those of the first. `source` begins with the nonterminals so far, and
  /// has whole cells with pointers only. Unfoldings with a dangling existential are left out.
  std::vector<PredicateId> add(const Definitions& source, const std::vector<PredicateId>& subjects, Budget& budget);

  /// For each variable of a formula over the nonterminals, whether it is a cell.
  std::vector<bool> cells_of(const Formula& formula) const;
};

/// With so many free pointers, and no atoms.
Formula blank_formula(uint32_t free_count);

}  // namespace cairn::grammar
