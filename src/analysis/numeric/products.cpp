// Numbers::product(). A product of two unknown integers is a symbol of its own. Linear facts tie it to its factors
// (McCormick, 1976), and to the products that have a factor in common with it: if `rows - i` is at least 1, then
// `rows * columns - i * columns` is at least `columns`.
#include <numeric>

#include "analysis/numeric/numbers.hpp"

namespace cairn::analysis {

namespace {

/// Larger bounds make no relations.
constexpr int64_t kLargestSlope = 1 << 12;

/// A linear program that gives up leaves a bound below what is known to hold.
Interval natural_bounds(const Numbers& numbers, const Linear& factor) {
  const Interval found = numbers.bounds(factor);
  return {std::max<Wide>(found.low, 0), std::max<Wide>(found.high, 0)};
}

/// Takes the common divisor of all its numbers out of the expression.
int64_t extract_divisor(Linear& expression) {
  const int64_t divisor = std::gcd(expression.content(), residue(expression.constant, expression.content()));
  expression.divide(divisor);
  return divisor;
}

}  // namespace

std::optional<Linear> Numbers::known_product(const Linear& a, const Linear& b) const {
  for (const auto& [factor, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (factor->is_constant() && magnitude(factor->constant) <= kLargestSlope)
      return *other * static_cast<int64_t>(factor->constant);
    for (const Operation& known : operations_) {
      if (known.is_product() && linear(known.a) == *factor && linear(known.b) == *other) return linear(known.result);
    }
  }
  return std::nullopt;
}

void Numbers::bound_product(const Linear& a, const Linear& b, std::vector<Linear>& below,
                            std::vector<Linear>& above) const {
  const Interval x = natural_bounds(*this, a);
  const Interval y = natural_bounds(*this, b);
  const auto slope = [](Wide least) { return static_cast<int64_t>(std::min<Wide>(least, kLargestSlope)); };
  below.push_back(a * slope(y.low) + b * slope(x.low) - Wide{slope(x.low)} * slope(y.low));
  if (x.high <= kLargestSlope) above.push_back(b * slope(x.high));
  if (y.high <= kLargestSlope) above.push_back(a * slope(y.high));
  for (const Operation& known : operations_) {
    if (!known.is_product()) continue;
    for (const auto& [shared, own] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      const bool is_first = linear(known.a) == *shared;
      if (!is_first && linear(known.b) != *shared) continue;
      const Interval excess = bounds(linear(is_first ? known.b : known.a) - *own);
      if (excess.low >= -kLargestSlope) above.push_back(linear(known.result) - *shared * slope(excess.low));
      if (excess.high <= kLargestSlope) below.push_back(linear(known.result) + *shared * slope(-excess.high));
    }
  }
}

std::optional<Linear> Numbers::product(Linear a, Linear b, Wide most) {
  a = expanded(a);
  b = expanded(b);
  if (a.is_constant() || b.is_constant()) return known_product(a, b);
  if (is_contradictory() || !holds(a) || !holds(b) ||
      std::max(a.largest_coefficient(), b.largest_coefficient()) > kLargestSlope)
    return std::nullopt;
  const int64_t scale = extract_divisor(a) * extract_divisor(b);
  const Interval x = natural_bounds(*this, a);
  const Interval y = natural_bounds(*this, b);
  if (std::max(x.high, y.high) > INT64_MAX) return std::nullopt;
  std::vector<Linear> below;
  std::vector<Linear> above;
  bound_product(a, b, below, above);
  most = std::min(most / scale, x.high * y.high);
  for (const Linear& bound : above) most = std::min(most, maximum(bound));
  if (most > INT64_MAX / scale || most < x.low * y.low) return std::nullopt;
  std::optional<Linear> result = known_product(a, b);
  if (!result) {
    const Term symbol = fresh({static_cast<int64_t>(x.low * y.low), static_cast<int64_t>(most)});
    remember(program::Op::multiply, 0, term(a), term(b), symbol);
    result = linear(symbol);
  }
  // Widening may have loosened the bounds of one that was known.
  below.emplace_back(x.low * y.low);
  above.emplace_back(most);
  for (const Linear& bound : below) assume(*result - bound);
  for (const Linear& bound : above) assume(bound - *result);
  return expanded(*result) * scale;
}

}  // namespace cairn::analysis
