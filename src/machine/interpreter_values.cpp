// The interpreter's arithmetic. Uninitialised bits spread as in MemorySanitizer (Stepanov and Serebryany, CGO 2015),
// and only count when they steer the run.
#include <fmt/core.h>

#include "machine/interpreter.hpp"
#include "machine/signs.hpp"
#include "program/arithmetic.hpp"
#include "program/routines.hpp"
#include "support/diagnostic.hpp"

namespace cairn::machine {

using program::Instruction;
using program::Op;

namespace {

constexpr size_t kMostOverflowsNoted = 4;
constexpr Word kNotModelled{0, Word::kOpaque};
constexpr const char* kNoResult = "the arithmetic divides by 0, has a quotient that does not fit, or shifts too far";

/// The bits of the result that depend on those of the masks.
uint64_t spread(const Instruction& instruction, int64_t a, uint64_t unset_a, int64_t b, uint64_t unset_b) {
  const uint64_t either = unset_a | unset_b;
  switch (instruction.op) {
    case Op::bit_and: return (unset_a & unset_b) | (unset_a & b) | (unset_b & a);
    case Op::bit_or: return (unset_a & unset_b) | (unset_a & ~b) | (unset_b & ~a);
    case Op::bit_xor: return either;
    case Op::add:
    case Op::subtract:
    case Op::multiply: return either | -either;
    default:
      if (!is_shift(instruction.op) || unset_b != 0) return UINT64_MAX;
      return program::calculate(instruction.op, instruction.bits, static_cast<int64_t>(unset_a), b).value_or(-1);
  }
}

}  // namespace

Word Interpreter::numeric(Word word) {
  if (word.block == Word::kSign) {
    if (dependence_.on_magnitude.function == kNone) dependence_.on_magnitude = own_frame().place;
    return word.plain();
  }
  if (!word.is_pointer() && word.block != Word::kFragment) return word;
  dependence_.on_addresses = true;
  if (memory_.addresses_overlap())
    stop(Ending::inconclusive, "the run uses the addresses of blocks that are too large");
  return {memory_.expose(word)};
}

Word Interpreter::decisive(Word word, const char* what) {
  if (word.block == Word::kOpaque)
    stop(Ending::inconclusive, fmt::format("{} depends on a value from outside the program", what));
  if (word.block != Word::kTainted) return word.is_pointer() ? word : numeric(word);
  if (program_->semantics.checks_initialisation)
    stop(Ending::uninitialised, fmt::format("{} depends on uninitialised memory", what));
  dependence_.on_garbage = true;
  return {word.number};
}

int64_t Interpreter::integer(const program::Operand& operand, const char* what) {
  return numeric(decisive(value(operand), what)).number;
}

uint64_t Interpreter::length(const program::Operand& operand) {
  return program::as_unsigned(integer(operand, "a size"), program_->pointer_bits);
}

void Interpreter::overflow() {
  constexpr const char* kProblem = "signed arithmetic overflows";
  if (instruction_at(*program_, place()).role == program::Role::exact) stop(Ending::cut);
  if (program_->semantics.checks_overflow) stop(Ending::overflow, kProblem);
  if (program_->semantics.assumes_defined_arithmetic()) stop(Ending::undefined, kProblem);
  if (overflows_.size() < kMostOverflowsNoted && std::ranges::count(overflows_, own_frame().place) == 0)
    overflows_.push_back(own_frame().place);
}

Word Interpreter::arithmetic(const Instruction& instruction, Word a, Word b) {
  const Op op = instruction.op;
  if (a.block == Word::kSign || b.block == Word::kSign) {
    if (const std::optional<Word> result = arithmetic_of_signs(op, a, b)) return *result;
    for (Word* word : {&a, &b}) *word = word->is_pointer() ? *word : numeric(*word);
  }
  if (op == Op::subtract && a.is_pointer() && a.block == b.block)
    return {program::wrapped(static_cast<uint64_t>(a.number) - static_cast<uint64_t>(b.number), instruction.bits)};
  if (b.is_pointer() && !a.is_pointer() && (op == Op::add || op >= Op::bit_and)) std::swap(a, b);
  if (a.is_pointer() && b.block == Word::kTainted) b = decisive(b, "an address");
  if (a.is_pointer() && b.is_integer()) {
    const Block& block = memory_[a.block];
    const bool is_mapping =
        block.storage == Storage::environment && instruction_at(*program_, block.created).offset != 0;
    const unsigned alignment = alignment_of(block.storage == Storage::heap || is_mapping, *program_, block.record);
    if (const auto offset = displaced(instruction, a.number, b.number, alignment)) return {*offset, a.block, a.detail};
    if (const auto tag = tag_of(instruction, a.number, b.number, alignment)) return {*tag};
  }
  a = numeric(a);
  b = numeric(b);
  return a.block == Word::kOpaque || b.block == Word::kOpaque ? kNotModelled : integer_arithmetic(instruction, a, b);
}

Word Interpreter::integer_arithmetic(const Instruction& instruction, Word a, Word b) {
  const Op op = instruction.op;
  const unsigned bits = instruction.bits;
  const bool clean = a.is_integer() && b.is_integer();
  const bool checked = program_->semantics.checks_overflow && instruction.is_signed;
  const bool may_trap = (is_division(op) || is_shift(op)) && (!b.is_integer() || b.number == -1);
  if (!clean && (checked || may_trap)) dependence_.on_garbage = true;
  if (instruction.is_signed && program::overflows(op, bits, a.number, b.number) && (checked || !is_division(op)))
    overflow();
  const std::optional<int64_t> result = program::calculate(op, bits, a.number, b.number);
  if (!result) stop(Ending::undefined, kNoResult);
  if (clean) return {*result};
  const uint64_t unset = spread(instruction, a.number, memory_.mask_of(a), b.number, memory_.mask_of(b));
  return memory_.tainted(*result, program::wrapped(unset, bits));
}

/// Nothing if more than the order of the two blocks may matter.
std::optional<bool> Interpreter::lies_before(Word a, Word b) {
  constexpr size_t kMostPairs = 10;
  if (!liberties_ || !a.is_pointer() || !b.is_pointer() || memory_.may_coincide(a, b)) return std::nullopt;
  const Block& first = memory_[a.block];
  const Block& second = memory_[b.block];
  const auto holds = [](const Block& block, Word pointer) {
    return block.alive && static_cast<uint64_t>(pointer.number) <= block.size;
  };
  // A linker may put one constant into the end of another.
  const bool may_overlap = first.storage <= Storage::constant && second.storage <= Storage::constant;
  if (!holds(first, a) || !holds(second, b) || may_overlap || memory_.addresses_overlap()) return std::nullopt;
  const auto [entry, added] = liberties_->reversals.try_emplace(std::minmax(first.born, second.born), false);
  if (liberties_->reversals.size() > kMostPairs) return std::nullopt;
  if (added) entry->second = choose_liberty();
  return (first.lot.start < second.lot.start) != entry->second;
}

bool Interpreter::are_merged(Word a, Word b) {
  if (!liberties_ || !memory_.may_be_merged(a, b)) return false;
  if (a.block > b.block) std::swap(a, b);
  const auto [entry, added] = liberties_->mergers.try_emplace({a.block, b.block, a.number - b.number}, false);
  if (added) entry->second = choose_liberty();
  return entry->second;
}

Word Interpreter::comparison(Op op, Word a, Word b) {
  const auto truth = [](bool holds) { return Word{holds ? 1 : 0}; };
  if (a.block == Word::kOpaque || b.block == Word::kOpaque) return kNotModelled;
  if (a.block == Word::kSign || b.block == Word::kSign) {
    const bool settled = signs_settle(op, a, b);
    for (Word* word : {&a, &b}) {
      if (word->block == Word::kSign) *word = settled ? word->plain() : numeric(*word);
    }
  }
  const bool equality = op == Op::equal || op == Op::unequal;
  if (equality && a.is_pointer() && b.is_pointer() && a.block != b.block && are_merged(a, b))
    return truth(op == Op::equal);
  if (a.is_pointer() && a.block == b.block) return truth(program::compare_offsets(op, a.number, b.number));
  if (a.is_pointer() || b.is_pointer()) {
    const Word other = a.is_pointer() ? b : a;
    const bool is_null = other.is_integer() && program::is_near_null(other.number);
    if (equality && (other.is_pointer() ? !memory_.may_coincide(a, b) : is_null)) return truth(op == Op::unequal);
    if (const auto before = op >= Op::less_unsigned ? lies_before(a, b) : std::nullopt) return truth(*before);
    // No block lies at 0.
    if (op < Op::less_unsigned || !other.is_integer() || other.number != 0) {
      dependence_.on_addresses = true;
      if (memory_.addresses_overlap()) numeric(a.is_pointer() ? a : b);
    }
  }
  if (a.block == Word::kFragment) a = numeric(a);
  if (b.block == Word::kFragment) b = numeric(b);
  const int64_t first = memory_.bits_of(a);
  const int64_t second = memory_.bits_of(b);
  if (coverage_ != nullptr && !a.is_pointer() && !b.is_pointer())
    coverage_->compare(executable_->number_of(place()), first, second);
  const uint64_t unset = memory_.mask_of(a) | memory_.mask_of(b);
  const bool settled = unset == 0 || (equality && ((first ^ second) & ~unset) != 0);
  return memory_.tainted(program::compare(op, first, second) ? 1 : 0, settled ? 0 : 1);
}

Word Interpreter::conversion(const Instruction& instruction, Word a) {
  a = numeric(a);
  if (a.block == Word::kOpaque) return a;
  return memory_.tainted(converted(instruction, a.number),
                         converted(instruction, static_cast<int64_t>(memory_.mask_of(a))));
}

Word Interpreter::element(const Instruction& instruction) {
  Word base = value(instruction.operands[0]);
  Word index = value(instruction.operands[1]);
  // As in `(char *)0 + (uintptr_t)p`.
  if (index.is_pointer() && base.is_integer() && instruction.offset == 1) std::swap(base, index);
  if (!base.is_pointer()) base = numeric(base);
  index = numeric(index);
  if (base.block == Word::kOpaque || index.block == Word::kOpaque) {
    numeric(base);
    return kNotModelled;
  }
  const int64_t number = decisive(index, "an address").number;
  const unsigned bits = program_->pointer_bits;
  base.number = base.is_pointer()
                    ? program::indexed(base.number, number, instruction.offset, bits)
                    : program::wrapped(base.number + static_cast<uint64_t>(number) * instruction.offset, bits);
  return base;
}

void Interpreter::check_index(const Instruction& instruction) {
  if (instruction.role == program::Role::boolean) {
    // An uninitialised one counts once it steers the run.
    const Word byte = numeric(value(instruction.operands[0]));
    if (byte.is_integer() && byte.number != 0 && byte.number != 1)
      stop(Ending::undefined, fmt::format("a _Bool is read that holds {}", byte.number & UINT8_MAX));
    return;
  }
  const int64_t index = integer(instruction.operands[0], "an address");
  const int64_t size = integer(instruction.operands[1], "a size");
  if (index >= 0 && index < size) return;
  if (size == program::highest(program_->pointer_bits))
    stop(Ending::invalid_deref, fmt::format("the index {} is outside a member array", index));
  stop(Ending::invalid_deref, fmt::format("the index {} is outside {} of {}", index,
                                          program_->garbage_collected              ? "an array"
                                          : instruction.role == program::Role::row ? "a row"
                                                                                   : "a member array",
                                          counted(size, "element")));
}

void Interpreter::check_disjoint(const Instruction& instruction) {
  const auto address = [&](size_t index) {
    const Word word = value(instruction.operands[index]);
    return word.is_integer() ? pointer(word) : word;
  };
  const Word a = address(0);
  const Word b = address(1);
  if (a.is_pointer() && a.block == b.block && a.number < b.number + instruction.operands[3].number &&
      b.number < a.number + instruction.operands[2].number)
    stop(Ending::undefined, "an expression changes an object, and uses it by another name in no defined order");
}

void Interpreter::compute(const Instruction& instruction) {
  using Status = program::Computed::Status;
  std::array<int64_t, program::kMostRoutineOperands> operands{};
  bool opaque = false;
  bool unset = false;
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    const Word word = numeric(value(instruction.operands[i]));
    operands[i] = word.number;
    opaque = opaque || word.block == Word::kOpaque;
    unset = unset || word.block == Word::kTainted;
  }
  const program::Computed computed = run_routine(instruction, operands);
  if (instruction.routine == program::Routine::wide) {
    if (opaque) decisive(kNotModelled, "wide arithmetic");
    if (unset) dependence_.on_garbage = true;
  }
  if (computed.status == Status::undefined) stop(Ending::undefined, kNoResult);
  if (computed.status == Status::overflowed) overflow();
  if (computed.status == Status::arbitrary) dependence_.on_conversion = true;
  const std::vector<program::Register>& registers = program_->functions[place().function].registers;
  for (uint32_t i = 0; i < instruction.results; ++i) {
    const uint64_t mask = unset ? program::wrapped(UINT64_MAX, registers[instruction.result + i].bits) : 0;
    register_at(instruction.result + i) = opaque ? kNotModelled : memory_.tainted(computed.parts[i], mask);
  }
}

}  // namespace cairn::machine
