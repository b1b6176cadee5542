// Plain formulas: those without a heap or a quantifier. CaDiCaL takes them as long as they need only equality, and Z3
// from then on.
//
// A statement about sets or bags becomes one about how often each element occurs, for the elements that the formulas
// mention and, where it may fail, for one more (Zarba, 2002).
#pragma once

#include <optional>

#include "boolean/pure/equalities.hpp"
#include "smt/tree_solver.hpp"
#include "tree/model.hpp"

namespace cairn::boolean {

class PureSolver {
 public:
  PureSolver(tree::Problem& problem, Budget& budget, bool takes_quantifiers = false);

  bool takes_quantifiers() const { return takes_quantifiers_; }
  /// A variable that is equivalent to a formula of linear arithmetic with quantifiers, which Z3 eliminates.
  tree::Term name_of(tree::Term formula);
  void add(tree::Term formula);
  bool check(tree::TermSpan assumptions = {});

  /// The model of the last check that found one. Recursive functions are mere tables in it.
  const tree::Substitution& values() const { return values_; }
  tree::Term value(tree::Term term) { return valuation_(term); }
  bool holds(tree::Term formula) { return value(formula) == tree::kTrue; }

  bool uses_z3() const { return z3_.has_value(); }

 private:
  /// An equation or an inclusion between sets or bags.
  struct Comparison {
    tree::Term atom;
    tree::Term name;
    size_t elements_done = 0;
  };

  tree::Term lowered(tree::Term term);
  tree::Term occurrences(tree::Term collection, tree::Term element);
  tree::Term holds_at(tree::Term atom, tree::Term element);
  void note_element(tree::Term element);
  void instantiate_comparisons();
  void read_z3_model();

  tree::Problem& problem_;
  bool takes_quantifiers_;
  tree::Terms& terms_;
  Budget& budget_;
  tree::TermList formulas_;
  size_t formulas_sent_ = 0;
  bool contradictory_ = false;
  std::optional<EqualitySolver> equalities_;
  std::optional<smt::TreeSolver> z3_;
  tree::Substitution lowered_;
  absl::flat_hash_map<std::pair<tree::Term, tree::Term>, tree::Term> occurrences_;
  std::vector<Comparison> comparisons_;
  tree::TermList elements_;
  tree::TermSet constants_;  ///< of declared sorts
  tree::Substitution values_;
  tree::Valuation valuation_;
};

}  // namespace cairn::boolean
