// The interpreter's quick loop: plain integers, and accesses within the bytes that a block has spelt out. Whatever is
// unusual leaves the loop before it changes anything.
#include <algorithm>
#include <cstring>

#include "machine/interpreter.hpp"
#include "program/arithmetic.hpp"

namespace cairn::machine {

using program::Op;
using program::wrapped;

namespace {

bool are_integers(const Word& a, const Word& b) { return (a.block & b.block) == Word::kInteger; }

/// The tag that all these bytes have, or else that of an undefined one.
template <class Integer>
uint32_t read_bytes(const Block& block, uint64_t offset, int64_t& number) {
  Integer value = 0;
  std::memcpy(&value, &block.bytes[offset], sizeof value);
  number = value;  // NOLINT(bugprone-signed-char-misuse): registers hold integers with their sign extended
  const uint32_t* tags = &block.tags[offset];
  uint32_t difference = 0;
  for (size_t i = 1; i < sizeof value; ++i) difference |= tags[i] ^ tags[0];
  return difference == 0 ? tags[0] : Word::kUndefined;
}

template <class Integer>
void write_bytes(Block& block, uint64_t offset, int64_t number, uint32_t tag) {
  const auto value = static_cast<Integer>(number);
  std::memcpy(&block.bytes[offset], &value, sizeof value);
  std::fill_n(&block.tags[offset], sizeof value, tag);
}

}  // namespace

template <bool kCovers>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): one case for each operation, kept in one loop for speed
void Interpreter::hurry(uint64_t end) {
  Frame& frame = frames_.back();
  const Quick* const code = executable_->code_of(frame.place.function);
  const uint32_t first_site = executable_->number_of({frame.place.function, 0});
  const Word* const constants = executable_->end_of_constants();
  Word* const registers = registers_.data() + frame.first_register;
  const unsigned pointer_bits = program_->pointer_bits;
  const bool watches = orders_.is_active();
  const auto operand = [&](int32_t index) -> const Word& { return (index < 0 ? constants : registers)[index]; };
  const auto block_at = [&](const Quick& access, uint64_t& offset) __attribute__((always_inline)) -> Block* {
    const Word& address = operand(access.a);
    if (!address.is_pointer()) return nullptr;
    Block& block = memory_[address.block];
    offset = static_cast<uint64_t>(address.number) + access.offset;
    return offset < block.bytes.size() && access.bits / 8U <= block.bytes.size() - offset ? &block : nullptr;
  };

  const auto carry_out = [&](const Quick& now, uint32_t& pc) __attribute__((always_inline)) {
    switch (now.op) {
      case Op::copy:
        if (operand(now.a).block == Word::kUndefined || !now.plain) return false;
        registers[now.result] = operand(now.a);
        break;
      case Op::add:
      case Op::subtract:
      case Op::multiply: {
        const Word a = operand(now.a);
        const Word b = operand(now.b);
        int64_t exact = 0;
        const bool overflowed = now.op == Op::add        ? __builtin_add_overflow(a.number, b.number, &exact)
                                : now.op == Op::subtract ? __builtin_sub_overflow(a.number, b.number, &exact)
                                                         : __builtin_mul_overflow(a.number, b.number, &exact);
        const int64_t result = wrapped(exact, now.bits);
        if (!b.is_integer() || !(a.is_integer() || (a.is_pointer() && now.op != Op::multiply))) return false;
        if (now.is_signed && (overflowed || result != exact)) return false;
        registers[now.result] = {result, a.block, a.detail};
        break;
      }
      case Op::divide:
      case Op::divide_unsigned:
      case Op::remainder:
      case Op::remainder_unsigned:
      case Op::shift_left:
      case Op::shift_right:
      case Op::shift_right_unsigned:
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor: {
        if (!are_integers(operand(now.a), operand(now.b)) || (now.is_signed && now.op == Op::shift_left)) return false;
        const int64_t a = operand(now.a).number;
        const int64_t b = operand(now.b).number;
        const std::optional<int64_t> result = now.op == Op::bit_and   ? a & b
                                              : now.op == Op::bit_or  ? a | b
                                              : now.op == Op::bit_xor ? a ^ b
                                                                      : program::calculate(now.op, now.bits, a, b);
        if (!result) return false;
        registers[now.result] = {*result};
        break;
      }
      case Op::equal:
      case Op::unequal:
      case Op::less:
      case Op::at_most:
      case Op::less_unsigned:
      case Op::at_most_unsigned: {
        const Word a = operand(now.a);
        const Word b = operand(now.b);
        bool holds = now.op == Op::unequal;
        if (are_integers(a, b)) {
          if constexpr (kCovers) coverage_->compare(first_site + pc, a.number, b.number);
          holds = program::compare(now.op, a.number, b.number);
        } else if (a.is_pointer() && a.block == b.block) {
          holds = program::compare_offsets(now.op, a.number, b.number);
        } else if (now.op > Op::unequal || !a.is_pointer() || !b.is_integer() || b.number != 0) {
          return false;
        }
        registers[now.result] = {holds ? 1 : 0};
        break;
      }
      case Op::truncate:
      case Op::zero_extend: {
        const Word a = operand(now.a);
        if (!a.is_integer()) return false;
        registers[now.result] = {now.op == Op::truncate
                                     ? wrapped(a.number, now.bits)
                                     : static_cast<int64_t>(program::as_unsigned(a.number, now.bits))};
        break;
      }
      case Op::index: {
        const Word a = operand(now.a);
        if (!a.is_pointer() || !operand(now.b).is_integer()) return false;
        registers[now.result] = {program::indexed(a.number, operand(now.b).number, now.offset, pointer_bits), a.block,
                                 a.detail};
        break;
      }
      case Op::within:
        if (!are_integers(operand(now.a), operand(now.b)) || operand(now.a).number < 0 ||
            operand(now.a).number >= operand(now.b).number)
          return false;
        break;
      case Op::undefine: registers[now.result] = {0, Word::kUndefined}; break;
      case Op::load: {
        uint64_t offset = 0;
        const Block* block = block_at(now, offset);
        if (block == nullptr || !now.plain) return false;
        int64_t number = 0;
        const uint32_t tag = now.bits == 64   ? read_bytes<int64_t>(*block, offset, number)
                             : now.bits == 32 ? read_bytes<int32_t>(*block, offset, number)
                             : now.bits == 8  ? read_bytes<int8_t>(*block, offset, number)
                             : now.bits == 16 ? read_bytes<int16_t>(*block, offset, number)
                                              : Word::kUndefined;
        if (tag != Word::kInteger) {
          if (tag >= Word::kFirstMark || now.bits != pointer_bits) return false;
          number = wrapped(number - memory_[tag].lot.start, pointer_bits);
        }
        if (watches) orders_.note(block->born + 1, offset, now.bits / 8, false);
        registers[now.result] = {number, tag};
        break;
      }
      case Op::store: {
        uint64_t offset = 0;
        Block* block = block_at(now, offset);
        const Word value = operand(now.b);
        if (block == nullptr || block->read_only || block->rest == Word::kOpaque ||
            !(value.is_integer() || value.is_pointer()))
          return false;
        const auto number =
            static_cast<int64_t>(value.number + (value.is_pointer() ? memory_[value.block].lot.start : 0));
        switch (now.bits) {
          case 64: write_bytes<int64_t>(*block, offset, number, value.block); break;
          case 32: write_bytes<int32_t>(*block, offset, number, value.block); break;
          case 16: write_bytes<int16_t>(*block, offset, number, value.block); break;
          case 8: write_bytes<int8_t>(*block, offset, number, value.block); break;
          default: return false;
        }
        if (watches) orders_.note(block->born + 1, offset, now.bits / 8, true);
        break;
      }
      case Op::jump: pc = now.target; return true;
      case Op::branch: {
        const Word condition = operand(now.a);
        if (!condition.is_integer()) return false;
        if constexpr (kCovers) coverage_->branch(first_site + pc, condition.number != 0);
        pc = condition.number != 0 ? now.target : now.otherwise;
        return true;
      }
      default: return false;
    }
    ++pc;
    return true;
  };

  uint32_t pc = frame.place.pc;
  uint64_t left = end - steps_;
  while (left > 0 && carry_out(code[pc], pc)) --left;
  frame.place.pc = pc;
  steps_ = end - left;
}

template void Interpreter::hurry<false>(uint64_t);
template void Interpreter::hurry<true>(uint64_t);

}  // namespace cairn::machine
