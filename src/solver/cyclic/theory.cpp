#include "solver/cyclic/theory.hpp"

#include <algorithm>

#include "solver/formulas.hpp"
#include "solver/invariants.hpp"
#include "solver/refuter.hpp"

namespace cairn::solver::cyclic {

namespace {

/// Lengths in a statement can demand long structures.
constexpr uint32_t kCellsWithIntegers = 10;
constexpr uint32_t kCellsWithout = 5;

/// `components` are those of the call graph.
Theory::Shape shape_of(PredicateId id, const Predicate& predicate, const proof::Invariant& invariant,
                       const Components& components) {
  const size_t arity = predicate.parameters.size();
  const bool has_cells = std::ranges::any_of(predicate.rules, [](const Formula& rule) { return !rule.cells.empty(); });
  Theory::Shape shape{.recursive = components.cyclic[id.index],
                      .is_measure = Theory::Flags(arity),
                      .changes = Theory::Flags(arity),
                      .is_root = Theory::Flags(arity, has_cells)};
  for (const auto& [term, relation] : invariant.arithmetic) {
    if (relation != Relation::equal || term.coefficient(0) == 0) continue;
    shape.measured = true;
    for (const Monomial& monomial : std::span(term.monomials).subspan(1))
      shape.is_measure[monomial.variable - 1] = true;
  }
  for (const Formula& rule : predicate.rules) {
    Partition classes = equality_classes(rule);
    for (Var parameter = 1; parameter <= arity; ++parameter) {
      const auto same = [&](Var variable) { return classes.find(variable) == classes.find(parameter); };
      if (!rule.cells.empty() && std::ranges::none_of(rule.cells, same, &PointsTo::source))
        shape.is_root[parameter - 1] = false;
      for (const auto& [callee, arguments] : rule.calls) {
        const bool recursion = components.number[callee.index] == components.number[id.index];
        if (recursion && (parameter > arguments.size() || !same(arguments[parameter - 1])))
          shape.changes[parameter - 1] = true;
      }
    }
  }
  return shape;
}

}  // namespace

Theory::Theory(const Definitions& all, const Formula& left, const Formula& right, Samples& pools, Budget& limits)
    : definitions(all),
      samples(pools),
      budget(limits),
      has_integers(solver::has_integers(all, left) || solver::has_integers(all, right)),
      shapes(all.predicates.size()) {
  Atoms calls{.calls = left.calls};
  calls.calls.insert(calls.calls.end(), right.calls.begin(), right.calls.end());
  invariants = infer_invariants(definitions, calls, has_integers, samples, budget);
  const Components components = strongly_connected_components(definitions.call_graph());
  for (const PredicateId id : definitions.reachable_from(calls))
    shapes[id] = shape_of(id, definitions.predicates[id], invariants[id], components);
}

bool Theory::is_root(PredicateId predicate, const Vars& arguments, Var variable) const {
  for (size_t place = 0; place < arguments.size(); ++place) {
    if (arguments[place] == variable && shapes[predicate].is_root[place]) return true;
  }
  return false;
}

Theory::Trial Theory::test(const proof::Statement& statement) const {
  Refuter refuter(definitions, statement, budget);
  const bool refuted =
      refuter.search(samples, {samples_per_test, has_integers ? kCellsWithIntegers : kCellsWithout}).has_value();
  return {refuted, refuter.accepted()};
}

}  // namespace cairn::solver::cyclic
