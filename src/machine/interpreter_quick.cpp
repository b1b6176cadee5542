// The interpreter's quick loop: plain integers, and accesses within the bytes that a block has spelt out. Whatever is
// unusual leaves the loop before it changes anything.
#include <algorithm>
#include <cstring>
#include <functional>

#include "machine/interpreter.hpp"
#include "machine/signs.hpp"
#include "program/arithmetic.hpp"

namespace cairn::machine {

using program::Op;
using program::wrapped;

namespace {

bool are_integers(const Word& a, const Word& b) { return (a.block & b.block) == Word::kInteger; }

/// Member by member: a processor stalls if it has to read at once what was just written in parts.
void assign(Word& to, const Word& from) { to = {from.number, from.block, from.detail}; }

/// The tag that all these bytes have, or else that of an undefined one.
template <class Integer>
[[gnu::always_inline]] inline uint32_t read_bytes(const Block& block, uint64_t offset, int64_t& number) {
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

[[gnu::always_inline, gnu::flatten]] inline const Quick* Interpreter::call_quickly(const Quick& call) {
  const size_t own = frames_.back().first_register;
  const Word* const constants = executable_->end_of_constants();
  const Word& target = call.a < 0 ? constants[call.a] : registers_[own + call.a];
  const uint32_t function = target.block;
  const std::vector<Callee>& callees = executable_->callees();
  if (!call.plain || function >= callees.size() || target.number != 0 || callees[function].parameters != call.count ||
      registers_.size() + frames_.size() >= kMostRegisters)
    return nullptr;
  const size_t first = registers_.size();
  registers_.grow(callees[function].registers);
  const int32_t* const arguments = executable_->arguments_of(call);
  for (uint32_t i = 0; i < call.count; ++i) {
    const Word& argument = arguments[i] < 0 ? constants[arguments[i]] : registers_[own + arguments[i]];
    if (argument.block == Word::kUndefined) {
      registers_.shrink_to(first);
      return nullptr;
    }
    assign(registers_[first + i], argument);
  }
  program::Place& site = frames_.back().place;
  site.pc = &call - executable_->code_of(site.function);
  if (!callees[site.function].is_library) ++calls_[function];
  frames_.emplace_back() = {{function, 0}, first, locals_.size()};
  return executable_->code_of(function);
}

[[gnu::always_inline]] inline const Quick* Interpreter::return_quickly(const Quick& ret) {
  const Frame& frame = frames_.back();
  const Frame& caller = (&frame)[-1];
  const Quick& site = executable_->code_of(caller.place.function)[caller.place.pc];
  if (!site.plain || ret.count > 1 || (ret.count == 0 && site.result != kNone) || locals_.size() > frame.first_local ||
      (orders_.is_active() && orders_.depth() >= frames_.size()))
    return nullptr;
  if (ret.count == 1) {
    const Word& result = ret.a < 0 ? executable_->end_of_constants()[ret.a] : registers_[frame.first_register + ret.a];
    if (result.block == Word::kUndefined) return nullptr;
    if (site.result != kNone) {
      assign(registers_[caller.first_register + site.result], result);
      assign(registers_[caller.first_register + site.copy], result);
    }
  }
  registers_.shrink_to(frame.first_register);
  frames_.pop_back();
  return &site;
}

// The lambdas are parts of one loop, and each is compiled once for each of its operations. They carry out `now` and
// move it on, or tell that it needs the general way.
#define CAIRN_INLINE __attribute__((always_inline))

template <bool kBranches, bool kOperands>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): one case for each operation, kept in one loop for speed
void Interpreter::hurry(uint64_t end) {
  if (end - steps_ <= Quick::kMostSteps) return;
  const Quick* const code = executable_->code_of(0);
  const Word* const constants = executable_->end_of_constants();
  const unsigned pointer_bits = program_->pointer_bits;
  const bool watches = orders_.is_active();
  const Quick* now = code + executable_->number_of(place());
  Word* registers = registers_.data() + frames_.back().first_register;
  auto left = static_cast<int64_t>(end - steps_ - Quick::kMostSteps);

  const auto operand = [&](int32_t index)
                           CAIRN_INLINE -> const Word& { return (index < 0 ? constants : registers)[index]; };
  const auto follow = [&](const Quick::Edge& edge) CAIRN_INLINE {
    left -= static_cast<int64_t>(edge.steps);
    now = edge.to;
    return true;
  };
  const auto give = [&](int64_t number, uint32_t block = Word::kInteger, uint32_t detail = 0) CAIRN_INLINE {
    const Quick& own = *now;
    const uint32_t copy = own.copy;
    follow(own.next);
    registers[own.result] = {number, block, detail};
    registers[copy] = {number, block, detail};
    return true;
  };
  const auto branch = [&](bool taken) CAIRN_INLINE {
    if constexpr (kBranches) coverage_->branch(now - code, taken);
    return follow(taken ? now->next : now->otherwise);
  };
  const auto block_at = [&](uint64_t& offset) CAIRN_INLINE -> Block* {
    const Word& address = operand(now->a);
    if (!address.is_pointer()) return nullptr;
    Block& block = memory_[address.block];
    offset = static_cast<uint64_t>(address.number) + now->offset;
    return offset < block.bytes.size() && now->bits / 8U <= block.bytes.size() - offset ? &block : nullptr;
  };

  const auto sum_or_product = [&](Op op) CAIRN_INLINE {
    const Word& a = operand(now->a);
    const Word& b = operand(now->b);
    int64_t exact = 0;
    const bool overflowed = op == Op::add        ? __builtin_add_overflow(a.number, b.number, &exact)
                            : op == Op::subtract ? __builtin_sub_overflow(a.number, b.number, &exact)
                                                 : __builtin_mul_overflow(a.number, b.number, &exact);
    const int64_t result = wrapped(exact, now->bits);
    if (!b.is_integer() || !(a.is_integer() || (a.is_pointer() && op != Op::multiply))) return false;
    return !(now->is_signed && (overflowed || result != exact)) && give(result, a.block, a.detail);
  };
  const auto division = [&]() CAIRN_INLINE {
    if (!are_integers(operand(now->a), operand(now->b))) return false;
    const auto result = program::calculate(now->op, now->bits, operand(now->a).number, operand(now->b).number);
    return result && give(*result);
  };
  const auto shift = [&](Op op) CAIRN_INLINE {
    const Word& a = operand(now->a);
    const auto count = static_cast<uint64_t>(operand(now->b).number);
    if (!are_integers(a, operand(now->b)) || count >= now->bits || now->is_signed) return false;
    const uint64_t bits = program::as_unsigned(a.number, now->bits);
    return give(op == Op::shift_right ? a.number >> count
                                      : wrapped(op == Op::shift_left ? bits << count : bits >> count, now->bits));
  };
  const auto bitwise = [&](auto operation) CAIRN_INLINE {
    return are_integers(operand(now->a), operand(now->b)) &&
           give(operation(operand(now->a).number, operand(now->b).number));
  };
  const auto is_literal = [&](const Word& pointer)
                              CAIRN_INLINE { return memory_[pointer.block].storage == Storage::constant; };
  const auto relation = [&](Op op) CAIRN_INLINE {
    const Word& a = operand(now->a);
    const Word& b = operand(now->b);
    bool holds = op == Op::unequal;
    if (are_integers(a, b) || (a.block == Word::kSign && is_zero(b)) || (b.block == Word::kSign && is_zero(a))) {
      if constexpr (kOperands) coverage_->compare(now - code, a.number, b.number);
      holds = program::compare(op, a.number, b.number);
    } else if (a.is_pointer() && a.block == b.block) {
      holds = program::compare_offsets(op, a.number, b.number);
    } else if (op > Op::unequal || !a.is_pointer() ||
               (b.is_pointer() ? memory_.may_coincide(a, b) || is_literal(a) : !is_zero(b))) {
      return false;
    }
    if (!now->decides) return give(holds ? 1 : 0);
    registers[now->result] = {holds ? 1 : 0};
    --left;
    ++now;
    return branch(holds);
  };
  const auto load = [&]() CAIRN_INLINE {
    uint64_t offset = 0;
    const Block* block = block_at(offset);
    if (block == nullptr || !now->plain) return false;
    int64_t number = 0;
    const uint32_t tag = now->bits == 64   ? read_bytes<int64_t>(*block, offset, number)
                         : now->bits == 32 ? read_bytes<int32_t>(*block, offset, number)
                         : now->bits == 8  ? read_bytes<int8_t>(*block, offset, number)
                         : now->bits == 16 ? read_bytes<int16_t>(*block, offset, number)
                                           : Word::kUndefined;
    if (tag != Word::kInteger) {
      if (tag >= Word::kFirstMark || now->bits != pointer_bits) return false;
      number = wrapped(number - memory_[tag].lot.start, pointer_bits);
    }
    if (watches) orders_.note(block->born + 1, offset, now->bits / 8, false);
    return give(number, tag);
  };
  const bool has_threads = threads_.has_value();
  const auto store = [&]() CAIRN_INLINE {
    uint64_t offset = 0;
    Block* block = block_at(offset);
    const Word& value = operand(now->b);
    if (block == nullptr || block->read_only || block->rest == Word::kOpaque ||
        !(value.is_integer() || value.is_pointer()))
      return false;
    if (has_threads && threads_->has_home_in(operand(now->a).block)) return false;
    const auto number = static_cast<int64_t>(value.number + (value.is_pointer() ? memory_[value.block].lot.start : 0));
    switch (now->bits) {
      case 64: write_bytes<int64_t>(*block, offset, number, value.block); break;
      case 32: write_bytes<int32_t>(*block, offset, number, value.block); break;
      case 16: write_bytes<int16_t>(*block, offset, number, value.block); break;
      case 8: write_bytes<int8_t>(*block, offset, number, value.block); break;
      default: return false;
    }
    if (watches) orders_.note(block->born + 1, offset, now->bits / 8, true);
    return follow(now->next);
  };

  const auto carry_out = [&]() CAIRN_INLINE {
    switch (now->op) {
      case Op::copy: {
        const Word& a = operand(now->a);
        return a.block != Word::kUndefined && now->plain && give(a.number, a.block, a.detail);
      }
      case Op::add: return sum_or_product(Op::add);
      case Op::subtract: return sum_or_product(Op::subtract);
      case Op::multiply: return sum_or_product(Op::multiply);
      case Op::divide:
      case Op::divide_unsigned:
      case Op::remainder:
      case Op::remainder_unsigned: return division();
      case Op::shift_left: return shift(Op::shift_left);
      case Op::shift_right: return shift(Op::shift_right);
      case Op::shift_right_unsigned: return shift(Op::shift_right_unsigned);
      case Op::bit_and: return bitwise(std::bit_and());
      case Op::bit_or: return bitwise(std::bit_or());
      case Op::bit_xor: return bitwise(std::bit_xor());
      case Op::equal: return relation(Op::equal);
      case Op::unequal: return relation(Op::unequal);
      case Op::less: return relation(Op::less);
      case Op::at_most: return relation(Op::at_most);
      case Op::less_unsigned: return relation(Op::less_unsigned);
      case Op::at_most_unsigned: return relation(Op::at_most_unsigned);
      case Op::truncate: return operand(now->a).is_integer() && give(wrapped(operand(now->a).number, now->bits));
      case Op::zero_extend:
        return operand(now->a).is_integer() &&
               give(static_cast<int64_t>(program::as_unsigned(operand(now->a).number, now->bits)));
      case Op::index: {
        const Word& a = operand(now->a);
        return a.is_pointer() && operand(now->b).is_integer() &&
               give(program::indexed(a.number, operand(now->b).number, now->offset, pointer_bits), a.block, a.detail);
      }
      case Op::within:
        return are_integers(operand(now->a), operand(now->b)) && operand(now->a).number >= 0 &&
               operand(now->a).number < operand(now->b).number && follow(now->next);
      case Op::disjoint:
        return operand(now->a).is_pointer() && operand(now->b).is_pointer() &&
               operand(now->a).block != operand(now->b).block && follow(now->next);
      case Op::undefine:
        for (const Quick& one : std::span(now, now->count)) registers[one.result] = {0, Word::kUndefined};
        return follow(now->next);
      case Op::load: return load();
      case Op::store: return store();
      case Op::call: {
        const Quick* first = call_quickly(*now);
        if (first == nullptr) return false;
        registers = registers_.data() + frames_.back().first_register;
        if constexpr (kBranches) coverage_->branch(first - code, true);
        return follow({first, 1});
      }
      case Op::ret: {
        const Quick* site = return_quickly(*now);
        if (site == nullptr) return false;
        registers = registers_.data() + frames_.back().first_register;
        return follow(site->next);
      }
      case Op::jump: return follow(now->next);
      case Op::branch: return operand(now->a).is_integer() && branch(operand(now->a).number != 0);
      default: return false;
    }
  };

  while (left > 0 && carry_out()) continue;
  frames_.back().place.pc = now - executable_->code_of(frames_.back().place.function);
  steps_ = end - Quick::kMostSteps - left;
}

#undef CAIRN_INLINE

template void Interpreter::hurry<false, false>(uint64_t);
template void Interpreter::hurry<true, false>(uint64_t);
template void Interpreter::hurry<true, true>(uint64_t);

}  // namespace cairn::machine
