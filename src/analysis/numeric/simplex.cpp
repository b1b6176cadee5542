#include "analysis/numeric/simplex.hpp"

#include <numeric>

namespace cairn::analysis {

namespace {

/// With these limits, the products in the test of ratios fit 128 bits.
constexpr int64_t kLargestEntry = int64_t{1} << 20U;
constexpr Wide kLargestValue = Wide{1} << 78U;
/// The upper bound of a constraint's variable, which it never comes to.
constexpr Wide kUnbounded = Wide{1} << 104U;

}  // namespace

void Simplex::start(std::span<const Linear> constraints) {
  const size_t width = symbols_.size();
  entries_.resize((constraints.size() + 1) * (width + 1));
  for (uint32_t column = 0; column < width; ++column) {
    nonbasic_.push_back(column);
    values_.push_back(magnitude(bounds_[column].low) <= magnitude(bounds_[column].high) + 1 ? bounds_[column].low
                                                                                            : bounds_[column].high);
    if (std::max(-bounds_[column].low, bounds_[column].high) > kLargestValue) status_ = Status::too_large;
  }
  for (const Linear& constraint : constraints) {
    const std::span<int64_t> entries = row(basic_.size());
    for (const auto& [symbol, coefficient] : constraint.monomials)
      entries[std::ranges::find(symbols_, symbol) - symbols_.begin()] = coefficient;
    entries.back() = 1;
    if (magnitude(constraint.constant) > kLargestValue || constraint.largest_coefficient() > kLargestEntry)
      status_ = Status::too_large;
    basic_.push_back(count(bounds_));
    bounds_.push_back({-constraint.constant, kUnbounded});
  }
  effort_ += entries_.size();
  find_feasible();
}

Wide Simplex::scaled_value(size_t number) {
  const std::span<int64_t> entries = row(number);
  Wide sum = 0;
  for (size_t column = 0; column < values_.size(); ++column) {
    if (entries[column] != 0) sum += values_[column] * entries[column];
  }
  return sum;
}

uint32_t Simplex::column_for(size_t number, bool up) {
  const std::span<int64_t> entries = row(number);
  uint32_t best = kNone;
  for (uint32_t column = 0; column < count(values_); ++column) {
    if (entries[column] != 0 && can_move(column, up == (entries[column] > 0)) &&
        (best == kNone || nonbasic_[column] < nonbasic_[best]))
      best = column;
  }
  return best;
}

bool Simplex::reduce(std::span<int64_t> entries) {
  int64_t divisor = entries.back();
  for (size_t i = 0; i < entries.size() && divisor > 1; ++i) divisor = std::gcd(divisor, entries[i]);
  bool small = true;
  for (int64_t& entry : entries) {
    if (divisor > 1) entry /= divisor;
    small = small && std::abs(entry) <= kLargestEntry;
  }
  if (!small) status_ = Status::too_large;
  return small;
}

/// The row's variable leaves the basis with this value, and the column's enters it.
void Simplex::pivot(size_t number, size_t column, Wide value, size_t rows) {
  const std::span<int64_t> own = row(number);
  const int64_t entry = own[column];
  const int64_t sign = entry > 0 ? 1 : -1;
  const int64_t denominator = own.back();
  for (int64_t& other : own) other *= -sign;
  own[column] = sign * denominator;
  own.back() = sign * entry;
  for (size_t other = 0; other < rows; ++other) {
    const std::span<int64_t> entries = row(other);
    const int64_t factor = entries[column];
    if (other == number || factor == 0) continue;
    entries[column] = 0;
    for (size_t i = 0; i + 1 < entries.size(); ++i) entries[i] = entries[i] * own.back() + factor * own[i];
    entries.back() *= own.back();
    effort_ += entries.size();
    if (!reduce(entries)) return;
  }
  std::swap(basic_[number], nonbasic_[column]);
  values_[column] = value;
}

void Simplex::find_feasible() {
  while (status_ == Status::feasible) {
    uint32_t broken = kNone;
    bool too_low = false;
    for (uint32_t number = 0; number < count(basic_); ++number) {
      if (broken != kNone && basic_[number] > basic_[broken]) continue;
      const Wide value = scaled_value(number);
      const Interval& bounds = bounds_[basic_[number]];
      if (value >= bounds.low * row(number).back() && value <= bounds.high * row(number).back()) continue;
      broken = number;
      too_low = value < bounds.low * row(number).back();
    }
    effort_ += entries_.size();
    if (broken == kNone) return;
    const uint32_t column = column_for(broken, too_low);
    if (column == kNone) {
      status_ = Status::infeasible;
    } else {
      pivot(broken, column, too_low ? bounds_[basic_[broken]].low : bounds_[basic_[broken]].high, basic_.size());
    }
  }
}

void Simplex::load(const Linear& objective) {
  const std::span<int64_t> goal = row(basic_.size());
  std::ranges::fill(goal, 0);
  goal.back() = 1;
  for (const auto& [symbol, coefficient] : objective.monomials) {
    const auto variable = static_cast<uint32_t>(std::ranges::find(symbols_, symbol) - symbols_.begin());
    if (const auto column = std::ranges::find(nonbasic_, variable); column != nonbasic_.end()) {
      goal[column - nonbasic_.begin()] += coefficient * goal.back();
    } else {
      const std::span<int64_t> entries = row(std::ranges::find(basic_, variable) - basic_.begin());
      for (size_t i = 0; i + 1 < goal.size(); ++i)
        goal[i] = goal[i] * entries.back() + coefficient * goal.back() * entries[i];
      goal.back() *= entries.back();
    }
    if (!reduce(goal)) return;
  }
}

std::optional<Wide> Simplex::maximum(const Linear& objective, Wide enough) {
  if (status_ != Status::feasible || objective.largest_coefficient() > kLargestEntry) return std::nullopt;
  const size_t goal = basic_.size();
  load(objective);
  if (status_ != Status::feasible) {
    status_ = Status::feasible;  // Only the objective's row has suffered.
    return std::nullopt;
  }
  for (uint32_t column = 0; status_ == Status::feasible && (column = column_for(goal, true)) != kNone;) {
    if (enough < kLargestValue && floor_quotient(scaled_value(goal), row(goal).back()) + objective.constant > enough)
      break;
    const bool up = row(goal)[column] > 0;
    const Interval& own = bounds_[nonbasic_[column]];
    // How far the column's variable can move, as a fraction, and which row stops it.
    Wide distance = own.high - own.low;
    int64_t divisor = 1;
    uint32_t tightest = kNone;
    for (uint32_t number = 0; number < goal; ++number) {
      const int64_t entry = row(number)[column];
      const Interval& bounds = bounds_[basic_[number]];
      const bool rises = up == (entry > 0);
      if (entry == 0 || (rises && bounds.high == kUnbounded)) continue;
      const Wide slack = magnitude((rises ? bounds.high : bounds.low) * row(number).back() - scaled_value(number));
      const Wide order = slack * divisor - distance * std::abs(entry);
      if (order > 0 || (order == 0 && (tightest == kNone || basic_[number] > basic_[tightest]))) continue;
      distance = slack;
      divisor = std::abs(entry);
      tightest = number;
    }
    effort_ += entries_.size();
    if (tightest == kNone) {
      values_[column] = up ? own.high : own.low;
    } else {
      const Interval& bounds = bounds_[basic_[tightest]];
      pivot(tightest, column, up == (row(tightest)[column] > 0) ? bounds.high : bounds.low, goal + 1);
    }
  }
  if (status_ != Status::feasible) return std::nullopt;
  return floor_quotient(scaled_value(goal), row(goal).back()) + objective.constant;
}

}  // namespace cairn::analysis
