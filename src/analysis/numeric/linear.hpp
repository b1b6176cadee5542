// Linear expressions over symbols, which stand for unknown integers.
#pragma once

#include <absl/container/inlined_vector.h>

#include "program/arithmetic.hpp"
#include "support/ids.hpp"

namespace cairn::analysis {

using program::Wide;
using SymbolId = Id<struct SymbolIdTag>;

/// `scale * symbol + constant`, or the constant alone: the form in which states hold their integers.
struct Term {
  int64_t constant = 0;
  int32_t scale = 0;
  SymbolId symbol;

  bool is_constant() const { return !symbol.valid(); }
  bool operator==(const Term&) const = default;
};

/// Arithmetic gives up (GiveUp) if a coefficient grows beyond all use.
class Linear {
 public:
  struct Monomial {
    SymbolId symbol;
    int64_t coefficient;

    bool operator==(const Monomial&) const = default;
  };

  Linear(Wide number = 0) : constant(number) {}  // NOLINT(google-explicit-constructor): numbers are expressions
  static Linear of(SymbolId symbol, int64_t coefficient = 1);

  bool operator==(const Linear&) const = default;
  bool is_constant() const { return monomials.empty(); }
  int64_t coefficient(SymbolId symbol) const;
  /// The greatest common divisor of the coefficients; 0 for a constant.
  int64_t content() const;
  int64_t largest_coefficient() const;

  Linear& add(const Linear& other, int64_t factor);
  void substitute(SymbolId symbol, const Linear& value);
  /// The divisor divides each coefficient. The constant is rounded down.
  void divide(int64_t divisor);

  friend Linear operator+(Linear a, const Linear& b) { return std::move(a.add(b, 1)); }
  friend Linear operator-(Linear a, const Linear& b) { return std::move(a.add(b, -1)); }
  friend Linear operator*(const Linear& a, int64_t factor) { return std::move(Linear().add(a, factor)); }
  Linear operator-() const { return *this * -1; }

  absl::InlinedVector<Monomial, 3> monomials;  ///< in the order of their symbols
  Wide constant;
};

/// Both bounds belong to it.
struct Interval {
  Wide low = 0;
  Wide high = 0;

  bool operator==(const Interval&) const = default;
};

inline Wide magnitude(Wide number) { return number < 0 ? -number : number; }

inline Wide floor_quotient(Wide a, Wide b) {
  if (b == 1) return a;
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// From 0 to below the modulus.
inline int64_t residue(Wide a, int64_t modulus) {
  return static_cast<int64_t>(a - floor_quotient(a, modulus) * modulus);
}

}  // namespace cairn::analysis
