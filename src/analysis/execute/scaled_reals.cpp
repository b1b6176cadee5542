#include "analysis/execute/scaled_reals.hpp"

#include <bit>
#include <cmath>

#include "program/routines.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;
using program::Routine;

namespace {

/// Factors are rounded outwards to multiples of its inverse.
constexpr int64_t kDenominator = 16;
constexpr double kLargestRealFactor = 64;
/// More than the relative error of two roundings to a float.
constexpr double kRoundingError = 0x1p-20;
/// Under this the numbers remember the factor of a real, and under the factor its integer.
constexpr Term kOfFactor{0};

struct Scaled {
  Term integer;
  double factor = 1;

  int64_t least() const { return static_cast<int64_t>(std::floor(factor * kDenominator * (1 - kRoundingError))); }
  int64_t most() const { return static_cast<int64_t>(std::ceil(factor * kDenominator * (1 + kRoundingError))); }
};

std::optional<Scaled> scaled_in(const Numbers& numbers, unsigned bits, const Term& real) {
  const std::optional<Term> factor = numbers.recall(Op::compute, bits, real, kOfFactor);
  if (!factor || numbers.linear(real).is_constant()) return std::nullopt;
  const std::optional<Term> integer = numbers.recall(Op::compute, bits, real, *factor);
  if (!integer) return std::nullopt;
  return Scaled{*integer, std::bit_cast<double>(factor->constant)};
}

Term real_for(Numbers& numbers, unsigned bits, const Scaled& scaled) {
  const Term real = numbers.fresh(Range::all(bits));
  const Term factor{std::bit_cast<int64_t>(scaled.factor)};
  numbers.remember(Op::compute, bits, real, kOfFactor, factor);
  numbers.remember(Op::compute, bits, real, factor, scaled.integer);
  return real;
}

std::optional<Term> times_constant(Numbers& numbers, const Instruction& instruction, Term real, Term constant) {
  const bool divides = instruction.routine == Routine::real_divide;
  if (!divides && real.is_constant()) std::swap(real, constant);
  const std::optional<Scaled> scaled = scaled_in(numbers, instruction.bits, real);
  if (!scaled || scaled->factor != 1 || !constant.is_constant()) return std::nullopt;
  const auto given = static_cast<double>(program::real_of(instruction.bits, constant.constant, 0));
  // A factor of 1 stands for a real that has been rounded only once.
  if (!(given >= 1 / kLargestRealFactor && given <= kLargestRealFactor) || given == 1) return std::nullopt;
  return real_for(numbers, instruction.bits, {scaled->integer, divides ? 1 / given : given});
}

std::optional<Term> as_integer(Cases& cases, const Scaled& scaled, unsigned bits) {
  const Linear integer = cases.linear(scaled.integer);
  const int64_t highest = program::highest(bits);
  if (!cases.decide(Wide{highest} * kDenominator / scaled.most() - integer)) return std::nullopt;
  const Term result = cases.state.numbers.fresh({0, highest});
  const Linear fine = cases.linear(result) * kDenominator;
  cases.assume(integer * scaled.most() - fine);
  cases.assume(fine + kDenominator - 1 - integer * scaled.least());
  return result;
}

Term compared(Cases& cases, int64_t outcomes, const Scaled& a, const Scaled& b) {
  constexpr int64_t kGreater = 2;
  constexpr int64_t kLess = 4;
  cases.prepare();
  const bool holds = cases.choose(2) == 1;
  const int64_t possible = holds ? outcomes : ~outcomes;
  if ((possible & kLess) == 0) cases.assume(cases.linear(a.integer) * a.most() - cases.linear(b.integer) * b.least());
  if ((possible & kGreater) == 0)
    cases.assume(cases.linear(b.integer) * b.most() - cases.linear(a.integer) * a.least());
  return {holds ? 1 : 0};
}

}  // namespace

std::optional<Term> compute_scaled(Cases& cases, const Instruction& instruction, std::span<const Term> operands) {
  Numbers& numbers = cases.state.numbers;
  const unsigned bits = instruction.bits;
  const auto result_bits = static_cast<unsigned>(instruction.offset);
  if (bits > 64 || (instruction.routine >= Routine::real_from_real && result_bits > 64)) return std::nullopt;
  const auto scaled = [&](size_t index) { return scaled_in(numbers, bits, operands[index]); };
  switch (instruction.routine) {
    case Routine::real_from_signed:
    case Routine::real_from_unsigned:
      if (result_bits < 32 || !numbers.holds(cases.linear(operands[0]))) return std::nullopt;
      return real_for(numbers, result_bits, {operands[0]});
    case Routine::real_from_real: {
      const std::optional<Scaled> narrow = scaled(0);
      return narrow && result_bits > bits ? std::optional(real_for(numbers, result_bits, *narrow)) : std::nullopt;
    }
    case Routine::real_multiply:
    case Routine::real_divide: return times_constant(numbers, instruction, operands[0], operands[1]);
    case Routine::signed_from_real:
    case Routine::unsigned_from_real: {
      const std::optional<Scaled> real = scaled(0);
      return real ? as_integer(cases, *real, result_bits) : std::nullopt;
    }
    case Routine::real_compare: {
      const std::optional<Scaled> a = scaled(0);
      const std::optional<Scaled> b = scaled(1);
      return a && b ? std::optional(compared(cases, instruction.offset, *a, *b)) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

}  // namespace cairn::analysis
