#include "analysis/numeric/linear.hpp"

#include <algorithm>
#include <numeric>

#include "support/budget.hpp"

namespace cairn::analysis {

namespace {

/// With these limits, no sum of products of a coefficient and a bound passes 128 bits.
constexpr Wide kLargestCoefficient = Wide{1} << 44U;
constexpr Wide kLargestConstant = Wide{1} << 120U;

[[noreturn]] void give_up() { throw GiveUp("the relations between integers grow too large"); }

}  // namespace

Linear Linear::of(SymbolId symbol, int64_t coefficient) {
  Linear result;
  result.monomials.push_back({symbol, coefficient});
  return result;
}

int64_t Linear::coefficient(SymbolId symbol) const {
  const auto* found = std::ranges::find(monomials, symbol, &Monomial::symbol);
  return found != monomials.end() ? found->coefficient : 0;
}

int64_t Linear::content() const {
  int64_t divisor = 0;
  for (const Monomial& monomial : monomials) divisor = divisor == 1 ? 1 : std::gcd(divisor, monomial.coefficient);
  return divisor;
}

int64_t Linear::largest_coefficient() const {
  int64_t largest = 0;
  for (const Monomial& monomial : monomials) largest = std::max(largest, std::abs(monomial.coefficient));
  return largest;
}

Linear& Linear::add(const Linear& other, int64_t factor) {
  Wide product = factor == 1 ? other.constant : -other.constant;
  if (factor != 1 && factor != -1 &&
      (__builtin_mul_overflow(other.constant, factor, &product) || magnitude(product) > kLargestConstant))
    give_up();
  constant += product;
  auto* own = monomials.begin();
  for (const Monomial& monomial : other.monomials) {
    while (own != monomials.end() && own->symbol < monomial.symbol) ++own;
    const bool present = own != monomials.end() && own->symbol == monomial.symbol;
    const Wide sum = Wide{monomial.coefficient} * factor + (present ? own->coefficient : 0);
    if (magnitude(sum) > kLargestCoefficient) give_up();
    if (sum == 0) {
      if (present) own = monomials.erase(own);
    } else if (present) {
      own->coefficient = static_cast<int64_t>(sum);
    } else {
      own = monomials.insert(own, {monomial.symbol, static_cast<int64_t>(sum)});
    }
  }
  return *this;
}

void Linear::substitute(SymbolId symbol, const Linear& value) {
  const auto* found = std::ranges::find(monomials, symbol, &Monomial::symbol);
  if (found == monomials.end()) return;
  const int64_t factor = found->coefficient;
  monomials.erase(found);
  add(value, factor);
}

void Linear::divide(int64_t divisor) {
  if (divisor == 1) return;
  for (Monomial& monomial : monomials) monomial.coefficient /= divisor;
  constant = floor_quotient(constant, divisor);
}

}  // namespace cairn::analysis
