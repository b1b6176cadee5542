#include "solver/facts.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "support/ids.hpp"

namespace cairn::solver {

namespace {

using Bounds = std::vector<LinearTerm>;

constexpr size_t kMostBounds = 600;
constexpr int kMostCaseSplits = 4;
constexpr int kSamplingAttempts = 6;

int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

int64_t divisor_of(const LinearTerm& term) {
  int64_t divisor = 0;
  for (const Monomial& monomial : term.monomials) divisor = std::gcd(divisor, monomial.coefficient);
  return divisor;
}

/// Divides by the common divisor of the coefficients. The constant is rounded up, as befits `term <= 0`.
void tighten(LinearTerm& term) {
  const int64_t divisor = divisor_of(term);
  if (divisor <= 1) return;
  for (Monomial& monomial : term.monomials) monomial.coefficient /= divisor;
  term.constant = -floor_divide(-term.constant, divisor);
}

void substitute(LinearTerm& term, Var variable, const LinearTerm& value) {
  if (const int64_t factor = term.coefficient(variable); factor != 0) term.add(variable, -factor).add(value, factor);
}

/// False if the bound is plainly false.
bool insert(Bounds& bounds, LinearTerm bound) {
  if (bound.is_constant()) return bound.constant <= 0;
  tighten(bound);
  const auto parallel = std::ranges::find(bounds, bound.monomials, &LinearTerm::monomials);
  if (parallel == bounds.end()) {
    bounds.push_back(std::move(bound));
  } else {
    parallel->constant = std::max(parallel->constant, bound.constant);
  }
  return true;
}

/// The variable, among the eligible ones, whose elimination makes the fewest new bounds. kNone if there is none.
Var cheapest(const Bounds& bounds, const std::function<bool(Var)>& eligible) {
  absl::InlinedVector<std::array<int64_t, 3>, 16> uses;  // variable, upper bounds, lower bounds
  for (const LinearTerm& bound : bounds) {
    for (const auto& [variable, coefficient] : bound.monomials) {
      if (eligible && !eligible(variable)) continue;
      auto* entry = std::ranges::find(uses, variable, [](const auto& use) { return use[0]; });
      if (entry == uses.end()) entry = &uses.emplace_back(std::array<int64_t, 3>{variable, 0, 0});
      ++(*entry)[coefficient > 0 ? 1 : 2];
    }
  }
  if (uses.empty()) return kNone;
  return static_cast<Var>(
      std::ranges::min(uses, {}, [](const auto& use) { return use[1] * use[2] - use[1] - use[2]; })[0]);
}

/// Removes the variable, and moves its bounds to `removed`. The result is implied by the bounds or, if `dark`, implies
/// that an integer lies between them. False on a plain contradiction.
bool eliminate(Bounds& bounds, Var variable, bool dark, Bounds& removed) {
  const auto involved =
      std::ranges::partition(bounds, [&](const LinearTerm& bound) { return bound.coefficient(variable) == 0; });
  removed.assign(std::make_move_iterator(involved.begin()), std::make_move_iterator(involved.end()));
  bounds.erase(involved.begin(), involved.end());
  for (const LinearTerm& upper : removed) {
    const int64_t a = upper.coefficient(variable);
    for (size_t i = 0; a > 0 && i < removed.size(); ++i) {
      const int64_t b = -removed[i].coefficient(variable);
      if (b < 0) continue;
      LinearTerm sum = upper.scaled(b).add(removed[i], a);
      if (dark) sum.constant = checked_add(sum.constant, checked_multiply(a - 1, b - 1));
      if (!insert(bounds, std::move(sum))) return false;
    }
  }
  return true;
}

bool refute(Bounds bounds) {
  Bounds removed;
  while (!bounds.empty() && bounds.size() <= kMostBounds) {
    if (!eliminate(bounds, cheapest(bounds, nullptr), false, removed)) return true;
  }
  return false;
}

/// Gives variables their values as they are asked for.
class Chooser {
 public:
  Chooser(int spread, Random& random) : spread_(spread), random_(random) {}

  int64_t value(const LinearTerm& term) {
    int64_t sum = term.constant;
    for (const auto& [variable, coefficient] : term.monomials) {
      if (!values.contains(variable)) choose(variable, {});
      sum = checked_add(sum, checked_multiply(coefficient, values[variable]));
    }
    return sum;
  }

