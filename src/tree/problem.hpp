// A tree of formulas, with all that gives it a meaning.
#pragma once

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "tree/terms.hpp"

namespace cairn::tree {

/// The cells of one sort of locations.
struct Space {
  Type type;
  Term nil;  ///< Of integer locations it is a variable, since SMT-LIB does not say which integer it is.
  std::vector<RecordId> records;
};

/// A predicate, which means its least fixed point, or a function, which means any solution of its equation.
struct Definition {
  std::string name;
  TermList parameters;
  Term body;         ///< Invalid for a function that is only declared.
  PredicateId flat;  ///< the same predicate among Problem::definitions, if it is there
};

/// A cell is a points-to atom of constants.
using Cells = TermList;

struct Problem {
  Terms terms;
  Definitions definitions;  ///< the records, and the predicates that were read as symbolic heaps
  IdVector<RecordId, std::vector<Type>> field_types;
  std::vector<Space> spaces;
  std::vector<Definition> predicates;
  std::vector<Definition> functions;
  /// Whether a declared sort may be finite, as in SMT-LIB. Even then, without quantifiers and in the rules of
  /// predicates there are infinitely many locations.
  bool finite_sorts = false;
  /// Whether heaps split between the fields of a cell, and not only between cells.
  bool by_field = false;
  bool takes_addresses = false;  ///< of fields
  std::string unread_function;   ///< a recursive one whose equation is left out, so that no model is certain
  TermList variables;            ///< the free ones that the user named
  Term formula = kTrue;
  std::map<Term, std::string> texts;  ///< how the user wrote some terms, for messages

  /// Null if no cell has an address of that type.
  const Space* space_of(Type type) const;
  bool is_nil(Term term) const;
  /// The body of the predicate or function for the arguments of a call, with quantifiers over new variables.
  Term unfold(Term call);
  /// The body of a quantifier, with new variables in the place of its own, which are added to `fresh`.
  Term open(Term quantifier, bool bound, TermList& fresh);
  /// With `by_field`, the term with each whole cell taken apart into its fields.
  Term split_cells(Term term);
  /// Whether a cell can be at the address.
  Term is_location(Term address);
  /// Whether two points-to atoms cannot describe separate parts of a heap.
  Term collide(Term a, Term b);
  /// The points-to atom, with a new free variable for each `anything`.
  Term with_values(Term atom);
  /// Whether the points-to atom describes the cell, which is an atom without `anything`.
  Term describes(Term atom, Term cell);
  /// That some values of the variables satisfy the body. A variable that one of its conjuncts defines is replaced.
  Term exists(TermSpan bound, Term body);
  /// The term, and the bodies of the predicates that it can reach.
  TermList with_predicates(Term term) const;

  /// Adds the predicates that the formula can reach, and returns the formula. `free` are its free variables, and
  /// pointers are of the declared sort 0.
  Term import(const Formula& flat, TermSpan free);
  /// Makes one space, of the declared sort 0, for all records.
  void use_untyped_pointers();
};

/// The first condition in the atom's terms that `wanted` accepts, or an invalid term. It is told whether the condition
/// is that of a choice, or else an argument.
template <class Test>
Term condition_in(const Terms& terms, Term atom, const Test& wanted) {
  Term found;
  TermSet seen;
  for (const Term argument : terms[atom].arguments) {
    terms.visit(argument, seen, [&](Term part) {
      const Node& node = terms[part];
      if (!found.valid() && node.op == Op::choice && wanted(node.arguments[0], true)) found = node.arguments[0];
      if (!found.valid() && node.type == kBool && node.op != Op::constant && node.op != Op::anything &&
          wanted(part, false))
        found = part;
      return !found.valid() && node.type != kBool;
    });
  }
  return found;
}

/// What an assertion about a running program, or `match --partial`, asks of a heap. That is whether some part satisfies
/// the formula, except that a negation which no other operand ties to a part says that no part satisfies its operand.
Term on_some_part(Terms& terms, Term formula);

}  // namespace cairn::tree
