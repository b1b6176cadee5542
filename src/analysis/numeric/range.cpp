#include "analysis/numeric/range.hpp"

#include <algorithm>
#include <bit>

namespace cairn::analysis {

using program::Op;

namespace {

using program::Wide;
using Ranges = std::optional<std::pair<Range, Range>>;

std::optional<Range> without(Range range, int64_t value) {
  if (!range.contains(value)) return range;
  if (range.single()) return std::nullopt;
  if (value == range.low) return meet(range, {value + 1, range.high});
  if (value == range.high) return meet(range, {range.low, value - 1});
  if (!range.hole || value == 0) range.hole = value;
  return range;
}

Ranges both(const std::optional<Range>& a, const std::optional<Range>& b) {
  return a && b ? Ranges({*a, *b}) : std::nullopt;
}

Ranges ordered(bool strict, const Range& a, const Range& b) {
  if (strict ? a.low >= b.high : a.low > b.high) return std::nullopt;
  const int gap = strict ? 1 : 0;
  return both(meet(a, {a.low, b.high - gap}), meet(b, {a.low + gap, b.high}));
}

/// Without sign, the negative numbers come after all others.
Ranges ordered_unsigned(bool strict, const Range& a, const Range& b) {
  if (b.low >= 0 || a.high < 0) {
    const Ranges same_sign = b.low >= 0 ? both(meet(a, {0, INT64_MAX}), b) : both(a, meet(b, {INT64_MIN, -1}));
    return same_sign ? ordered(strict, same_sign->first, same_sign->second) : std::nullopt;
  }
  return both(strict ? without(a, -1) : a, strict || !a.contains(0) ? without(b, 0) : b);
}

Range fitted(Wide low, Wide high, const program::Instruction& instruction) {
  const Range all = Range::all(instruction.bits);
  const bool fits = low >= all.low && high <= all.high;
  if ((!fits && !instruction.is_signed) || low > all.high || high < all.low) return all;
  return {static_cast<int64_t>(std::max<Wide>(low, all.low)), static_cast<int64_t>(std::min<Wide>(high, all.high))};
}

}  // namespace

int64_t Range::simplest() const {
  const int64_t nearest = std::clamp<int64_t>(0, low, high);
  return hole == nearest ? nearest + 1 : nearest;
}

Range hull(const Range& a, const Range& b) {
  Range result{std::min(a.low, b.low), std::max(a.high, b.high)};
  for (const std::optional<int64_t>& value : {a.hole, b.hole, std::optional<int64_t>(0)}) {
    if (value && result.low < *value && *value < result.high && !a.contains(*value) && !b.contains(*value))
      result.hole = value;
  }
  return result;
}

std::optional<Range> meet(const Range& a, const Range& b) {
  std::optional<Range> result = Range{std::max(a.low, b.low), std::min(a.high, b.high)};
  if (result->low > result->high) return std::nullopt;
  for (const std::optional<int64_t>& value : {a.hole, b.hole, a.hole}) {
    if (value && result) result = without(*result, *value);
  }
  return result;
}

Ranges assuming(Op op, bool outcome, const Range& a, const Range& b) {
  if (op == Op::equal || op == Op::unequal) {
    if (outcome == (op == Op::equal)) return both(meet(a, b), meet(a, b));
    return both(b.single() ? without(a, b.low) : a, a.single() ? without(b, a.low) : b);
  }
  const bool strict = op == Op::less || op == Op::less_unsigned;
  const auto order = op == Op::less || op == Op::at_most ? ordered : ordered_unsigned;
  if (outcome) return order(strict, a, b);
  const Ranges swapped = order(!strict, b, a);
  return swapped ? both(swapped->second, swapped->first) : std::nullopt;
}

Range result_of(const program::Instruction& instruction, const Range& a, const Range& b) {
  const unsigned bits = instruction.bits;
  const Range all = Range::all(bits);
  const bool natural = a.low >= 0 && b.low >= 0;
  switch (instruction.op) {
    case Op::truncate: return all.covers(a) ? a : all;
    case Op::zero_extend:
      return a.low >= 0 ? a : Range{a.contains(0) ? 0 : 1, static_cast<int64_t>(program::as_unsigned(-1, bits))};
    case Op::add: return fitted(Wide{a.low} + b.low, Wide{a.high} + b.high, instruction);
    case Op::subtract: return fitted(Wide{a.low} - b.high, Wide{a.high} - b.low, instruction);
    case Op::multiply: {
      const auto [low, high] =
          std::minmax({Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
      return fitted(low, high, instruction);
    }
    case Op::divide:
    case Op::divide_unsigned:
      if (b.low <= 0 || (a.low < 0 && instruction.op == Op::divide_unsigned)) return all;
      return {std::min(a.low / b.low, a.low / b.high), std::max(a.high / b.low, a.high / b.high)};
    case Op::remainder: return b.low > 0 ? Range{a.low < 0 ? 1 - b.high : 0, a.high > 0 ? b.high - 1 : 0} : all;
    case Op::remainder_unsigned: return b.low > 0 ? Range{0, b.high - 1} : all;
    case Op::shift_right:
    case Op::shift_right_unsigned:
      if (!b.single() || b.low < 0 || b.low >= bits) return all;
      if (a.low >= 0 || instruction.op == Op::shift_right) return {a.low >> b.low, a.high >> b.low};
      return b.low == 0 ? a : Range{0, static_cast<int64_t>(program::as_unsigned(-1, bits) >> b.low)};
    case Op::bit_and:
      if (a.low < 0 && b.low < 0) return all;
      return {0, std::min(a.low < 0 ? b.high : a.high, b.low < 0 ? a.high : b.high)};
    case Op::bit_or:
    case Op::bit_xor:
      if (!natural) return all;
      return {instruction.op == Op::bit_or ? std::max(a.low, b.low) : 0,
              static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(a.high | b.high) + 1) - 1)};
    default: return all;
  }
}

}  // namespace cairn::analysis
