// Linear integer terms and constraints.
#pragma once

#include <absl/container/inlined_vector.h>

#include <compare>
#include <cstdint>

namespace cairn {

/// A variable of one formula, by its position in Formula::variables.
using Var = uint32_t;
using Vars = absl::InlinedVector<Var, 6>;

/// Integers are mathematical ones. These give up (GiveUp) rather than wrap around at 64 bits.
int64_t checked_add(int64_t a, int64_t b);
int64_t checked_multiply(int64_t a, int64_t b);

struct Monomial {
  Var variable;
  int64_t coefficient;
  auto operator<=>(const Monomial&) const = default;
};

/// A sum of monomials, ordered by variable and none of them zero, plus a constant.
struct LinearTerm {
  absl::InlinedVector<Monomial, 3> monomials;
  int64_t constant = 0;

  static LinearTerm of(Var variable) { return {{{variable, 1}}, 0}; }
  static LinearTerm number(int64_t value) { return {{}, value}; }

  /// Adds `factor` times `other`.
  LinearTerm& add(const LinearTerm& other, int64_t factor = 1);
  LinearTerm& add(Var variable, int64_t coefficient);
  LinearTerm scaled(int64_t factor) const { return LinearTerm().add(*this, factor); }
  int64_t coefficient(Var variable) const;
  bool is_constant() const { return monomials.empty(); }
  bool is_variable() const { return constant == 0 && monomials.size() == 1 && monomials[0].coefficient == 1; }

  template <class Renaming>
  LinearTerm renamed(const Renaming& rename) const {
    LinearTerm result = number(constant);
    for (const Monomial& monomial : monomials) result.add(rename(monomial.variable), monomial.coefficient);
    return result;
  }

  bool operator==(const LinearTerm&) const = default;
};

enum class Relation : uint8_t { equal, distinct, at_most };

/// `term = 0`, `term != 0` or `term <= 0`.
struct Constraint {
  LinearTerm term;
  Relation relation = Relation::equal;

  static Constraint equal(LinearTerm left, const LinearTerm& right);
  static Constraint distinct(LinearTerm left, const LinearTerm& right);
  static Constraint at_most(LinearTerm left, const LinearTerm& right);
  static Constraint less(LinearTerm left, const LinearTerm& right);

  Constraint negated() const;
  /// Whether the constraint holds when its term has this value.
  bool holds_at(int64_t value) const;

  bool operator==(const Constraint&) const = default;
};

}  // namespace cairn
