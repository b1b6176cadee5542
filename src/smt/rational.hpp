// Small exact fractions, for folding constants. What does not fit is left to the prover.
#pragma once

#include <cstdint>
#include <numeric>
#include <optional>

namespace cairn::smt {

struct Rational {
  int64_t numerator = 0;
  int64_t denominator = 1;  ///< positive, with no factor in common with the numerator

  /// Both parts stay below this, so that no intermediate product overflows.
  static constexpr int64_t kBound = int64_t{1} << 31U;

  static std::optional<Rational> of(int64_t numerator, int64_t denominator) {
    const int64_t common = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    const Rational reduced{numerator / common, denominator / common};
    if (reduced.numerator <= -kBound || reduced.numerator >= kBound || reduced.denominator >= kBound) return {};
    return reduced;
  }

  std::optional<Rational> plus(Rational other) const {
    return of(numerator * other.denominator + other.numerator * denominator, denominator * other.denominator);
  }
  std::optional<Rational> times(Rational other) const {
    return of(numerator * other.numerator, denominator * other.denominator);
  }
  Rational operator-() const { return {-numerator, denominator}; }
  bool operator==(const Rational&) const = default;
  bool operator<(Rational other) const { return numerator * other.denominator < other.numerator * denominator; }
};

}  // namespace cairn::smt
