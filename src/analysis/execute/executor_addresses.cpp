// The executor's arithmetic and comparisons, where the operands may be addresses. An address that goes through anything
// but a displacement becomes any integer, which leads nowhere.
#include "analysis/execute/executor.hpp"
#include "program/literals.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;

namespace {

constexpr int64_t kLargestScale = 1 << 24;

/// Whether both are functions, and one of them is made up and stands for any, as `<callback>` does.
bool has_stand_in(const program::Program& program, const Value& a, const Value& b) {
  const auto is_function = [&](const Value& one) {
    return one.kind == Value::Kind::fixed && one.id < program.functions.size();
  };
  return is_function(a) && is_function(b) &&
         (program.functions[a.id].name.starts_with('<') || program.functions[b.id].name.starts_with('<'));
}

}  // namespace

Value Executor::displaced(Value address, const Linear& distance) {
  Linear offset = cases_.linear(address) + distance;
  const unsigned bits = program_.pointer_bits;
  const Range offsets = setting_.subject.offsets();
  // In a block that fills more than half of the address space, a long way forwards looks like one backwards.
  if (bits < 64 && address.is_pointer() && state_.objects[address.id].form == Form::cell) {
    const Linear extent = cases_.linear(state_.objects[address.id].extent);
    const Linear around = offset + (Wide{1} << bits);
    if (state_.numbers.rough_bounds(extent).high > program::highest(bits) && cases_.decide(extent - around))
      offset = around;
  }
  if (!cases_.decide(offset - offsets.low) || !cases_.decide(offsets.high - offset))
    return state_.integer(Range::all(bits));
  address.term = cases_.term(offset);
  return address;
}

std::optional<Value> Executor::calculate_address(const Instruction& instruction, Value a, Value b) {
  const Op op = instruction.op;
  if (op == Op::subtract && a.is_address() && a.kind == b.kind && a.id == b.id)
    return Value::of(integers_.calculate({op, instruction.bits}, a.term, b.term));
  if (a.is_integer() && (op == Op::add || op >= Op::bit_and)) std::swap(a, b);
  if (!a.is_address() || !b.is_integer()) return std::nullopt;
  if (op == Op::add || op == Op::subtract) return displaced(a, op == Op::add ? cases_.linear(b) : -cases_.linear(b));
  if (!b.is_number()) return std::nullopt;
  const unsigned alignment = a.is_pointer() ? alignment_of(state_.objects[a.id].storage == Storage::heap, program_,
                                                           state_.objects[a.id].record)
                                            : 1;
  // Only the low bits of the offset matter, so it is enough to know those.
  const Linear offset = cases_.linear(a);
  if (offset.content() % alignment != 0) return std::nullopt;
  const int64_t low = residue(offset.constant, alignment);
  if (const auto changed = program::displaced(instruction, low, b.number(), alignment))
    return displaced(a, *changed - low);
  if (const auto tag = tag_of(instruction, low, b.number(), alignment)) return Value::of(*tag);
  return std::nullopt;
}

Value Executor::calculate(const Instruction& instruction) {
  const Value a = operand(0);
  const Value b = operand(1);
  if (a.is_integer() && b.is_integer()) return Value::of(integers_.calculate(instruction, a.term, b.term));
  if ((a.is_undefined() || b.is_undefined()) && !is_division(instruction.op) &&
      !(is_shift(instruction.op) && !b.is_number()))
    return {};
  if (a.is_address() && instruction.op == Op::add && a.term.is_constant() && b.is_number() &&
      std::max(magnitude(a.number()), magnitude(b.number())) < kLargestScale)
    return {a.kind, false, a.member, a.id, {a.number() + b.number()}};
  if (const std::optional<Value> result = calculate_address(instruction, a, b)) return *result;
  cases_.prepare();
  const Term first = integer(0);
  return Value::of(integers_.calculate(instruction, first, integer(1)));
}

Value Executor::element(const Instruction& instruction) {
  Value base = operand(0);
  const Linear index = linear(1);
  if (base.is_undefined()) return {};
  const bool is_linear = index.is_constant() || (magnitude(instruction.offset) <= kLargestScale &&
                                                 index.largest_coefficient() <= kLargestScale / 16);
  if (!is_linear) return state_.integer(Range::all(program_.pointer_bits));
  base = displaced(base, index * instruction.offset);
  if (base.is_pointer() && instruction.offset > 0 && instruction.offset <= kLargestScale) {
    uint32_t& stride = state_.objects[base.id].stride;
    stride = std::max(stride, static_cast<uint32_t>(instruction.offset));
  }
  return base;
}

