// The balance of trees whose cells store a balance factor, and no height.
//
// The factor says by how much each of the cell's two subtrees is lower than the cell, and an empty tree has the rank 0.
// So all that the one fact says are equations between ranks, which need no linear programming.
//
// While a change travels up the tree, a factor is out of date, and one child has another rank than the factor says. The
// cell's own rank is then reckoned from the other child, which no variable is at work on.
#pragma once

#include "analysis/shapes/gauges/balance.hpp"

namespace cairn::analysis {

/// Null unless the cell is known to store one of the factors.
const std::array<int64_t, 2>* drops_at(const State& state, const Object& cell, const GaugeChoice& choice);

class FactorGauge : public BalanceGauge {
 public:
  using BalanceGauge::BalanceGauge;

  Gauging of_cell(State& state, uint32_t cell) const override;
  bool unfold(State& state, const Object& whole, const Ports& children) const override;
  std::optional<Term> peek(State& /*state*/, const Object& /*part*/) const override { return std::nullopt; }
  uint8_t facts_at(State& /*state*/, uint32_t /*cell*/) const override { return 0; }

  /// Keeps the differences between ranks, and their lower bounds.
  void loosen(State& state) const override;

 private:
  Marks any_marks(State& state) const override;
  /// The likeliest rank of what the pointer leads to, if there is one. Any would be sound.
  std::optional<Linear> rank_at(const State& state, const Value& pointer, unsigned depth) const;
};

}  // namespace cairn::analysis
