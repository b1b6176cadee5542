// Entailments for the tests of the provers and of the proof checker: random ones, written ones, and their variations.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/generator.hpp"
#include "support/budget.hpp"

namespace cairn::harness {

struct Problem {
  Definitions definitions;
  Formula left;
  Formula right;

  Query query(Query::Kind kind = Query::Kind::entailment) const { return {.kind = kind, .left = left, .right = right}; }
  /// As a .sl file, to reproduce a failure with.
  std::string text() const;
};

/// Runs a method, which may give up, but not for a fault of its own.
void attempt(const Problem& problem, uint64_t steps, const std::function<void(Budget&)>& method);

/// One for each query of a .sl text.
std::vector<Problem> parse_problems(const std::string& text);

/// Valid entailments about lists, trees, lengths and single fields. Most need induction.
const std::vector<Problem>& valid_problems();

/// Unrelated sides are seldom an entailment, so most right sides are the left one, weakened and perhaps damaged.
Problem random_problem(uint64_t seed, const Shape& shape);
/// Cells, acyclic list segments and comparisons.
Problem random_segment_problem(uint64_t seed);
/// The same with lists, several kinds of segment, cells with data, and existentials on the right.
Problem random_list_problem(uint64_t seed);

/// Changes one variable, field, constant or comparison, on one side or in a rule that a side can reach.
Problem mutant(Problem problem, Generator& random);
/// The same problem with other names, and its predicates, parameters, rules, variables and atoms in another order.
Problem disguised(Problem problem, Generator& random);

}  // namespace cairn::harness
