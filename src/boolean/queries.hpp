// Answers a query of any kind, with the engines for symbolic heaps or as a tree.
#pragma once

#include "boolean/verdict.hpp"
#include "logic/slice.hpp"
#include "solver/solver.hpp"

namespace cairn::boolean {

struct Solution {
  solver::Answer answer;
  /// If it is there, the answer speaks of its predicates and its query.
  std::optional<Slice> slice;
  /// For a tree. The terms of its model are those of the problem that was solved.
  std::optional<Verdict> verdict;
};

/// These give up (GiveUp) when they do not know.
Solution solve(const Definitions& definitions, const Query& query, bool want_proof, Budget& budget);
/// It adds terms to the problem. An entailment holds if there is no model, and any other query if there is one.
Solution solve(tree::Problem& problem, Query::Kind kind, bool want_proof, Budget& budget);

}  // namespace cairn::boolean