Value Executor::confined(Value address, const Linear& size) {
  address.member = 0;
  if (!address.is_address() || cases_.decide_zero(size)) return address;
  const Linear end = cases_.linear(address) + size;
  if (!cases_.decide(program::highest(program_.pointer_bits) - end)) return address;
  const Term term = cases_.term(end);
  const auto known = static_cast<size_t>(std::ranges::find(state_.member_ends, term) - state_.member_ends.begin());
  if (known == UINT16_MAX)
    cases_.raise(Alarm::Kind::unsupported, "so many member arrays without a loop between them are not supported");
  if (known == state_.member_ends.size()) state_.member_ends.push_back(term);
  address.member = known + 1;
  return address;
}

// An address that leads to no known block raises its alarm where it is followed.
void Executor::require_disjoint(const Value& a, const Value& b, const Linear& size_a, const Linear& size_b) {
  if (!a.is_address() || a.kind != b.kind || a.id != b.id) return;
  const Linear distance = cases_.linear(b) - cases_.linear(a);
  if (cases_.decide(distance - size_a)) return;
  cases_.require(-distance - size_b,
                 "an expression may change an object, and use it by another name in no defined order");
}

bool Executor::is_near_block(const Value& address) {
  constexpr int64_t kFarthestMember = 1 << 16;
  const Linear offset = cases_.linear(address);
  if (offset.is_constant() && offset.constant > -program::kNullPage && offset.constant < kFarthestMember) return true;
  const uint32_t global = address.id - count(program_.functions);
  Linear size = !address.is_pointer() && global < program_.globals.size() ? program_.globals[global].size : 0;
  if (address.is_pointer() && state_.objects[address.id].form == Form::cell)
    size = cases_.linear(state_.objects[address.id].extent);
  return cases_.decide(offset + program::kNullPage - 1) && cases_.decide(size + program::kNullPage - 1 - offset);
}

std::optional<bool> Executor::are_equal(const Value& a, const Value& b) {
  const Numbers& numbers = state_.numbers;
  if (a.is_integer()) return are_equal(b, a);
  const Linear distance = cases_.linear(a) - cases_.linear(b);
  if (b.is_integer()) {
    const bool is_near_null = numbers.holds(cases_.linear(b) + program::kNullPage - 1) &&
                              numbers.holds(program::kNullPage - 1 - cases_.linear(b));
    return is_near_null && is_near_block(a) ? std::optional(false) : std::nullopt;
  }
  // A folded cell keeps the address of a global as a fixed one, which a callee that does not name the global cannot
  // resolve.
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    const uint32_t global = one.id - count(program_.functions);
    if (!one.is_pointer() && global < program_.globals.size() && setting_.subject.is_variable(global) &&
        other.is_pointer() && state_.objects[other.id].storage == Storage::global)
      cases_.raise(Alarm::Kind::foreign, "a summarised function compares with a global that it does not name");
  }
  if (const uint32_t first = a.id - count(program_.functions), second = b.id - count(program_.functions);
      !a.is_pointer() && !b.is_pointer() && std::max(first, second) < program_.globals.size()) {
    const program::Global& one = program_.globals[first];
    const program::Global& other = program_.globals[second];
    if (distance.is_constant() ? may_share_bytes(one, other, static_cast<int64_t>(distance.constant))
                               : one.mergeable && other.mergeable)
      return std::nullopt;
  }
  const auto is_given = [&](const Value& address) {
    return address.is_pointer() && state_.objects[address.id].storage == Storage::environment;
  };
  const bool are_given = is_given(a) && is_given(b);
  // They are equal only if the one lies so far beyond the start of its block that the other block can start there.
  const auto stays_within = [&](const Value& address, const Linear& lead) {
    if (!address.is_pointer()) {
      const uint32_t global = address.id - count(program_.functions);
      return numbers.holds(Wide{global < program_.globals.size() ? std::max(program_.globals[global].size, 1U) : 1} -
                           1 - lead);
    }
    const Object& object = state_.objects[address.id];
    // The strings of the environment are copies, of which two may be the same.
    if (object.reusable || are_given) return false;
    if (numbers.holds(-lead)) return true;
    return numbers.holds((object.form == Form::cell
                              ? cases_.linear(object.extent)
                              : Linear(object.form <= Form::inner ? setting_.shapes.least_size() : 1)) -
                         1 - lead);
  };
  return stays_within(a, distance) && stays_within(b, -distance) ? std::optional(false) : std::nullopt;
}

