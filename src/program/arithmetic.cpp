#include "program/arithmetic.hpp"

#include <algorithm>

namespace cairn::program {

std::optional<int64_t> calculate(Op op, unsigned bits, int64_t a, int64_t b) {
  const uint64_t ua = as_unsigned(a, bits);
  const uint64_t ub = as_unsigned(b, bits);
  if ((is_division(op) && b == 0) || (is_shift(op) && ub >= bits)) return std::nullopt;
  if ((op == Op::divide || op == Op::remainder) && overflows(op, bits, a, b)) return std::nullopt;
  switch (op) {
    case Op::add: return wrapped(ua + ub, bits);
    case Op::subtract: return wrapped(ua - ub, bits);
    case Op::multiply: return wrapped(ua * ub, bits);
    case Op::divide: return a / b;
    case Op::divide_unsigned: return wrapped(ua / ub, bits);
    case Op::remainder: return a % b;
    case Op::remainder_unsigned: return wrapped(ua % ub, bits);
    case Op::shift_left: return wrapped(ua << ub, bits);
    case Op::shift_right: return a >> ub;
    case Op::shift_right_unsigned: return wrapped(ua >> ub, bits);
    case Op::bit_and: return wrapped(ua & ub, bits);
    case Op::bit_or: return wrapped(ua | ub, bits);
    case Op::bit_xor: return wrapped(ua ^ ub, bits);
    default: return std::nullopt;
  }
}

bool overflows(Op op, unsigned bits, int64_t a, int64_t b) {
  const auto misses = [&](Wide exact) { return exact < lowest(bits) || exact > highest(bits); };
  switch (op) {
    case Op::add: return misses(Wide{a} + b);
    case Op::subtract: return misses(Wide{a} - b);
    case Op::multiply: return misses(Wide{a} * b);
    case Op::divide:
    case Op::remainder: return a == lowest(bits) && b == -1;
    case Op::shift_left: return b >= 0 && b < bits && misses(Wide{a} * (Wide{1} << b));
    default: return false;
  }
}

int64_t converted(const Instruction& instruction, int64_t a) {
  return instruction.op == Op::truncate ? wrapped(a, instruction.bits)
                                        : static_cast<int64_t>(as_unsigned(a, instruction.bits));
}

std::optional<int64_t> displaced(const Instruction& instruction, int64_t offset, int64_t number, unsigned alignment) {
  const auto low = [&](int64_t mask) { return mask >= 0 && mask < alignment; };
  const auto start = static_cast<uint64_t>(offset);
  switch (instruction.op) {
    case Op::add: return wrapped(start + static_cast<uint64_t>(number), instruction.bits);
    case Op::subtract: return wrapped(start - static_cast<uint64_t>(number), instruction.bits);
    case Op::bit_or: return low(number) ? std::optional(offset | number) : std::nullopt;
    case Op::bit_xor: return low(number) ? std::optional(offset ^ number) : std::nullopt;
    case Op::bit_and: return low(~number) ? std::optional(offset & number) : std::nullopt;
    default: return std::nullopt;
  }
}

std::optional<int64_t> tag_of(const Instruction& instruction, int64_t offset, int64_t number, unsigned alignment) {
  if (instruction.op == Op::bit_and && number >= 0 && number < alignment) return offset & number;
  if (instruction.op == Op::remainder_unsigned && number > 0 && alignment % number == 0) return offset & (number - 1);
  return std::nullopt;
}

unsigned alignment_of(bool heap, const Program& program, uint32_t record) {
  const unsigned word = program.pointer_bits / 8U;
  if (heap) return 2 * word;
  if (record == kNone) return 1;
  const Record& type = program.records[record];
  const bool has_pointer = std::ranges::any_of(type.fields, &Record::Field::pointer);
  return has_pointer && !type.packed ? word : 1;
}

}  // namespace cairn::program
