// The executor's arithmetic and comparisons. A comparison splits the state at once, and narrows its operands.
#include <set>

#include "analysis/executor.hpp"

namespace cairn::analysis {

using program::Op;

void Executor::narrow(State& state, const Value& integer, const Range& range) {
  if (!integer.is_symbol() || state.symbols[integer.id].range == range) return;
  Symbol& symbol = state.symbols[integer.id];
  symbol.range = range;
  if (symbol.input != kNone) state.trace = traces_.revise(state.trace, symbol.input, range.simplest());
  const auto pass_on = [&](uint32_t other, int64_t step, unsigned bits) {
    const std::optional<Range> moved = shifted(range, step, bits);
    const std::optional<Range> both = moved ? meet(*moved, state.symbols[other].range) : std::nullopt;
    if (both && both->span() < state.symbols[other].range.span()) narrow(state, {Value::Kind::symbol, other}, *both);
  };
  if (symbol.base != kNone) pass_on(symbol.base, -symbol.step, symbol.bits);
  for (uint32_t other = 0; other < count(state.symbols); ++other) {
    if (state.symbols[other].base == integer.id) pass_on(other, state.symbols[other].step, state.symbols[other].bits);
  }
}

/// If the integer has several values, the state is replaced by a case for each.
std::optional<int64_t> Executor::number(const Value& integer, const char* role) {
  if (!integer.is_integer())
    raise(Alarm::Kind::unsupported, std::string(role) + " that is an address is not supported");
  const Range range = state_->range_of(integer);
  if (range.single()) return range.low;
  std::set<int64_t> values;
  if (range.span() < kMaxCases) {
    for (uint64_t i = 0; i <= range.span(); ++i) values.insert(range.low + static_cast<int64_t>(i));
  } else if (domain_ != nullptr) {
    raise(Alarm::Kind::doubt, std::string(role) + " has no small bound that the analysis knows of");
  } else {
    values = {range.low, range.high, range.simplest(), 1, 2};
    sampled_ = true;
  }
  for (const int64_t value : values) {
    budget_.tick(4 + state_->objects.size());
    if (range.contains(value)) narrow(forks_->emplace_back(*state_), integer, Range::of(value));
  }
  return std::nullopt;
}

std::optional<Value> Executor::calculate_address(const program::Instruction& instruction, Value a, Value b) const {
  if (instruction.op == Op::subtract && !a.is_integer() && a.kind == b.kind && a.id == b.id)
    return Value::of(
        program::wrapped(static_cast<uint64_t>(a.number) - static_cast<uint64_t>(b.number), instruction.bits));
  if (a.is_integer() && (instruction.op == Op::add || instruction.op >= Op::bit_and)) std::swap(a, b);
  if (a.is_integer() || !b.is_integer() || !state_->range_of(b).single()) return std::nullopt;
  unsigned alignment = 1;
  if (a.is_pointer())
    alignment = alignment_of(state_->objects[a.id].storage == Storage::heap, program_, state_->objects[a.id].record);
  const int64_t number = state_->range_of(b).low;
  if (const auto offset = displaced(instruction, a.number, number, alignment))
    return Value{a.kind, a.id, *offset, a.member_end};
  if (const auto tag = tag_of(instruction, a.number, number, alignment)) return Value::of(*tag);
  return std::nullopt;
}

Stop Executor::calculate(const program::Instruction& instruction) {
  const Op op = instruction.op;
  const Value a = operand(0);
  const Value b = operand(1);
  if (is_division(op) && b.is_integer() && state_->range_of(b).contains(0))
    raise(Alarm::Kind::doubt, "a divisor may be 0");
  if (!a.is_integer() || !b.is_integer()) {
    const Value& offset = a.is_integer() ? a : b;
    if (offset.is_symbol() && state_->range_of(offset).span() < kMaxCases && !number(offset, "an offset"))
      return Stop::replaced;
    const std::optional<Value> result = calculate_address(instruction, a, b);
    finish(*state_, result ? *result : state_->integer(Range::all(instruction.bits)));
    return Stop::none;
  }
  const Range first = state_->range_of(a);
  const Range second = state_->range_of(b);
  const bool assumes = program_.semantics.assumes_defined_arithmetic() || instruction.role == program::Role::exact;
  const bool checks = program_.semantics.checks_overflow;
  if (!assumes && ((is_shift(op) && !Range{0, instruction.bits - 1}.covers(second)) ||
                   ((op == Op::divide || op == Op::remainder) && second.contains(-1) &&
                    first.contains(program::lowest(instruction.bits)))))
    raise(Alarm::Kind::doubt, "a shift may go too far, or a quotient may not fit");
  for (const int64_t x : {first.low, first.high}) {
    if (checks && instruction.is_signed &&
        (program::overflows(op, instruction.bits, x, second.low) ||
         program::overflows(op, instruction.bits, x, second.high)))
      raise(Alarm::Kind::doubt, "arithmetic may overflow");
  }
  if (first.single() && second.single()) {
    const std::optional<int64_t> result = program::calculate(op, instruction.bits, first.low, second.low);
    if (!result || (instruction.is_signed && (assumes || checks) &&
                    program::overflows(op, instruction.bits, first.low, second.low)))
      raise(Alarm::Kind::doubt, "arithmetic may overflow");
    finish(*state_, Value::of(*result));
    return Stop::none;
  }
  const bool steps =
      (op == Op::add || op == Op::subtract) && second.single() && second.low == static_cast<int16_t>(second.low);
  const int64_t step = !steps ? 0 : op == Op::add ? second.low : -second.low;
  const std::optional<Range> moved = steps ? shifted(first, step, instruction.bits) : std::nullopt;
  // Neither a measure nor an endless run may rest on the assumption that nothing overflows.
  const bool wraps = !assumes || watch_.input || watch_.loop != nullptr || watch_.recursion != kNone;
  const Range range = wraps ? result_of({op, instruction.bits}, first, second) : result_of(instruction, first, second);
  const Value result = state_->integer(moved ? *moved : range);
  if (steps && result.is_symbol()) {
    const Symbol from = state_->symbols[a.id];
    const bool chained = from.base != kNone && from.bits == instruction.bits;
    Symbol& sum = state_->symbols[result.id];
    sum = {sum.range, kNone, chained ? from.base : a.id, step + (chained ? from.step : 0), instruction.bits};
  }
  finish(*state_, result);
  return Stop::none;
}

Stop Executor::convert(const program::Instruction& instruction) {
  const Value a = operand(0);
  const bool truncates = instruction.op == Op::truncate;
  const Range range = a.is_integer() ? state_->range_of(a) : Range::all(truncates ? 64 : instruction.bits);
  if (range.single()) {
    finish(*state_, Value::of(converted(instruction, range.low)));
  } else {
    const bool unchanged = a.is_integer() && (truncates ? Range::all(instruction.bits).covers(range) : range.low >= 0);
    finish(*state_, unchanged ? a : state_->integer(result_of(instruction, range, range)));
  }
  return Stop::none;
}

/// Nothing if the outcome depends on where blocks lie.
std::optional<bool> Executor::compare_addresses(Op op, const Value& a, const Value& b) const {
  if (a.kind == b.kind && a.id == b.id) return compare_offsets(op, a.number, b.number);
  const auto unsure = [&](const Value& value, const Value& other) {
    if (value.is_integer())
      return !Range{1 - program::kNullPage, program::kNullPage - 1}.covers(state_->range_of(value));
    return value.is_pointer() && state_->objects[value.id].reusable && !other.is_integer();
  };
  if ((op != Op::equal && op != Op::unequal) || unsure(a, b) || unsure(b, a)) return std::nullopt;
  const Value& later = a.number > b.number ? a : b;
  if (!a.is_integer() && !b.is_integer() && a.number != b.number) {
    const uint64_t size =
        !later.is_pointer()
            ? (later.id < program_.functions.size() ? 1 : program_.globals[later.id - program_.functions.size()].size)
        : state_->objects[later.id].form == Form::cell ? state_->objects[later.id].size
                                                       : UINT32_MAX;
    if (static_cast<uint64_t>(std::abs(a.number - b.number)) >= size) return std::nullopt;
  }
  return op == Op::unequal;
}

/// Calls `then(state, outcome)` for each outcome that is possible.
template <class Then>
Stop Executor::decide(Op op, Value a, Value b, const Then& then) {
  std::array<std::optional<std::pair<Range, Range>>, 2> cases;
  const bool integers = a.is_integer() && b.is_integer();
  if (integers && a != b) {
    for (const bool outcome : {false, true})
      cases[outcome ? 1 : 0] = assuming(op, outcome, state_->range_of(a), state_->range_of(b));
  } else {
    const std::optional<bool> known = compare_addresses(op, a, b);
    if (known != true) cases[0].emplace();
    if (known != false) cases[1].emplace();
  }
  if (!cases[0] && !cases[1]) return Stop::replaced;
  for (const bool outcome : {true, false}) {
    const auto& ranges = cases[outcome ? 1 : 0];
    if (!ranges) continue;
    const bool forks = outcome && cases[0];
    if (forks) budget_.tick(4 + state_->objects.size());
    State& state = forks ? forks_->emplace_back(*state_) : *state_;
    if (integers && a != b) {
      narrow(state, a, ranges->first);
      narrow(state, b, ranges->second);
    }
    then(state, outcome);
  }
  return Stop::none;
}

Stop Executor::compare(const program::Instruction& instruction) {
  const Value a = operand(0);
  const Value b = operand(1);
  if (a.is_number() && b.is_number()) {
    finish(*state_, Value::of(program::compare(instruction.op, a.number, b.number) ? 1 : 0));
    return Stop::none;
  }
  return decide(instruction.op, a, b, [&](State& state, bool outcome) { finish(state, Value::of(outcome ? 1 : 0)); });
}

Stop Executor::branch(const program::Instruction& instruction) {
  const auto go = [&](State& state, bool taken) {
    state.frames.back().place.pc = taken ? instruction.target : instruction.otherwise;
  };
  const Value condition = operand(0);
  if (!condition.is_number()) return decide(Op::unequal, condition, Value::of(0), go);
  go(*state_, condition.number != 0);
  return Stop::none;
}

}  // namespace cairn::analysis
