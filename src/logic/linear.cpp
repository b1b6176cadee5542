#include "logic/linear.hpp"

#include <algorithm>

#include "support/budget.hpp"

namespace cairn {

namespace {

/// The least 64-bit number is refused too, so that every number can be negated. `value` is a reference because the
/// other argument writes it, and either may be evaluated first.
int64_t in_range(bool overflow, const int64_t& value) {
  if (overflow || value == INT64_MIN) throw GiveUp("an integer does not fit in 64 bits");
  return value;
}

}  // namespace

int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  return in_range(__builtin_add_overflow(a, b, &sum), sum);
}

int64_t checked_multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  return in_range(__builtin_mul_overflow(a, b, &product), product);
}

LinearTerm& LinearTerm::add(Var variable, int64_t coefficient) {
  auto* place = std::ranges::lower_bound(monomials, variable, {}, &Monomial::variable);
  if (place == monomials.end() || place->variable != variable) place = monomials.insert(place, {variable, 0});
  place->coefficient = checked_add(place->coefficient, coefficient);
  if (place->coefficient == 0) monomials.erase(place);
  return *this;
}

LinearTerm& LinearTerm::add(const LinearTerm& other, int64_t factor) {
  for (const Monomial& monomial : other.monomials)
    add(monomial.variable, checked_multiply(monomial.coefficient, factor));
  constant = checked_add(constant, checked_multiply(other.constant, factor));
  return *this;
}

int64_t LinearTerm::coefficient(Var variable) const {
  const auto* place = std::ranges::find(monomials, variable, &Monomial::variable);
  return place == monomials.end() ? 0 : place->coefficient;
}

Constraint Constraint::equal(LinearTerm left, const LinearTerm& right) {
  return {left.add(right, -1), Relation::equal};
}

Constraint Constraint::distinct(LinearTerm left, const LinearTerm& right) {
  return {left.add(right, -1), Relation::distinct};
}

Constraint Constraint::at_most(LinearTerm left, const LinearTerm& right) {
  return {left.add(right, -1), Relation::at_most};
}

Constraint Constraint::less(LinearTerm left, const LinearTerm& right) {
  return at_most(left.add(LinearTerm::number(1)), right);
}

Constraint Constraint::negated() const {
  if (relation == Relation::at_most) return less({}, term);
  return {term, relation == Relation::equal ? Relation::distinct : Relation::equal};
}

bool Constraint::holds_at(int64_t value) const {
  if (relation == Relation::at_most) return value <= 0;
  return (value == 0) == (relation == Relation::equal);
}

}  // namespace cairn
