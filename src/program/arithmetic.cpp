#include "program/arithmetic.hpp"

#include <algorithm>

namespace cairn::program {

std::optional<int64_t> calculate(const Instruction& instruction, int64_t a, int64_t b) {
  const unsigned bits = instruction.bits;
  const uint64_t ua = as_unsigned(a, bits);
  const uint64_t ub = as_unsigned(b, bits);
  const auto checked = [&](bool overflowed, const int64_t& exact) -> std::optional<int64_t> {
    const int64_t result = wrapped(static_cast<uint64_t>(exact), bits);
    if (instruction.no_overflow && (overflowed || result != exact)) return std::nullopt;
    return result;
  };
  const bool shifts = instruction.op >= Op::shift_left && instruction.op <= Op::shift_right_unsigned;
  if ((is_division(instruction.op) && b == 0) || (shifts && ub >= bits)) return std::nullopt;
  if ((instruction.op == Op::divide || instruction.op == Op::remainder) && a == lowest(bits) && b == -1)
    return std::nullopt;
  int64_t exact = 0;
  switch (instruction.op) {
    case Op::add: return checked(__builtin_add_overflow(a, b, &exact), exact);
    case Op::subtract: return checked(__builtin_sub_overflow(a, b, &exact), exact);
    case Op::multiply: return checked(__builtin_mul_overflow(a, b, &exact), exact);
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

int64_t converted(const Instruction& instruction, int64_t a) {
  return instruction.op == Op::truncate ? wrapped(a, instruction.bits)
                                        : static_cast<int64_t>(as_unsigned(a, instruction.bits));
}

bool compare(Op op, int64_t a, int64_t b) {
  // Sign extension keeps the unsigned order too.
  switch (op) {
    case Op::equal: return a == b;
    case Op::unequal: return a != b;
    case Op::less: return a < b;
    case Op::at_most: return a <= b;
    case Op::less_unsigned: return static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
    default: return static_cast<uint64_t>(a) <= static_cast<uint64_t>(b);
  }
}

bool compare_offsets(Op op, int64_t a, int64_t b) {
  // Blocks lie far from both ends of the address space.
  return compare(op == Op::less_unsigned ? Op::less : op == Op::at_most_unsigned ? Op::at_most : op, a, b);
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
