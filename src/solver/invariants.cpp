#include "solver/invariants.hpp"

#include <algorithm>
#include <numeric>

#include "solver/formulas.hpp"

namespace cairn::solver {

namespace {

constexpr uint32_t kCellsSampled = 6;
constexpr int kValuesPerSample = 5;
constexpr int64_t kSteepestSlope = 3;
constexpr int kMostWeakenings = 3;
constexpr size_t kMostIntegersCompared = 8;

using Point = smt::Assignment;

int64_t value_at(const LinearTerm& term, const Point& point) {
  int64_t sum = term.constant;
  for (const auto& [variable, coefficient] : term.monomials)
    sum = checked_add(sum, checked_multiply(coefficient, point.at(variable)));
  return sum;
}

/// Drops the claims about cells that the rule does not preserve, and tells whether there were any.
bool weaken_pointers(const Formula& rule, proof::Invariant& invariant, const proof::Invariants& all) {
  Partition classes = equality_classes(rule);
  std::vector<bool> allocated(rule.variables.size());
  bool nonempty = !rule.cells.empty();
  for (const PointsTo& cell : rule.cells) {
    if (cell.whole()) allocated[classes.find(cell.source)] = true;
  }
  for (const Call& call : rule.calls) {
    nonempty |= all[call.predicate].nonempty;
    for (const Var parameter : all[call.predicate].allocated)
      allocated[classes.find(call.arguments[parameter - 1])] = true;
  }
  Vars& kept = invariant.allocated;
  auto* end =
      std::remove_if(kept.begin(), kept.end(), [&](Var parameter) { return !allocated[classes.find(parameter)]; });
  const bool changed = end != kept.end() || (invariant.nonempty && !nonempty);
  kept.erase(end, kept.end());
  invariant.nonempty &= nonempty;
  return changed;
}

/// The same for the arithmetic. With `loosen`, a bound that fails is moved by one and stays.
bool weaken_arithmetic(const Formula& rule, proof::Invariant& invariant, const proof::Invariants& all, bool loosen) {
  if (invariant.arithmetic.empty()) return false;
  const Facts facts(arithmetic_with_invariants(rule, all));
  bool changed = false;
  smt::Conjunction kept;
  for (Constraint& guess : invariant.arithmetic) {
    if (!facts.implies(guess)) {
      changed = true;
      if (guess.relation == Relation::equal || !loosen) continue;
      --guess.term.constant;
    }
    kept.push_back(std::move(guess));
  }
  invariant.arithmetic = std::move(kept);
  return changed;
}

/// A basis of the equations that all points meet: each point in turn cuts the space of equations by one dimension.
std::vector<LinearTerm> common_equations(const Vars& variables, const std::vector<Point>& points) {
  std::vector<LinearTerm> basis{LinearTerm::number(1)};
  for (const Var variable : variables) basis.push_back(LinearTerm::of(variable));
  for (const Point& point : points) {
    const auto violated =
        std::ranges::find_if(basis, [&](const LinearTerm& term) { return value_at(term, point) != 0; });
    if (violated == basis.end()) continue;
    const LinearTerm pivot = std::move(*violated);
    basis.erase(violated);
    for (LinearTerm& term : basis) {
      term = term.scaled(value_at(pivot, point)).add(pivot, -value_at(term, point));
      int64_t divisor = term.constant;
      for (const Monomial& monomial : term.monomials) divisor = std::gcd(divisor, monomial.coefficient);
      term.constant /= divisor;
      for (Monomial& monomial : term.monomials) monomial.coefficient /= divisor;
    }
  }
  return basis;
}

smt::Conjunction guess_arithmetic(const Predicate& predicate, const std::vector<Samples::Unfolded>& pool,
                                  Random& random) {
  Vars integers;
  for (Var parameter = 1; parameter <= predicate.parameters.size(); ++parameter) {
    if (predicate.parameters[parameter - 1].sort == Sort::integer) integers.push_back(parameter);
  }
  std::vector<Point> points;
  for (const Samples::Unfolded& entry : pool) {
    const Facts facts(entry.formula.arithmetic);
    for (int round = 0; round < kValuesPerSample && entry.formula.cells.size() <= kCellsSampled; ++round) {
      std::optional<Point> point = facts.sample(integers, round * round, random);
      if (point) points.emplace_back(std::move(*point))[0] = std::ssize(entry.formula.cells);
    }
  }
  const LinearTerm size = LinearTerm::of(0);
  if (points.empty()) return {Constraint::at_most({}, size)};
  // With the size last, an equation mentions it only if it has to.
  Vars variables = integers;
  variables.push_back(0);
  smt::Conjunction guesses;
  for (LinearTerm& term : common_equations(variables, points)) guesses.push_back({std::move(term), Relation::equal});

  std::vector<LinearTerm> terms{size.scaled(-1)};
  for (const Var a : integers) {
    terms.insert(terms.end(), {LinearTerm::of(a), LinearTerm::of(a).scaled(-1)});
    for (const Var b : integers) {
      if (a != b && integers.size() <= kMostIntegersCompared) terms.push_back(LinearTerm::of(a).add(b, -1));
    }
  }
  for (size_t i = 0; i < terms.size(); ++i) {
    for (int64_t slope = i == 0 ? 0 : kSteepestSlope; slope >= 0; --slope) {
      LinearTerm term = LinearTerm(terms[i]).add(size, slope);
      int64_t greatest = INT64_MIN;
      int64_t greatest_early = INT64_MIN;
      for (const Point& point : points) {
        greatest = std::max(greatest, value_at(term, point));
        if (point.at(0) == points[0].at(0)) greatest_early = greatest;
      }
      // A term that grows with the samples has no bound.
      if (greatest == greatest_early) guesses.push_back(Constraint::at_most(term, LinearTerm::number(greatest)));
    }
  }
  return guesses;
}

void drop_redundant(smt::Conjunction& constraints) {
  for (size_t i = constraints.size(); i-- > 0;) {
    smt::Conjunction others = constraints;
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    if (constraints[i].relation != Relation::equal && Facts(others).implies(constraints[i]))
      constraints = std::move(others);
  }
}

}  // namespace

smt::Conjunction arithmetic_with_invariants(const Formula& rule, const proof::Invariants& invariants) {
  smt::Conjunction result = rule.arithmetic;
  LinearTerm size = LinearTerm::number(std::ssize(rule.cells));
  for (uint32_t i = 0; i < rule.calls.size(); ++i) {
    std::ranges::move(instance(invariants[rule.calls[i].predicate], rule.calls[i].arguments, proof::size_variable(i)),
                      std::back_inserter(result));
    size.add(proof::size_variable(i), 1);
  }
  result.push_back(Constraint::equal(LinearTerm::of(0), size));
  return result;
}

proof::Invariants infer_invariants(const Definitions& definitions, const Atoms& atoms, bool with_arithmetic,
                                   Samples& samples, Budget& budget) {
  proof::Invariants invariants(definitions.predicates.size());
  const std::vector<PredicateId> predicates = definitions.reachable_from(atoms);
  for (const PredicateId id : predicates) {
    const Predicate& predicate = definitions.predicates[id];
    invariants[id].nonempty = true;
    for (Var parameter = 1; parameter <= predicate.parameters.size(); ++parameter) {
      if (predicate.parameters[parameter - 1].sort == Sort::pointer) invariants[id].allocated.push_back(parameter);
    }
    if (with_arithmetic)
      invariants[id].arithmetic = guess_arithmetic(predicate, samples.of(id, kCellsSampled), samples.random());
  }
  int round = 0;
  for (bool changed = true; std::exchange(changed, false); ++round) {
    for (const PredicateId id : predicates) {
      for (const Formula& rule : definitions.predicates[id].rules) {
        budget.tick(8 + 40 * invariants[id].arithmetic.size());
        changed |= weaken_pointers(rule, invariants[id], invariants);
        changed |= weaken_arithmetic(rule, invariants[id], invariants, round < kMostWeakenings);
      }
    }
  }
  for (const PredicateId id : predicates) drop_redundant(invariants[id].arithmetic);
  return invariants;
}

}  // namespace cairn::solver
