// The Boolean structure of a formula, with its spatial atoms as mere truth values (docs/certificates.md).
//
// A solver for pure formulas picks literals that satisfy the skeleton. They make up an entailment between symbolic
// heaps, and if that is valid, no model has those literals.
#pragma once

#include "tree/problem.hpp"

namespace cairn::tree {

struct Literal {
  Term atom;
  bool value = true;
  bool operator==(const Literal&) const = default;
};
using Literals = std::vector<Literal>;

/// An equisatisfiable formula in which the existentials that are not under a negation or a wand are free variables.
/// With `name_choices`, new Boolean variables also say which operand of each disjunction in such a `sep` holds.
Term with_witnesses(Problem& problem, Term formula, bool name_choices, Budget& budget);

class Skeleton {
 public:
  Skeleton(Problem& problem, Term formula, Budget& budget);

  /// The formula, with witnesses.
  Term formula() const { return formula_; }
  /// It is plain, and has a model if the formula has one.
  Term abstraction() const { return abstraction_; }
  /// The atoms, spatial or not, and the plain ones inside of those, in the order of their first occurrence.
  const TermList& atoms() const { return atoms_; }
  /// The plain formula that stands for a part of formula().
  Term abstract(Term part);
  /// That not all of the literals hold.
  Term clause_against(const Literals& literals);

  /// Two sides, of which the first implies the second only if the literals cannot all hold. The left side has the plain
  /// literals and the true spatial ones, and the right side has the false spatial ones. Each plain literal also puts
  /// its value in the place of its atom, wherever that occurs in the others.
  std::pair<Term, Term> entailment_for(const Literals& literals);

 private:
  Term consequences_of(Term spatial);

  Problem& problem_;
  Terms& terms_;
  Term formula_;
  Term abstraction_;
  TermList atoms_;
  Substitution abstracted_;
  Substitution consequences_;
  TermList facts_;
};

/// The conjunction of those plain facts that are linked to the subjects by their variables. Truth values, sets and bags
/// link nothing, and facts about those alone are left out.
Term facts_about(Terms& terms, TermSpan facts, TermSpan subjects);

inline bool is_connective(const Node& node) {
  return node.op == Op::negation || node.op == Op::conjunction || node.op == Op::disjunction;
}

}  // namespace cairn::tree
