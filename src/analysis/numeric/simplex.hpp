// Linear programs over the rationals, in exact arithmetic: the simplex method with bounded variables and Bland's rule,
// in the form of Dutertre and de Moura (CAV 2006). One tableau serves any number of objectives.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "analysis/numeric/linear.hpp"

namespace cairn::analysis {

class Simplex {
 public:
  /// Each constraint says that its expression is at least 0. `bounds_of(symbol)` gives an Interval.
  template <class Bounds>
  Simplex(std::span<const Linear> constraints, const Bounds& bounds_of) {
    for (const Linear& constraint : constraints) {
      for (const Linear::Monomial& monomial : constraint.monomials) {
        if (has(monomial.symbol)) continue;
        symbols_.push_back(monomial.symbol);
        bounds_.push_back(bounds_of(monomial.symbol));
      }
    }
    start(constraints);
  }

  bool has(SymbolId symbol) const { return std::ranges::find(symbols_, symbol) != symbols_.end(); }
  bool is_infeasible() const { return status_ == Status::infeasible; }
  /// Rounded down, of an expression over its symbols. Nothing if the numbers grow too large. It stops at the first
  /// value above `enough`.
  std::optional<Wide> maximum(const Linear& objective, Wide enough);

  /// How many entries of the tableau it has computed since this was last asked.
  uint64_t take_effort() { return std::exchange(effort_, 0); }

 private:
  enum class Status : uint8_t { feasible, infeasible, too_large };

  void start(std::span<const Linear> constraints);
  /// A row says: its last entry, which is positive, times its basic variable is the sum over the columns.
  std::span<int64_t> row(size_t number) {
    return std::span(entries_).subspan(number * (symbols_.size() + 1), symbols_.size() + 1);
  }
  /// The value of the basic variable, times the row's last entry.
  Wide scaled_value(size_t number);
  bool can_move(size_t column, bool up) const {
    return up ? values_[column] < bounds_[nonbasic_[column]].high : values_[column] > bounds_[nonbasic_[column]].low;
  }
  /// The column with the least variable that can move the row's own in this direction, or kNone.
  uint32_t column_for(size_t number, bool up);
  bool reduce(std::span<int64_t> entries);
  void pivot(size_t number, size_t column, Wide value, size_t rows);
  void find_feasible();
  void load(const Linear& objective);

  std::vector<SymbolId> symbols_;
  std::vector<Interval> bounds_;  ///< of the symbols, and then of one variable for each constraint
  std::vector<int64_t> entries_;  ///< The last row is the objective's.
  std::vector<uint32_t> basic_;
  std::vector<uint32_t> nonbasic_;
  std::vector<Wide> values_;  ///< of the nonbasic variables, each at one of its bounds
  Status status_ = Status::feasible;
  uint64_t effort_ = 0;
};

}  // namespace cairn::analysis
