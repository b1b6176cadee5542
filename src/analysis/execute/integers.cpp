#include "analysis/execute/integers.hpp"

#include <bit>

#include "analysis/execute/scaled_reals.hpp"
#include "program/routines.hpp"

namespace cairn::analysis {

using program::highest;
using program::Instruction;
using program::lowest;
using program::Op;

namespace {

/// Larger factors and divisors make no relations.
constexpr int64_t kLargestMultiplier = 1 << 12;
constexpr int64_t kMostMaskedGroups = 4;
constexpr const char* kOverflow = "signed arithmetic may overflow";

/// Until the next checkpoint, the name of a result that may be anything. A hash function makes many of these in a row,
/// and a case for each time that one wraps would double the paths.
constexpr VariableName kHashed = kNone - 1;

bool is_hash(const Numbers& numbers, const Linear& value) {
  return value.monomials.size() == 1 && numbers.provenance(value.monomials[0].symbol).variable == kHashed;
}

bool is_remainder(Op op) { return op == Op::remainder || op == Op::remainder_unsigned; }

}  // namespace

void Integers::exclude(const Instruction& instruction, bool happens, const char* doubt) {
  if (happens && is_assumed(instruction)) throw Impossible();
  if (happens) cases_.raise(Alarm::Kind::doubt, doubt);
}

bool Integers::is_wild(const Linear& value, unsigned bits) const {
  const Interval rough = numbers_.rough_bounds(value);
  return rough.low <= lowest(bits) / 2 && rough.high >= highest(bits) / 2 && !numbers_.is_related(value);
}

std::optional<Term> Integers::fitted(const Instruction& instruction, const Linear& exact, bool is_worth_cases) {
  const unsigned bits = instruction.bits;
  if (exact.is_constant() && !instruction.is_signed)
    return Term{program::wrapped(static_cast<uint64_t>(exact.constant), bits)};
  const Linear above = exact - highest(bits) - 1;
  const Linear below = Wide{lowest(bits)} - 1 - exact;
  if (numbers_.holds(-above - 1) && numbers_.holds(-below - 1)) return numbers_.term(exact);
  if (instruction.is_signed && is_assumed(instruction)) {
    if (!is_worth_cases) return std::nullopt;
    cases_.assume(-above - 1);
    cases_.assume(-below - 1);
    return numbers_.term(exact);
  }
  const bool checks = instruction.is_signed && semantics_.checks_overflow;
  if (!is_worth_cases && !checks) return std::nullopt;
  const Wide modulus = bits == 1 ? 2 : Wide{1} << bits;
  for (const bool up : {true, false}) {
    if (cases_.decide(-(up ? above : below) - 1)) continue;
    if (checks) cases_.raise(Alarm::Kind::doubt, kOverflow);
    if (instruction.is_signed && gives_anything()) return numbers_.fresh(Range::all(bits));
    if (numbers_.holds(modulus - 1 - (up ? above : below)))
      return numbers_.term(up ? exact - modulus : exact + modulus);
    return exact.is_constant() ? Term{program::wrapped(static_cast<uint64_t>(exact.constant), bits)}
                               : numbers_.fresh(Range::all(bits), {.variable = kHashed});
  }
  return numbers_.term(exact);
}

Term Integers::ranged(const Instruction& instruction, const Term& a, const Term& b) {
  const Instruction wrapping{instruction.op, instruction.bits, instruction.is_signed && is_assumed(instruction)};
  const Range range = result_of(wrapping, numbers_.range(a), numbers_.range(b));
  if (const std::optional<Term> known = numbers_.recall(instruction.op, instruction.bits, a, b)) {
    // Widening may have loosened its bounds.
    if (!numbers_.assume_within(numbers_.linear(*known), range)) throw Impossible();
    return *known;
  }
  const Term result = numbers_.fresh(range, {.variable = range == Range::all(instruction.bits) ? kHashed : kNone});
  numbers_.remember(instruction.op, instruction.bits, a, b, result);
  return result;
}

Term Integers::calculate(const Instruction& instruction, const Term& a, const Term& b) {
  const Op op = instruction.op;
  const unsigned bits = instruction.bits;
  if (a.is_constant() && b.is_constant()) {
    const std::optional<int64_t> result = program::calculate(op, bits, a.constant, b.constant);
    exclude(instruction, !result,
            "the arithmetic may divide by 0, have a quotient that does not fit, or shift too far");
    if (is_assumed(instruction) || semantics_.checks_overflow)
      exclude(instruction, instruction.is_signed && program::overflows(op, bits, a.constant, b.constant), kOverflow);
    if (instruction.is_signed && gives_anything() && program::overflows(op, bits, a.constant, b.constant))
      return numbers_.fresh(Range::all(bits));
    return {result.value_or(0)};
  }
  std::optional<Term> result;
  if (op == Op::add || op == Op::subtract) {
    const Linear first = numbers_.linear(a);
    const Linear second = numbers_.linear(b);
    const bool is_step =
        (a.is_constant() || b.is_constant()) && !is_hash(numbers_, first) && !is_hash(numbers_, second);
    result = fitted(instruction, op == Op::add ? first + second : first - second,
                    is_step || (instruction.is_signed && is_assumed(instruction)) ||
                        !(is_wild(first, bits) || is_wild(second, bits)));
  } else if (op == Op::multiply) {
    result = a.is_constant() ? multiply(instruction, b, a) : multiply(instruction, a, b);
  } else if (is_division(op)) {
    result = divide(instruction, a, b);
  } else if (is_shift(op)) {
    result = shift(instruction, a, b);
  } else {
    result = combine_bits(instruction, a, b);
  }
  return result ? *result : ranged(instruction, a, b);
}

std::optional<Term> Integers::multiply(const Instruction& instruction, const Term& a, const Term& b) {
  const Linear first = numbers_.linear(a);
  if (b.is_constant() && magnitude(b.constant) <= kLargestMultiplier &&
      first.largest_coefficient() <= kLargestMultiplier) {
    // A product of the width of an address may be a size, which is checked afterwards. Others are mostly hashes.
    const bool may_be_size =
        instruction.bits == cases_.setting.subject.program.pointer_bits || magnitude(b.constant) <= 4;
    return fitted(
        instruction, first * b.constant,
        may_be_size && (!is_wild(first, instruction.bits) || std::has_single_bit(static_cast<uint64_t>(b.constant))));
  }
  cases_.prepare();
  if (const std::optional<Linear> product =
          b.is_constant() ? std::nullopt : numbers_.product(first, numbers_.linear(b)))
    return fitted(instruction, *product, instruction.is_signed && is_assumed(instruction));
  const Range x = numbers_.range(a);
  const Range y = numbers_.range(b);
  bool fits = true;
  for (const int64_t one : {x.low, x.high}) {
    for (const int64_t other : {y.low, y.high})
      fits = fits && !program::overflows(Op::multiply, instruction.bits, one, other);
  }
  if (!fits && instruction.is_signed && semantics_.checks_overflow) cases_.raise(Alarm::Kind::doubt, kOverflow);
  return std::nullopt;
}

/// Rounded down.
Linear Integers::quotient(const Linear& a, int64_t divisor) {
  if (a.content() % divisor == 0) {
    Linear exact = a;
    exact.divide(divisor);
    return exact;
  }
  const Term dividend = numbers_.term(a);
  std::optional<Term> result = numbers_.recall(Op::divide, 0, dividend, {divisor});
  if (!result) {
    const Range range = numbers_.range(dividend);
    result = numbers_.fresh({static_cast<int64_t>(floor_quotient(range.low, divisor)),
                             static_cast<int64_t>(floor_quotient(range.high, divisor))});
    numbers_.remember(Op::divide, 0, dividend, {divisor}, *result);
  }
  const Linear rest = a - numbers_.linear(*result) * divisor;
  cases_.assume(rest);
  cases_.assume(divisor - 1 - rest);
  return numbers_.linear(*result);
}

std::optional<Term> Integers::divide(const Instruction& instruction, const Term& a, const Term& b) {
  const Op op = instruction.op;
  const bool has_sign = op == Op::divide || op == Op::remainder;
  const Linear first = numbers_.linear(a);
  const Linear second = numbers_.linear(b);
  exclude(instruction, cases_.decide_zero(second), "a divisor may be 0");
  if (has_sign && numbers_.may_be_zero(second + 1) && numbers_.may_be_zero(first - lowest(instruction.bits)))
    exclude(instruction, cases_.decide_zero(second + 1) && cases_.decide_zero(first - lowest(instruction.bits)),
            "a quotient may not fit its type");
  if (!b.is_constant() || b.constant > kLargestMultiplier) return divide_by_symbol(instruction, a, b);
  if (b.constant == 1) return is_remainder(op) ? Term() : a;
  if (b.constant < 0 || (is_wild(first, instruction.bits) && first.content() % b.constant != 0)) return std::nullopt;
  const bool is_natural = cases_.decide(first);
  if (!is_natural && !has_sign) return std::nullopt;
  const Linear whole = is_natural ? quotient(first, b.constant) : quotient(first + (b.constant - 1), b.constant);
  return numbers_.term(is_remainder(op) ? first - whole * b.constant : whole);
}

std::optional<Term> Integers::divide_by_symbol(const Instruction& instruction, const Term& a, const Term& b) {
  const Op op = instruction.op;
  const Linear first = numbers_.linear(a);
  const Linear second = numbers_.linear(b);
  if (!cases_.decide(second)) return std::nullopt;
  const bool is_natural = numbers_.holds(first);
  if (is_natural && numbers_.holds(second - first - 1)) return is_remainder(op) ? a : Term();
  if (is_natural && is_remainder(op) && numbers_.holds(second * 2 - first - 1))
    return cases_.decide(second - first - 1) ? a : numbers_.term(first - second);
  const bool is_whole = is_natural && !is_remainder(op) && !is_wild(first, instruction.bits);
  if (is_whole && cases_.decide(second - first - 1)) return Term();
  const Term result = ranged(instruction, a, b);
  if (is_whole) cases_.assume(numbers_.linear(result) - 1);
  if (is_natural && !is_wild(first, instruction.bits)) cases_.assume(first - numbers_.linear(result));
  // A test such as `n <= LIMIT / size` is there to bound a product.
  if (const std::optional<Linear> product =
          is_whole && !b.is_constant() ? numbers_.product(numbers_.linear(result), second, numbers_.maximum(first))
                                       : std::nullopt) {
    cases_.assume(first - *product);
    cases_.assume(*product + second - 1 - first);
  }
  if (is_remainder(op)) cases_.assume(second - 1 - numbers_.linear(result));
  if (op == Op::remainder && !is_natural) cases_.assume(second - 1 + numbers_.linear(result));
  return result;
}

std::optional<Term> Integers::shift(const Instruction& instruction, const Term& a, const Term& b) {
  const Linear first = numbers_.linear(a);
  const Linear distance = numbers_.linear(b);
  exclude(instruction, !cases_.decide(distance) || !cases_.decide(instruction.bits - 1 - distance),
          "a shift may go beyond the width of its type");
  if (b.is_constant() && std::cmp_less(b.constant, std::bit_width(static_cast<uint64_t>(kLargestMultiplier)))) {
    const int64_t factor = int64_t{1} << b.constant;
    if (instruction.op == Op::shift_left) return multiply(instruction, a, {factor});
    if (is_wild(first, instruction.bits) || (instruction.op == Op::shift_right_unsigned && !cases_.decide(first)))
      return std::nullopt;
    return numbers_.term(quotient(first, factor));
  }
  const Range x = numbers_.range(a);
  const Range y = numbers_.range(b);
  if (instruction.op != Op::shift_left)
    return x.low >= 0 ? std::optional(numbers_.fresh({x.low >> y.high, x.high >> y.low})) : std::nullopt;
  if (x.low >= 0 && !program::overflows(Op::shift_left, instruction.bits, x.high, y.high))
    return numbers_.fresh({x.low << y.low, x.high << y.high});
  if (instruction.is_signed && semantics_.checks_overflow) cases_.raise(Alarm::Kind::doubt, kOverflow);
  return numbers_.fresh(Range::all(instruction.bits));
}

// The lowest bits of a value are fixed by its step, as in `256 * s + 8`. Above those lies a stretch of bits that are
// all set in the mask, or all clear. Values that agree in the still higher bits are one group, on which the result is
// linear.
std::optional<Term> Integers::apply_mask(const Instruction& instruction, const Term& a, int64_t mask) {
  const Linear value = numbers_.linear(a);
  if (value.is_constant())
    return Term{program::calculate(instruction.op, instruction.bits, numbers_.term(value).constant, mask).value()};
  const int fixed = std::countr_zero(static_cast<uint64_t>(value.content()));
  if (fixed >= instruction.bits) return std::nullopt;
  const bool is_set = (mask >> fixed & 1) != 0;
  const int alike = std::countr_zero(static_cast<uint64_t>(is_set ? ~(mask >> fixed) : mask >> fixed));
  const Wide low_bits = residue(value.constant, int64_t{1} << fixed);
  Wide start = low_bits;
  if (fixed + alike < instruction.bits) {
    const Wide width = Wide{1} << (fixed + alike);
    const Range range = numbers_.range(a);
    Wide group = floor_quotient(range.low, width);
    const Wide last = floor_quotient(range.high, width);
    // Cases for the bits of a hash or of any character would only multiply the paths.
    const bool is_character = range.span() >= UINT8_MAX - 1 && range.span() <= UINT8_MAX;
    if (last > group && (last - group >= kMostMaskedGroups || is_character || is_wild(value, instruction.bits)))
      return std::nullopt;
    while (group < last && cases_.decide(value - (group + 1) * width)) ++group;
    start += group * width;
  }
  const Wide first = program::calculate(instruction.op, instruction.bits, static_cast<int64_t>(start), mask).value();
  const int64_t slope = is_set == (instruction.op == Op::bit_and) ? 1 : instruction.op == Op::bit_xor ? -1 : 0;
  return numbers_.term((value - start) * slope + first);
}

std::optional<Term> Integers::combine_bits(const Instruction& instruction, Term a, Term b) {
  const Op op = instruction.op;
  if (a.is_constant()) std::swap(a, b);
  const Linear first = numbers_.linear(a);
  const Linear second = numbers_.linear(b);
  if (first == second) return op == Op::bit_xor ? Term() : a;
  if (b.is_constant()) {
    const int64_t mask = b.constant;
    const int64_t ones = program::wrapped(UINT64_MAX, instruction.bits);
    if (mask == 0 || mask == ones)
      return op == Op::bit_xor && mask != 0 ? numbers_.term(ones - first) : (op == Op::bit_and) == (mask == 0) ? b : a;
    if (const std::optional<Term> exact = apply_mask(instruction, a, mask)) return exact;

    const bool is_high_mask =
        mask < 0 && mask >= -kLargestMultiplier && std::has_single_bit(static_cast<uint64_t>(-mask));
    if (op == Op::bit_and && is_high_mask && !is_wild(first, instruction.bits))
      return numbers_.term(quotient(first, -mask) * -mask);
    if (op == Op::bit_and && mask == 1 && numbers_.is_related(first))
      return numbers_.term(first - quotient(first, 2) * 2);
  }
  if (op != Op::bit_and) return std::nullopt;
  const Term result = ranged(instruction, a, b);
  for (const Linear& operand : {first, second}) {
    if (!b.is_constant() && numbers_.holds(operand)) cases_.assume(operand - numbers_.linear(result));
  }
  return result;
}

Term Integers::convert(const Instruction& instruction, const Term& a) {
  if (a.is_constant()) return {converted(instruction, a.constant)};
  const unsigned bits = instruction.bits;
  const Linear value = numbers_.linear(a);
  const Wide modulus = Wide{1} << bits;
  const bool truncates = instruction.op == Op::truncate;
  const Interval bounds = numbers_.bounds(value);
  if (truncates ? bounds.low >= lowest(bits) && bounds.high <= highest(bits) : bounds.low >= 0) return a;
  const bool is_near = bounds.low >= lowest(bits) && bounds.high < modulus;
  // A character that is tied to nothing would double the paths for no gain.
  const bool is_character = bits <= 8 && value.monomials.size() == 1 && !numbers_.is_related(value) &&
                            (truncates ? bounds.low <= 1 && bounds.high >= modulus - 1 : is_wild(value, bits));
  if (is_near && !is_character && bits > 1) {
    if (truncates) return cases_.decide(highest(bits) - value) ? a : numbers_.term(value - modulus);
    return cases_.decide(value) ? a : numbers_.term(value + modulus);
  }
  if (truncates && bits > 16 && !is_near && !is_wild(value, 64) && cases_.decide(value - lowest(bits)) &&
      cases_.decide(modulus - 1 - value))
    return cases_.decide(highest(bits) - value) ? a : numbers_.term(value - modulus);
  const Term result = ranged(instruction, a, {});
  if (is_near && bits > 1 && !numbers_.may_be_zero(value)) numbers_.assume_nonzero(numbers_.linear(result));
  return result;
}

bool Integers::compare(Op op, const Linear& a, const Linear& b) {
  if (op == Op::equal || op == Op::unequal) return cases_.decide_zero(a - b) == (op == Op::equal);
  if (op >= Op::less_unsigned) {
    // Without sign, the negative numbers come after all others.
    const bool second_is_natural = cases_.decide(b);
    if (cases_.decide(a) != second_is_natural) return !second_is_natural;
  }
  return cases_.decide(b - a - (op == Op::less || op == Op::less_unsigned ? 1 : 0));
}

std::array<Term, 2> Integers::compute(const Instruction& instruction, std::span<const Term> operands,
                                      std::span<const program::Register> results) {
  using program::Routine;
  using Status = program::Computed::Status;
  constexpr const char* kWideDoubt = "arithmetic of more than 64 bits may be undefined";
  if (std::ranges::all_of(operands, &Term::is_constant)) {
    std::array<int64_t, program::kMostRoutineOperands> numbers{};
    std::ranges::transform(operands, numbers.begin(), &Term::constant);
    const program::Computed computed = run_routine(instruction, numbers);
    exclude(
        instruction,
        computed.status == Status::undefined || (computed.status == Status::overflowed && semantics_.checks_overflow),
        kWideDoubt);
    if (computed.status != Status::arbitrary) return {Term{computed.parts[0]}, Term{computed.parts[1]}};
  } else if (instruction.routine == Routine::wide && !is_assumed(instruction)) {
    const auto op = static_cast<Op>(instruction.offset);
    const bool is_harmless = operands[2].is_constant() && operands[3] == Term() && operands[2].constant > 0 &&
                             (is_division(op) || operands[2].constant < instruction.bits);
    if (((is_division(op) || is_shift(op)) && !is_harmless) || (instruction.is_signed && semantics_.checks_overflow))
      cases_.raise(Alarm::Kind::doubt, kWideDoubt);
  } else if (instruction.routine == Routine::unsigned_product_overflows ||
             instruction.routine == Routine::signed_product_overflows) {
    const bool has_sign = instruction.routine == Routine::signed_product_overflows;
    const Term& factor = operands[operands[0].is_constant() ? 0 : 1];
    const Linear other = numbers_.linear(operands[operands[0].is_constant() ? 1 : 0]);
    const Range x = numbers_.range(operands[0]);
    const Range y = numbers_.range(operands[1]);
    if (x.low >= 0 && y.low >= 0 && !program::overflows(Op::multiply, instruction.bits, x.high, y.high)) return {};
    if (factor.is_constant() && (factor.constant == 0 || factor.constant == 1)) return {};
    if (factor.is_constant() && factor.constant > 1) {
      const Wide most =
          (has_sign ? Wide{highest(instruction.bits)} : 2 * Wide{highest(instruction.bits)} + 1) / factor.constant;
      return {Term{cases_.decide(most - other) &&
                           cases_.decide(other - (has_sign ? lowest(instruction.bits) / factor.constant : 0))
                       ? 0
                       : 1}};
    }
  }
  if (const std::optional<Term> scaled = compute_scaled(cases_, instruction, operands)) return {*scaled};
  std::array<Term, 2> terms;
  const bool counts =
      instruction.routine >= Routine::count_ones && instruction.routine <= Routine::count_trailing_zeros;
  for (size_t i = 0; i < results.size(); ++i)
    terms[i] = numbers_.fresh(counts ? Range{0, instruction.bits} : Range::all(results[i].bits));
  return terms;
}

}  // namespace cairn::analysis
