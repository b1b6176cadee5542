// The truth of pure formulas that have no variables but those of their quantifiers.
#pragma once

#include "tree/model.hpp"

namespace cairn::match {

/// The one value of the unknown for which the condition can hold, or an invalid term.
tree::Term forced_value(tree::Terms& terms, tree::Term unknown, tree::Term condition);

class PureTruth {
 public:
  PureTruth(tree::Problem& problem, const tree::Model& model, tree::Valuation& valuation, Budget& budget)
      : terms_(problem.terms), functions_(problem.functions), model_(model), valuation_(valuation), budget_(budget) {}

  /// That some values of the variables satisfy the formula. It has no quantifier for a variable whose sort is finite,
  /// or whose value is forced.
  tree::Term for_some(tree::TermSpan variables, tree::Term formula);
  /// A variable that is only compared for equality gets each constant in turn, and one other. Z3 does arithmetic.
  /// Gives up (GiveUp) on the rest.
  bool of(tree::Term formula);

 private:
  tree::Term for_some_value(tree::Term variable, tree::Term formula);
  tree::Term instance(tree::Term formula, tree::Term variable, tree::Term value);
  tree::TermList constants_of(tree::Type type, tree::Term formula);

  tree::Terms& terms_;
  const std::vector<tree::Definition>& functions_;
  const tree::Model& model_;
  tree::Valuation& valuation_;
  Budget& budget_;
};

}  // namespace cairn::match
