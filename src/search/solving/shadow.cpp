#include "search/solving/shadow.hpp"

#include "program/arithmetic.hpp"

namespace cairn::search {

using machine::Word;
using program::Instruction;
using program::Op;
using program::Role;

namespace {

constexpr size_t kMostTerms = 400000;
constexpr uint64_t kLongestTextFollowed = 256;

}  // namespace

void Shadow::follow(uint64_t steps, Budget& budget) {
  while (machine_.steps() < steps && machine_.ending() == machine::Ending::running &&
         formulas_.terms().size() < kMostTerms) {
    step();
    budget.tick(1 + machine_.take_effort());
  }
}

Formula& Shadow::register_at(uint32_t reg) {
  const size_t slot = machine_.frames().back().first_register + reg;
  if (slot >= registers_.size()) registers_.resize(2 * slot + 1, kNone);
  return registers_[slot];
}

Formula Shadow::term_of(const Value& value) {
  return value.formula != kNone ? value.formula : formulas_.constant(value.word.number);
}

void Shadow::add_turn(Turn::Kind kind, Formula condition) {
  turns_.push_back({kind, machine_.place(), machine_.own_frame().place, condition, facts_.size()});
}

void Shadow::avoid(Formula fault) {
  add_turn(Turn::Kind::fault, fault);
  facts_.push_back(formulas_.negation(fault));
}

void Shadow::step() {
  const Instruction& instruction = instruction_at(program_, machine_.place());
  operands_.clear();
  for (const program::Operand& operand : instruction.operands)
    operands_.push_back({machine_.peek(operand), operand.is_register() ? register_at(operand.index) : kNone});
  Formula result = evaluate(instruction);
  const size_t first_input = inputs_.size();
  if (!machine_.step()) return;

  if (instruction.op == Op::call) {
    const program::Function& callee = program_.functions[machine_.place().function];
    for (uint32_t reg = 0; reg < count(callee.registers); ++reg)
      register_at(reg) = reg < callee.parameters ? operands_[reg + 1].formula : kNone;
  } else if (instruction.op == Op::ret || instruction.op == Op::unwind) {
    const Instruction& site = instruction_at(program_, {machine_.place().function, machine_.place().pc - 1});
    for (uint32_t i = 0; i < site.results; ++i)
      register_at(site.result + i) = instruction.op == Op::ret && i < operands_.size() ? operands_[i].formula : kNone;
  } else if (instruction.results > 0) {
    const Word word = machine_.register_of(machine_.frames().back(), instruction.result);
    if (instruction.op == Op::input) result = input(inputs_.size() - 1);
    if (instruction.op == Op::system) result = system_call(instruction, word.number, first_input);
    if (instruction.op == Op::local || instruction.op == Op::allocate) {
      forget(word, INT64_MAX);
      sizes_[word.block] = operands_[0].formula;
    }
    if (instruction.op == Op::resize && word.number != 0) sizes_[operands_[0].word.block] = operands_[1].formula;
    for (uint32_t i = 0; i < instruction.results; ++i) register_at(instruction.result + i) = result;
  }
}

Formula Shadow::evaluate(const Instruction& instruction) {
  const unsigned word = program_.pointer_bits;
  if (instruction.op >= Op::load && instruction.op < Op::system) {
    if (instruction.op != Op::load) {
      touch_memory(instruction);
    } else if (access(operands_[0], instruction.offset, {{instruction.bits / 8}})) {
      return load({operands_[0].word.number + instruction.offset, operands_[0].word.block}, instruction.bits);
    }
    return kNone;
  }
  if (std::ranges::all_of(operands_, [](const Value& value) { return value.formula == kNone; })) return kNone;
  if (is_arithmetic(instruction.op) || is_comparison(instruction.op)) return arithmetic(instruction);
  const Value a = operands_[0];
  switch (instruction.op) {
    case Op::copy:
    case Op::confine: return a.formula;
    case Op::truncate: return a.word.is_integer() ? formulas_.fitted(a.formula, instruction.bits) : kNone;
    case Op::zero_extend: return a.word.is_integer() ? formulas_.without_sign(a.formula, instruction.bits) : kNone;
    case Op::index: {
      if (!operands_[1].word.is_integer()) return kNone;
      const Formula scale = formulas_.constant(instruction.offset);
      const Formula distance = formulas_.apply(Op::multiply, word, term_of(operands_[1]), scale);
      return formulas_.apply(Op::add, word, term_of(a), distance);
    }
    case Op::within: {
      const Formula limit = term_of(operands_[1]);
      avoid(formulas_.apply(Op::at_most_unsigned, word, limit, term_of(a)));
      return kNone;
    }
    case Op::branch: branch(instruction); return kNone;
    default: return kNone;
  }
}

Formula Shadow::arithmetic(const Instruction& instruction) {
  const Op op = instruction.op;
  const unsigned bits = instruction.bits;
  const Word x = operands_[0].word;
  const Word y = operands_[1].word;
  const bool in_one_block = x.is_pointer() && x.block == y.block && (op == Op::subtract || is_comparison(op));
  const bool displaces =
      (x.is_pointer() && y.is_integer() && op <= Op::subtract) || (x.is_integer() && y.is_pointer() && op == Op::add);
  if (bits == 0 || !(in_one_block || displaces || (x.is_integer() && y.is_integer()))) return kNone;
  const Formula a = term_of(operands_[0]);
  const Formula b = term_of(operands_[1]);
  if (operands_[1].formula != kNone && is_division(op))
    avoid(formulas_.apply(Op::equal, bits, b, formulas_.constant(0)));
  if (operands_[1].formula != kNone && is_shift(op))
    avoid(formulas_.apply(Op::at_most_unsigned, bits, formulas_.constant(bits), b));
  if (instruction.is_signed && x.is_integer() && y.is_integer() && !program::overflows(op, bits, x.number, y.number)) {
    if (op == Op::divide || op == Op::remainder) {
      const Formula least = formulas_.apply(Op::equal, bits, a, formulas_.constant(program::lowest(bits)));
      const Formula turns_sign = formulas_.apply(Op::equal, bits, b, formulas_.constant(-1));
      if (operands_[1].formula != kNone || y.number == -1) avoid(formulas_.apply(Op::bit_and, 1, least, turns_sign));
    } else if (const Formula overflows = formulas_.overflows(op, bits, a, b); program_.semantics.checks_overflow) {
      avoid(overflows);
    } else if (program_.semantics.assumes_defined_arithmetic()) {
      facts_.push_back(formulas_.negation(overflows));
    } else {
      add_turn(Turn::Kind::overflow, overflows);
    }
  }
  const Op meant = !in_one_block                ? op
                   : op == Op::less_unsigned    ? Op::less
                   : op == Op::at_most_unsigned ? Op::at_most
                                                : op;
  return formulas_.apply(meant, bits, a, b);
}

void Shadow::branch(const Instruction& instruction) {
  const Value condition = operands_[0];
  if (instruction.role == Role::proving || !condition.word.is_integer()) return;
  const bool taken = condition.word.number != 0;
  const unsigned bits = formulas_.terms()[condition.formula].bits;
  const Formula other =
      formulas_.apply(taken ? Op::equal : Op::unequal, bits, condition.formula, formulas_.constant(0));
  add_turn(taken ? Turn::Kind::not_taken : Turn::Kind::taken, other);
  facts_.push_back(formulas_.negation(other));
}

Formula Shadow::input(size_t number) {
  const Request& request = inputs_[number].request;
  const program::Choice choice = request.choice;
  const bool is_data =
      choice == program::Choice::value || choice == program::Choice::byte || choice == program::Choice::character;
  if (!is_data || request.lowest == request.highest) return kNone;
  const Formula variable = formulas_.variable(number, request);
  const unsigned bits = formulas_.terms()[variable].bits;
  // A byte that became the end of its text would change what all the later ones mean.
  const bool is_within_text = choice != program::Choice::value && inputs_[number].value != request.usual();
  const int64_t lowest = request.lowest + (is_within_text ? 1 : 0);
  if (lowest > program::lowest(bits))
    facts_.push_back(formulas_.apply(Op::at_most, bits, formulas_.constant(lowest), variable));
  if (request.highest < program::highest(bits))
    facts_.push_back(formulas_.apply(Op::at_most, bits, variable, formulas_.constant(request.highest)));
  return variable;
}

Formula Shadow::system_call(const Instruction& instruction, int64_t result, size_t first_input) {
  const std::string& name = instruction.text;
  if (name == "text_push") {
    text_.push_back(operands_[0].formula);
  } else if (name == "text_pop") {
    const Formula byte = popped_ < text_.size() ? text_[popped_++] : kNone;
    return byte == kNone ? kNone : formulas_.without_sign(byte, 8);
  } else if (name == "file_unread") {
    unread_[operands_[0].word.number].push_back(operands_[1].formula);
  } else if (name == "file_read") {
    std::vector<Formula>& unread = unread_[operands_[0].word.number];
    if (inputs_.size() > first_input) unread.assign(1, input(inputs_.size() - 1));
    if (unread.empty()) return kNone;
    const Formula byte = unread.back();
    unread.pop_back();
    return byte;
  } else if (name.starts_with("text_") && name != "text_parsed") {
    text_.clear();
    popped_ = 0;
    // An argument or a variable is made of the characters that were chosen, but for the 0 at their end.
    const bool is_chosen = result >= 0 && inputs_.size() == first_input + result + 1;
    for (size_t number = first_input; is_chosen && number + 1 < inputs_.size(); ++number)
      text_.push_back(input(number));
    if (!is_chosen && result > 0) text_.resize(result, kNone);
  }
  return kNone;
}

bool Shadow::access(const Value& address, int64_t offset, const Value& length) {
  if (!address.word.is_pointer() || !length.word.is_integer()) return false;
  const machine::Block& block = machine_.memory()[address.word.block];
  const uint64_t start = static_cast<uint64_t>(address.word.number) + offset;
  if (!block.alive || start > block.size || static_cast<uint64_t>(length.word.number) > block.size - start)
    return false;
  const auto found = sizes_.find(address.word.block);
  const Value size{{static_cast<int64_t>(block.size)}, found != sizes_.end() ? found->second : kNone};
  if (address.formula == kNone && size.formula == kNone && length.formula == kNone) return true;
  const unsigned bits = program_.pointer_bits;
  const Formula first = formulas_.apply(Op::add, bits, term_of(address), formulas_.constant(offset));
  const Formula whole = term_of(size);
  const Formula left = formulas_.apply(Op::subtract, bits, whole, first);
  const Formula too_long = formulas_.apply(Op::less_unsigned, bits, left, term_of(length));
  avoid(formulas_.apply(Op::bit_or, 1, formulas_.apply(Op::less_unsigned, bits, whole, first), too_long));
  return true;
}

Formula Shadow::load(Word address, unsigned bits) {
  const int64_t size = bits / 8;
  const auto first = bytes_.lower_bound({address.block, address.number});
  const auto end = bytes_.lower_bound({address.block, address.number + size});
  if (first == end) return kNone;
  const Formula whole = first->second.whole;
  const auto is_in_place = [&](const auto& byte) {
    return byte.second.whole == whole && byte.second.index == byte.first.second - address.number;
  };
  if (std::count_if(first, end, is_in_place) == size) return formulas_.fitted(whole, bits);
  if (!machine_.memory().peek(address, bits).is_integer()) return kNone;
  Formula value = kNone;
  for (int64_t offset = address.number; offset < address.number + size; ++offset) {
    const auto known = bytes_.find({address.block, offset});
    const Formula byte = known != bytes_.end()
                             ? formulas_.byte_of(known->second.whole, known->second.index)
                             : formulas_.constant(machine_.memory()[address.block].byte_at(offset), 8);
    value = value == kNone ? byte : formulas_.joined(byte, value);
  }
  return value;
}

void Shadow::forget(Word address, uint64_t length) {
  bytes_.erase(bytes_.lower_bound({address.block, address.number}),
               bytes_.lower_bound({address.block, address.number + length}));
}

void Shadow::copy(Word to, Word from, uint64_t length) {
  const std::vector<std::pair<Address, Byte>> moved(bytes_.lower_bound({from.block, from.number}),
                                                    bytes_.lower_bound({from.block, from.number + length}));
  forget(to, length);
  for (const auto& [address, byte] : moved) bytes_[{to.block, address.second - from.number + to.number}] = byte;
}

void Shadow::touch_memory(const Instruction& instruction) {
  const Word first = operands_.empty() ? Word() : operands_[0].word;
  switch (instruction.op) {
    case Op::store: {
      if (!access(operands_[0], instruction.offset, {{instruction.bits / 8}})) break;
      const Word address{first.number + instruction.offset, first.block};
      forget(address, instruction.bits / 8);
      for (uint8_t i = 0; operands_[1].formula != kNone && i < instruction.bits / 8; ++i)
        bytes_[{address.block, address.number + i}] = {operands_[1].formula, i};
      break;
    }
    case Op::fill:
      if (instruction.bits == 8 && access(operands_[0], 0, operands_[2])) forget(first, operands_[2].word.number);
      break;
    case Op::move:
      if (access(operands_[1], 0, operands_[2]) && access(operands_[0], 0, operands_[2]))
        copy(first, operands_[1].word, operands_[2].word.number);
      break;
    case Op::move_block:
      if (operands_[1].word.is_pointer()) copy(first, {0, operands_[1].word.block}, INT64_MAX);
      break;
    case Op::probe: access(operands_[0], 0, operands_[1]); break;
    case Op::scan: scan(instruction); break;
    case Op::compare: compare(instruction); break;
    default: break;
  }
}

void Shadow::scan(const Instruction& instruction) {
  const unsigned bits = instruction.bits;
  const int64_t wanted = program::wrapped(operands_[2].word.number, bits);
  const uint64_t limit = std::min<uint64_t>(operands_[1].word.number, kLongestTextFollowed);
  Word address = operands_[0].word;
  for (uint64_t i = 0; i < limit && access({address}, 0, {{bits / 8}}); ++i, address.number += bits / 8) {
    const Value found{machine_.memory().peek(address, bits), load(address, bits)};
    const bool stops = found.word.number == wanted;
    if (found.word.is_integer() && (found.formula != kNone || operands_[2].formula != kNone)) {
      const Formula sought = term_of(operands_[2]);
      const Formula other = formulas_.apply(stops ? Op::unequal : Op::equal, bits, term_of(found), sought);
      if (wanted != 0 && !stops) add_turn(Turn::Kind::taken, other);
      facts_.push_back(formulas_.negation(other));
    }
    if (stops) break;
  }
}

/// The other way is that the two are equal, as far as the shorter of them goes.
void Shadow::compare(const Instruction& instruction) {
  const uint64_t limit = std::min<uint64_t>(operands_[2].word.number, kLongestTextFollowed);
  Word a = operands_[0].word;
  Word b = operands_[1].word;
  Formula all_equal = kNone;
  bool differ = false;
  for (uint64_t i = 0; i < limit && access({a}, 0, {{1}}) && access({b}, 0, {{1}}); ++i, ++a.number, ++b.number) {
    const Value x{machine_.memory().peek(a, 8), load(a, 8)};
    const Value y{machine_.memory().peek(b, 8), load(b, 8)};
    if (!x.word.is_integer() || !y.word.is_integer()) break;
    if (x.formula != kNone || y.formula != kNone) {
      const Formula second = term_of(y);
      const Formula equal = formulas_.apply(Op::equal, 8, term_of(x), second);
      all_equal = all_equal == kNone ? equal : formulas_.apply(Op::bit_and, 1, all_equal, equal);
    } else if (x.word.number != y.word.number) {
      break;
    }
    differ = differ || x.word.number != y.word.number;
    if (instruction.role == Role::text && (x.word.number == 0 || y.word.number == 0)) break;
  }
  if (all_equal == kNone) return;
  if (differ) add_turn(Turn::Kind::taken, all_equal);
  facts_.push_back(differ ? formulas_.negation(all_equal) : all_equal);
}

}  // namespace cairn::search
