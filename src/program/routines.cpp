#include "program/routines.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "program/arithmetic.hpp"

namespace cairn::program {

namespace {

__extension__ using UnsignedWide = unsigned __int128;
using Status = Computed::Status;

constexpr unsigned kExtendedBits = 80;

/// Hands out the operands as values, of which a wide one takes two.
class Reader {
 public:
  Reader(std::span<const int64_t> operands, unsigned bits) : rest_(operands), bits_(bits) {}

  Wide integer() {
    const int64_t low = take();
    return bits_ <= 64 ? Wide{low} : static_cast<Wide>(UnsignedWide(Wide{take()}) << 64U | static_cast<uint64_t>(low));
  }
  UnsignedWide natural() { return static_cast<UnsignedWide>(integer()) & ~UnsignedWide{0} >> (128 - bits_); }
  long double real() {
    const int64_t low = take();
    return real_of(bits_, low, bits_ > 64 ? take() : 0);
  }

 private:
  int64_t take() {
    if (rest_.empty()) return 0;
    const int64_t first = rest_[0];
    rest_ = rest_.subspan(1);
    return first;
  }

  std::span<const int64_t> rest_;
  unsigned bits_;
};

Computed integer_result(UnsignedWide value, unsigned bits, Status status = Status::exact) {
  if (bits <= 64) return {{wrapped(static_cast<uint64_t>(value), bits)}, status};
  return {{static_cast<int64_t>(value), wrapped(static_cast<uint64_t>(value >> 64U), bits - 64)}, status};
}

Computed truth(bool holds) { return {{holds ? 1 : 0}}; }

Computed wide_operation(const Instruction& instruction, std::span<const int64_t> operands) {
  const unsigned bits = instruction.bits;
  Reader with_sign(operands, bits);
  Reader without(operands, bits);
  const Wide a = with_sign.integer();
  const Wide b = with_sign.integer();
  const UnsignedWide ua = without.natural();
  const UnsignedWide ub = without.natural();
  const auto op = static_cast<Op>(instruction.offset);
  const auto least = static_cast<Wide>(~UnsignedWide{0} << (bits - 1));
  if ((is_division(op) && b == 0) || (is_shift(op) && ub >= bits) ||
      ((op == Op::divide || op == Op::remainder) && a == least && b == -1))
    return {{}, Status::undefined};
  Wide exact = 0;
  const auto checked = [&](bool overflowed) {
    const bool fits = !overflowed && exact >= least && exact <= ~least;
    return integer_result(exact, bits, fits || !instruction.is_signed ? Status::exact : Status::overflowed);
  };
  switch (op) {
    case Op::add: return checked(__builtin_add_overflow(a, b, &exact));
    case Op::subtract: return checked(__builtin_sub_overflow(a, b, &exact));
    case Op::multiply: return checked(__builtin_mul_overflow(a, b, &exact));
    case Op::divide: return integer_result(a / b, bits);
    case Op::divide_unsigned: return integer_result(ua / ub, bits);
    case Op::remainder: return integer_result(a % b, bits);
    case Op::remainder_unsigned: return integer_result(ua % ub, bits);
    case Op::shift_left: return checked(__builtin_mul_overflow(a, UnsignedWide{1} << ub, &exact));
    case Op::shift_right: return integer_result(a >> ub, bits);
    case Op::shift_right_unsigned: return integer_result(ua >> ub, bits);
    case Op::bit_and: return integer_result(ua & ub, bits);
    case Op::bit_or: return integer_result(ua | ub, bits);
    case Op::bit_xor: return integer_result(ua ^ ub, bits);
    case Op::equal: return truth(a == b);
    case Op::unequal: return truth(a != b);
    case Op::less: return truth(a < b);
    case Op::at_most: return truth(a <= b);
    case Op::less_unsigned: return truth(ua < ub);
    default: return truth(ua <= ub);
  }
}

template <class Real>
struct Mathematics {
  std::string_view name;
  Real (*function)(Real, Real, Real);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define CAIRN_UNARY(name) {#name, [](Real a, Real, Real) -> Real { return std::name(a); }}
#define CAIRN_BINARY(name) {#name, [](Real a, Real b, Real) -> Real { return std::name(a, b); }}
// NOLINTEND(bugprone-macro-parentheses)

template <class Real>
const Mathematics<Real>* find_mathematics(std::string_view name) {
  static const std::initializer_list<Mathematics<Real>> table = {
      CAIRN_UNARY(fabs),
      CAIRN_UNARY(sqrt),
      CAIRN_UNARY(floor),
      CAIRN_UNARY(ceil),
      CAIRN_UNARY(trunc),
      CAIRN_UNARY(round),
      CAIRN_UNARY(rint),
      CAIRN_UNARY(nearbyint),
      CAIRN_UNARY(cbrt),
      CAIRN_UNARY(exp),
      CAIRN_UNARY(exp2),
      CAIRN_UNARY(expm1),
      CAIRN_UNARY(log),
      CAIRN_UNARY(log2),
      CAIRN_UNARY(log10),
      CAIRN_UNARY(log1p),
      CAIRN_UNARY(logb),
      CAIRN_UNARY(sin),
      CAIRN_UNARY(cos),
      CAIRN_UNARY(tan),
      CAIRN_UNARY(asin),
      CAIRN_UNARY(acos),
      CAIRN_UNARY(atan),
      CAIRN_UNARY(sinh),
      CAIRN_UNARY(cosh),
      CAIRN_UNARY(tanh),
      CAIRN_UNARY(asinh),
      CAIRN_UNARY(acosh),
      CAIRN_UNARY(atanh),
      CAIRN_UNARY(erf),
      CAIRN_UNARY(erfc),
      CAIRN_UNARY(tgamma),
      CAIRN_UNARY(lgamma),
      CAIRN_BINARY(pow),
      CAIRN_BINARY(fmod),
      CAIRN_BINARY(remainder),
      CAIRN_BINARY(atan2),
      CAIRN_BINARY(hypot),
      CAIRN_BINARY(fmin),
      CAIRN_BINARY(fmax),
      CAIRN_BINARY(fdim),
      CAIRN_BINARY(copysign),
      CAIRN_BINARY(nextafter),
      {"negate", [](Real a, Real, Real) -> Real { return -a; }},
      {"ldexp",
       [](Real a, Real b, Real) -> Real {
         return std::ldexp(a, static_cast<int>(std::clamp<Real>(b, -99999, 99999)));
       }},
      {"fma", [](Real a, Real b, Real c) -> Real { return std::fma(a, b, c); }}};
  const auto* found = std::ranges::find(table, name, &Mathematics<Real>::name);
  return found != table.end() ? found : nullptr;
}

#undef CAIRN_UNARY
#undef CAIRN_BINARY

/// In the operands' own precision, since rounding twice may give another result.
template <class Real>
Real real_operation(const Instruction& instruction, Reader reader) {
  const auto a = static_cast<Real>(reader.real());
  const auto b = static_cast<Real>(reader.real());
  switch (instruction.routine) {
    case Routine::real_add: return a + b;
    case Routine::real_subtract: return a - b;
    case Routine::real_multiply: return a * b;
    case Routine::real_divide: return a / b;
    default: return find_mathematics<Real>(instruction.text)->function(a, b, static_cast<Real>(reader.real()));
  }
}

template <class Integer>
Computed real_from(Integer value, unsigned bits) {
  if (bits == 32) return {parts_of_real(bits, static_cast<float>(value))};
  return {parts_of_real(bits, bits == 64 ? static_cast<double>(value) : static_cast<long double>(value))};
}

Computed integer_from(long double real, unsigned bits, bool with_sign) {
  const long double whole = std::trunc(real);
  const long double limit = std::ldexp(1.0L, static_cast<int>(with_sign ? bits - 1 : bits));
  const bool fits = whole >= (with_sign ? -limit : 0) && whole < limit;
  if (!fits) return integer_result(UnsignedWide{1} << (bits - 1), bits, Status::arbitrary);
  return integer_result(with_sign ? static_cast<Wide>(whole) : static_cast<UnsignedWide>(whole), bits);
}

Computed bit_operation(Routine routine, unsigned bits, UnsignedWide value) {
  const auto bit = [&](unsigned position) { return static_cast<unsigned>(value >> position) & 1U; };
  UnsignedWide result = 0;
  for (unsigned i = 0; i < bits; ++i) {
    switch (routine) {
      case Routine::count_ones: result += bit(i); break;
      case Routine::count_leading_zeros: result += result == i ? 1 - bit(bits - 1 - i) : 0; break;
      case Routine::count_trailing_zeros: result += result == i ? 1 - bit(i) : 0; break;
      case Routine::swap_bytes: result |= UnsignedWide{bit(i)} << (bits - 8 - i / 8 * 8 + i % 8); break;
      default: result |= UnsignedWide{bit(i)} << (bits - 1 - i);
    }
  }
  return integer_result(result, bits);
}

}  // namespace

long double real_of(unsigned bits, int64_t low, int64_t high) {
  if (bits == 32) return std::bit_cast<float>(static_cast<int32_t>(low));
  if (bits == 64) return std::bit_cast<double>(low);
  const std::array<int64_t, 2> parts{low, high};
  long double value = 0;
  std::memcpy(&value, parts.data(), std::min<size_t>(sizeof value, kExtendedBits / 8));
  return value;
}

std::array<int64_t, 2> parts_of_real(unsigned bits, long double value) {
  if (bits == 32) return {std::bit_cast<int32_t>(static_cast<float>(value))};
  if (bits == 64) return {std::bit_cast<int64_t>(static_cast<double>(value))};
  std::array<int64_t, 2> parts{};
  std::memcpy(parts.data(), &value, std::min<size_t>(sizeof value, kExtendedBits / 8));
  return {parts[0], wrapped(parts[1], kExtendedBits - 64)};
}

bool is_mathematical(std::string_view name) { return find_mathematics<double>(name) != nullptr; }

Computed run_routine(const Instruction& instruction, std::span<const int64_t> operands) {
  const unsigned bits = instruction.bits;
  const auto result_bits = static_cast<unsigned>(instruction.offset);
  Reader reader(operands, bits);
  switch (instruction.routine) {
    case Routine::wide: return wide_operation(instruction, operands);
    case Routine::real_add:
    case Routine::real_subtract:
    case Routine::real_multiply:
    case Routine::real_divide:
    case Routine::mathematics:
      return {parts_of_real(bits, bits == 32   ? real_operation<float>(instruction, reader)
                                  : bits == 64 ? real_operation<double>(instruction, reader)
                                               : real_operation<long double>(instruction, reader))};
    case Routine::real_compare: {
      const long double a = reader.real();
      const long double b = reader.real();
      return truth((instruction.offset & (a == b ? 1 : a > b ? 2 : a < b ? 4 : 8)) != 0);
    }
    case Routine::real_from_real: return {parts_of_real(result_bits, reader.real())};
    case Routine::real_from_signed: return real_from(reader.integer(), result_bits);
    case Routine::real_from_unsigned: return real_from(reader.natural(), result_bits);
    case Routine::signed_from_real: return integer_from(reader.real(), result_bits, true);
    case Routine::unsigned_from_real: return integer_from(reader.real(), result_bits, false);
    case Routine::signed_product_overflows: return truth(overflows(Op::multiply, bits, operands[0], operands[1]));
    case Routine::unsigned_product_overflows: {
      const UnsignedWide a = reader.natural();
      return truth(a * reader.natural() >> bits != 0);
    }
    default: return bit_operation(instruction.routine, bits, reader.natural());
  }
}

}  // namespace cairn::program
