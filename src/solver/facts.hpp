// Quick reasoning about small systems of linear integer constraints.
//
// Proof search asks thousands of tiny questions, for which opening Z3 would cost more than the whole search. Equations
// are solved as they come, and inequalities are eliminated by Fourier and Motzkin's method with the integer tightening
// and the dark shadow of Pugh's Omega test (1991). It may miss a contradiction. No verdict rests on it: Z3 checks
// every proof, and `match` every model.
#pragma once

#include <functional>
#include <optional>
#include <random>
#include <vector>

#include "smt/arithmetic.hpp"

namespace cairn::solver {

using Random = std::minstd_rand;

class Facts {
 public:
  /// Variables from here on are made up, to solve equations like `2x = 3y`.
  static constexpr Var kFirstAuxiliary = 1U << 28U;

  Facts() = default;
  explicit Facts(const smt::Conjunction& constraints) { add_all(constraints); }

  void add(Constraint constraint);
  void add_all(const smt::Conjunction& constraints);

  bool contradictory() const;
  bool implies(const Constraint& constraint) const;

  /// Constraints without existentials under which some values of the existentials satisfy `goals`. Those that the
  /// facts imply are left out. Nothing if the facts exclude the goals, or if that needs divisibility.
  std::optional<smt::Conjunction> missing_for(smt::Conjunction goals,
                                              const std::function<bool(Var)>& is_existential) const;

  /// A solution, with a value for each of `wanted`. Values lie near zero, at most `spread` further than they must.
  std::optional<smt::Assignment> sample(std::span<const Var> wanted, int spread, Random& random) const;

 private:
  LinearTerm reduced(const LinearTerm& term) const;
  void solve(LinearTerm zero);
  void add_bound(LinearTerm at_most_zero);
  /// Splits up to `splits` disequalities, the first ones, into their two strict cases.
  bool refute_by_cases(int splits) const;

  std::vector<std::pair<Var, LinearTerm>> solved_;  ///< in terms of variables that are not solved
  std::vector<LinearTerm> bounds_;                  ///< each is at most 0
  std::vector<LinearTerm> nonzero_;
  Var next_auxiliary_ = kFirstAuxiliary;
  bool false_ = false;
};

}  // namespace cairn::solver