/// With no second run of the instruction, as this is where most paths fork.
Stop Executor::compare_quickly(Op op, const Linear& a, const Linear& b) {
  Numbers& numbers = state_.numbers;
  const bool is_equality = op <= Op::unequal;
  const Linear slack = b - a - (op == Op::less || op == Op::less_unsigned ? 1 : 0);
  const bool may_hold = is_equality ? numbers.may_be_zero(slack) : !numbers.holds(-slack - 1);
  const bool may_fail = is_equality ? !may_hold || !numbers.is_zero(slack) : !numbers.holds(slack);
  const auto truth = [&](bool holds) { return Value::of(holds != (op == Op::unequal) ? 1 : 0); };
  if (!may_hold || !may_fail) return may_hold || may_fail ? finish(truth(may_hold)) : Stop::replaced;
  setting_.traces.test(state_, slack);
  // The case in which the condition fails goes first, since it mostly leaves a loop.
  const bool first = op == Op::unequal;
  const auto assume = [&](Numbers& facts, bool holds) {
    return is_equality ? (holds ? facts.assume_zero(slack) : facts.assume_nonzero(slack))
                       : facts.assume(holds ? slack : -slack - 1);
  };
  State& other = cases_.fork();
  if (assume(other.numbers, !first)) {
    Executor(setting_, monitor_, other, cases_.forks).finish(truth(!first));
  } else {
    cases_.forks.pop_back();
  }
  return assume(numbers, first) ? finish(truth(first)) : Stop::replaced;
}

Stop Executor::compare(const Instruction& instruction) {
  const Op op = instruction.op;
  const Value a = operand(0);
  const Value b = operand(1);
  if (a.is_undefined() || b.is_undefined()) return finish({});
  if (a.is_number() && b.is_number()) return finish(Value::of(program::compare(op, a.number(), b.number()) ? 1 : 0));
  if (has_stand_in(program_, a, b)) return finish(Value::of(cases_.choose(2) == 0 ? 1 : 0));
  const bool has_unknown = op <= Op::unequal && (a.is_symbol() || b.is_symbol());
  if (has_unknown && monitor_.are_apart(state_, a, b)) return finish(Value::of(op == Op::unequal ? 1 : 0));
  const Linear first = cases_.linear(a);
  const Linear second = cases_.linear(b);
  if (a.kind == b.kind && a.id == b.id) {
    if (a.is_address() && op > Op::unequal && !(is_near_block(a) && is_near_block(b)))
      return finish(Value::of(cases_.choose(2) == 0 ? 1 : 0));
    const bool is_plain =
        a.is_address() || op < Op::less_unsigned || (state_.numbers.holds(first) && state_.numbers.holds(second));
    return is_plain ? compare_quickly(op, first, second)
                    : finish(Value::of(integers_.compare(op, first, second) ? 1 : 0));
  }
  std::optional<bool> equal = op <= Op::unequal ? are_equal(a, b) : std::nullopt;
  // The size of a folded cell may settle it.
  if (!equal && op <= Op::unequal && a.is_address() && b.is_address() && first != second) {
    for (const Value& address : {a, b}) {
      if (address.is_pointer() && state_.objects[address.id].form != Form::foreign && !exposed(address))
        return Stop::replaced;
    }
  }
  if (!equal && has_unknown && cases_.decide_zero(a.is_symbol() ? first : second)) equal = false;
  const bool holds = equal ? *equal == (op == Op::equal) : cases_.choose(2) == 0;
  if (has_unknown && holds == (op == Op::equal))
    monitor_.on_equal(state_, a.is_symbol() ? a : b, a.is_symbol() ? b : a);
  return finish(Value::of(holds ? 1 : 0));
}

}  // namespace cairn::analysis
