// Sets of integers: an interval, less at most one value within it.
#pragma once

#include <optional>
#include <utility>

#include "program/arithmetic.hpp"

namespace cairn::analysis {

struct Range {
  int64_t low = 0;
  int64_t high = 0;
  std::optional<int64_t> hole;  ///< strictly between the bounds

  static Range of(int64_t value) { return {value, value}; }
  static Range all(unsigned bits) { return {program::lowest(bits), program::highest(bits)}; }

  bool operator==(const Range&) const = default;
  bool single() const { return low == high; }
  bool contains(int64_t value) const { return low <= value && value <= high && hole != value; }
  bool covers(const Range& other) const {
    return low <= other.low && other.high <= high && !(hole && other.contains(*hole));
  }
  /// One less than the number of values from bound to bound.
  uint64_t span() const { return static_cast<uint64_t>(high) - static_cast<uint64_t>(low); }
  /// The member nearest to 0.
  int64_t simplest() const;
};

Range hull(const Range& a, const Range& b);
std::optional<Range> meet(const Range& a, const Range& b);

/// Those values of the operands with which the comparison may have this outcome; nothing if it cannot.
std::optional<std::pair<Range, Range>> assuming(program::Op op, bool outcome, const Range& a, const Range& b);

/// The results of arithmetic, a truncation or an extension, in so far as C defines them.
Range result_of(const program::Instruction& instruction, const Range& a, const Range& b);

}  // namespace cairn::analysis
