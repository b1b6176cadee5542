// Pure formulas of the layer `tree`, decided by Z3.
#pragma once

#include <memory>

#include "support/budget.hpp"
#include "tree/terms.hpp"

namespace cairn::smt {

/// Declared sorts are taken to be infinite. How often an element occurs in a set or bag that is a variable is an
/// unknown function of the element, and any other statement about sets, bags or the addresses of fields is an unknown
/// value. A question that Z3 does not settle within its resource limit ends in GiveUp.
class TreeSolver {
 public:
  /// With `quantified`, formulas may have quantifiers, over linear arithmetic.
  TreeSolver(const tree::Terms& terms, Budget& budget, bool quantified = false);
  TreeSolver(const TreeSolver&) = delete;
  ~TreeSolver();

  void add(tree::Term formula);
  /// Whether the formulas and the assumptions have a model.
  bool check(tree::TermSpan assumptions = {});
  /// The model's value for each variable and each application of an unknown function. Inner terms come first.
  const std::vector<std::pair<tree::Term, int64_t>>& values() const;

 private:
  class Session;

  Budget& budget_;
  std::unique_ptr<Session> session_;
};

}  // namespace cairn::smt
