#include "solver/formulas.hpp"

#include <algorithm>
#include <utility>

namespace cairn::solver {

namespace {

bool has_own_integers(const Formula& formula) {
  return !integer_variables(formula).empty() || !formula.arithmetic.empty();
}

bool has_own_disequalities(const Formula& formula) {
  return !formula.addresses.empty() || !std::ranges::all_of(formula.distinct, [&](VarPair pair) {
    return std::min(pair.left, pair.right) == kNil &&
           std::ranges::count(formula.cells, pair.left + pair.right, &PointsTo::source) > 0;
  });
}

bool it_or_a_reached_rule(const Definitions& definitions, const Formula& formula, bool (*test)(const Formula&)) {
  return test(formula) || std::ranges::any_of(definitions.reachable_from(formula), [&](PredicateId id) {
           return std::ranges::any_of(definitions.predicates[id].rules, test);
         });
}

}  // namespace

Vars integer_variables(const Formula& formula) {
  Vars integers;
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    if (!formula.is_pointer(variable)) integers.push_back(variable);
  }
  return integers;
}

Partition equality_classes(const Formula& formula) {
  Partition classes(formula.variables.size());
  for (const auto& [left, right] : formula.equal) classes.merge(left, right);
  return classes;
}

bool has_integers(const Definitions& definitions, const Formula& formula) {
  return it_or_a_reached_rule(definitions, formula, has_own_integers);
}

bool has_disequalities(const Definitions& definitions, const Formula& formula) {
  return it_or_a_reached_rule(definitions, formula, has_own_disequalities);
}

void eliminate_integers(Formula& formula) {
  Atoms spatial{formula.cells, formula.calls};
  std::vector<bool> kept(formula.variables.size());
  spatial.each_variable([&](Var variable) { kept[variable] = true; });
  for (Var variable = formula.free_count + 1; variable < formula.variables.size(); ++variable) {
    const auto equation = std::ranges::find_if(formula.arithmetic, [&](const Constraint& constraint) {
      return constraint.relation == Relation::equal && std::abs(constraint.term.coefficient(variable)) == 1;
    });
    if (kept[variable] || equation == formula.arithmetic.end()) continue;
    const LinearTerm zero = equation->term.scaled(equation->term.coefficient(variable));
    for (Constraint& constraint : formula.arithmetic) constraint.term.add(zero, -constraint.term.coefficient(variable));
  }
  std::erase_if(formula.arithmetic, [](const Constraint& constraint) {
    return constraint.term.is_constant() && constraint.holds_at(constraint.term.constant);
  });
  for (const Constraint& constraint : std::exchange(formula.arithmetic, {})) {
    if (std::ranges::count(formula.arithmetic, constraint) == 0) formula.arithmetic.push_back(constraint);
  }
}

PredicateId add_as_predicate(Definitions& definitions, const Formula& formula) {
  const std::span<const Variable> free = formula.free_variables();
  return definitions.predicates.add({"", {free.begin(), free.end()}, {formula}});
}

}  // namespace cairn::solver