  bool choose(Var variable, const Bounds& bounds) {
    int64_t low = INT64_MIN / 2;
    int64_t high = INT64_MAX / 2;
    for (LinearTerm bound : bounds) {
      const int64_t factor = bound.coefficient(variable);
      const int64_t rest = value(bound.add(variable, -factor));
      if (factor > 0) high = std::min(high, floor_divide(-rest, factor));
      if (factor < 0) low = std::max(low, -floor_divide(-rest, -factor));
    }
    if (low > high) return false;
    const int64_t nearest = std::clamp<int64_t>(0, low, high);
    const int64_t from = std::max(low, nearest - spread_);
    values[variable] = from + static_cast<int64_t>(random_() % (std::min(high, nearest + spread_) - from + 1));
    return true;
  }

  smt::Assignment values;

 private:
  int spread_;
  Random& random_;
};

}  // namespace

LinearTerm Facts::reduced(const LinearTerm& term) const {
  LinearTerm result = LinearTerm::number(term.constant);
  for (const auto& [variable, coefficient] : term.monomials) {
    const auto known = std::ranges::find(solved_, variable, &std::pair<Var, LinearTerm>::first);
    if (known == solved_.end()) {
      result.add(variable, coefficient);
    } else {
      result.add(known->second, coefficient);
    }
  }
  return result;
}

void Facts::add_all(const smt::Conjunction& constraints) {
  for (const bool equations : {true, false}) {
    for (const Constraint& constraint : constraints) {
      if ((constraint.relation == Relation::equal) == equations) add(constraint);
    }
  }
}

void Facts::add(Constraint constraint) {
  if (false_) return;
  constraint.term = reduced(constraint.term);
  if (constraint.term.is_constant()) {
    false_ = !constraint.holds_at(constraint.term.constant);
  } else if (constraint.relation == Relation::equal) {
    solve(std::move(constraint.term));
  } else if (constraint.relation == Relation::distinct) {
    nonzero_.push_back(std::move(constraint.term));
  } else {
    add_bound(std::move(constraint.term));
  }
}

void Facts::add_bound(LinearTerm at_most_zero) {
  tighten(at_most_zero);
  if (std::ranges::count(bounds_, at_most_zero.scaled(-1)) > 0) {
    solve(std::move(at_most_zero));
  } else {
    insert(bounds_, std::move(at_most_zero));
  }
}

void Facts::solve(LinearTerm zero) {
  if (zero.constant % divisor_of(zero) != 0) {
    false_ = true;
    return;
  }
  tighten(zero);
  const auto [variable, factor] =
      *std::min_element(zero.monomials.rbegin(), zero.monomials.rend(),
                        [](Monomial a, Monomial b) { return std::abs(a.coefficient) < std::abs(b.coefficient); });
  // Without a unit coefficient, a new variable takes the place of this one and makes the others smaller, as in Euclid's
  // algorithm.
  const bool unit = std::abs(factor) == 1;
  LinearTerm value = unit ? LinearTerm() : LinearTerm::of(next_auxiliary_++);
  value.constant = -floor_divide(zero.constant, factor);
  for (const Monomial& other : zero.monomials) {
    if (other.variable != variable) value.add(other.variable, -floor_divide(other.coefficient, factor));
  }
  for (auto& entry : solved_) substitute(entry.second, variable, value);
  solved_.emplace_back(variable, std::move(value));

  smt::Conjunction changed;
  if (!unit) changed.push_back({std::move(zero), Relation::equal});
  for (const auto& [terms, relation] :
       {std::pair(&bounds_, Relation::at_most), std::pair(&nonzero_, Relation::distinct)}) {
    const auto involved =
        std::ranges::partition(*terms, [at = variable](const LinearTerm& term) { return term.coefficient(at) == 0; });
    for (LinearTerm& term : involved) changed.push_back({std::move(term), relation});
    terms->erase(involved.begin(), involved.end());
  }
  for (Constraint& constraint : changed) add(std::move(constraint));
}

bool Facts::refute_by_cases(int splits) const {
  if (false_ || refute(bounds_)) return true;
  if (nonzero_.empty() || splits == 0) return false;
  return std::ranges::all_of(std::array{1, -1}, [&](int sign) {
    Facts side = *this;
    side.nonzero_.erase(side.nonzero_.begin());
    side.add(Constraint::less(nonzero_.front().scaled(sign), {}));
    return side.refute_by_cases(splits - 1);
  });
}

bool Facts::contradictory() const { return refute_by_cases(kMostCaseSplits); }

bool Facts::implies(const Constraint& constraint) const {
  const LinearTerm term = reduced(constraint.term);
  if (false_ || (term.is_constant() && constraint.holds_at(term.constant))) return true;
  if (constraint.relation == Relation::equal)
    return implies({term, Relation::at_most}) && implies({term.scaled(-1), Relation::at_most});
  if (constraint.relation == Relation::at_most && nonzero_.empty()) {
    Bounds bounds = bounds_;
    return !insert(bounds, Constraint::less({}, term).term) || refute(std::move(bounds));
  }
  Facts denied = *this;
  denied.add(constraint.negated());
  return denied.contradictory();
}

std::optional<smt::Conjunction> Facts::missing_for(smt::Conjunction goals,
                                                   const std::function<bool(Var)>& is_existential) const {
  const auto has_existential = [&](const Constraint& goal) {
    return std::ranges::any_of(goal.term.monomials, is_existential, &Monomial::variable);
  };
  for (Constraint& goal : goals) goal.term = reduced(goal.term);
  for (bool changed = true; std::exchange(changed, false);) {
    for (Constraint& goal : goals) {
      if (goal.relation != Relation::equal || goal.term.is_constant()) continue;
      if (goal.term.constant % divisor_of(goal.term) != 0) return std::nullopt;
      tighten(goal.term);
      const auto* unit = std::ranges::find_if(
          goal.term.monomials, [&](Monomial m) { return is_existential(m.variable) && std::abs(m.coefficient) == 1; });
      if (unit == goal.term.monomials.end()) continue;
      const Var variable = unit->variable;
      const LinearTerm zero = goal.term.scaled(unit->coefficient);
      for (Constraint& other : goals) other.term.add(zero, -other.term.coefficient(variable));
      changed = true;
    }
  }
  smt::Conjunction missing;
  Bounds bounds;
  for (Constraint& goal : goals) {
    if (goal.relation != Relation::at_most && !has_existential(goal)) {
      missing.push_back(std::move(goal));
      continue;
    }
    if (goal.relation == Relation::equal) return std::nullopt;
    if (goal.relation == Relation::distinct) {
      const Constraint below = Constraint::less(goal.term, {});
      smt::Conjunction trial = goals;
      trial.push_back(below);
      goal = Facts(trial).contradictory() ? Constraint::less({}, goal.term) : below;
    }
    if (!insert(bounds, goal.term)) return std::nullopt;
  }
  Bounds removed;
  for (Var variable = cheapest(bounds, is_existential); variable != kNone;
       variable = cheapest(bounds, is_existential)) {
    if (bounds.size() > kMostBounds || !eliminate(bounds, variable, true, removed)) return std::nullopt;
  }
  for (LinearTerm& bound : bounds) missing.push_back({std::move(bound), Relation::at_most});
  std::erase_if(missing, [&](const Constraint& constraint) { return implies(constraint); });
  if (missing.empty()) return missing;
  Facts together = *this;
  together.add_all(missing);
  if (together.contradictory()) return std::nullopt;
  return missing;
}

std::optional<smt::Assignment> Facts::sample(std::span<const Var> wanted, int spread, Random& random) const {
  if (false_) return std::nullopt;
  std::vector<std::pair<Var, Bounds>> stages;
  for (Bounds bounds = bounds_; !bounds.empty();) {
    auto& [variable, removed] = stages.emplace_back(cheapest(bounds, nullptr), Bounds());
    if (bounds.size() > kMostBounds || !eliminate(bounds, variable, false, removed)) return std::nullopt;
  }
  for (int attempt = 0; attempt < kSamplingAttempts; ++attempt) {
    Chooser chooser(spread + attempt * attempt, random);
    if (!std::all_of(stages.rbegin(), stages.rend(),
                     [&](const auto& stage) { return chooser.choose(stage.first, stage.second); }) ||
        std::ranges::any_of(nonzero_, [&](const LinearTerm& term) { return chooser.value(term) == 0; })) {
      continue;
    }
    smt::Assignment result;
    for (const Var variable : wanted) result[variable] = chooser.value(reduced(LinearTerm::of(variable)));
    return result;
  }
  return std::nullopt;
}

}  // namespace cairn::solver
