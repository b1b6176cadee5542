#include "certify/cases.hpp"

#include <fmt/core.h>

#include "smt/tree_solver.hpp"
#include "tree/flattening.hpp"
#include "tree/skeleton.hpp"

namespace cairn::certify {

std::optional<std::string> find_flaw_in_cases(tree::Problem& problem, const proof::Cases& cases, Budget& budget,
                                              const CaseChecker& check_case) {
  tree::Skeleton skeleton(problem, problem.formula, budget);
  tree::TermList clauses{skeleton.abstraction()};
  for (const std::vector<int64_t>& numbers : cases) {
    tree::Literals literals;
    for (const int64_t number : numbers) {
      if (number == 0 || number > std::ssize(skeleton.atoms()) || number < -std::ssize(skeleton.atoms()))
        return fmt::format("case {}: the problem has no atom {}", clauses.size(), number);
      literals.push_back({skeleton.atoms()[std::abs(number) - 1], number > 0});
    }
    const auto [left, right] = skeleton.entailment_for(literals);
    tree::Flattening flattening(problem, budget);
    const tree::Flattening::Entailment flat = flattening.entailment(left, right);
    if (const std::optional<std::string> flaw = check_case(flattening.definitions(), flat.left, flat.right))
      return fmt::format("case {}, {}", clauses.size(), *flaw);
    clauses.push_back(skeleton.clause_against(literals));
  }
  smt::TreeSolver z3(problem.terms, budget);
  for (const tree::Term clause : clauses) z3.add(clause);
  if (z3.check()) return "the formula's Boolean structure has a case that the certificate lacks";
  return std::nullopt;
}

}  // namespace cairn::certify
