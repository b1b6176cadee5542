// The executor's dispatch, and its operands.
#include "analysis/execute/executor.hpp"

#include "analysis/state/reach.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;
using program::Role;

namespace {

/// How many of the first operands are addresses whose cells the instruction looks into.
size_t addresses_of(Op op) {
  switch (op) {
    case Op::load:
    case Op::store:
    case Op::free:
    case Op::protect:
    case Op::size:
    case Op::fill:
    case Op::scramble:
    case Op::probe:
    case Op::scan:
    case Op::member:
    case Op::heap_block: return 1;
    case Op::move_block:
    case Op::move:
    case Op::compare: return 2;
    default: return 0;
  }
}

/// The values of so many bits that those between the bounds are stored as.
Range stored_range(Range range, unsigned bits) {
  const Range all = Range::all(bits);
  if (all.covers(range)) return range;
  const Wide modulus = Wide{1} << bits;
  if (range.low > all.high && range.high < modulus)
    return {static_cast<int64_t>(range.low - modulus), static_cast<int64_t>(range.high - modulus)};
  return !range.contains(0) && range.low > -modulus && range.high < modulus ? Range{all.low, all.high, 0} : all;
}

}  // namespace

Stop Executor::run() {
  try {
    for (;;) {
      setting_.budget.tick(1 + state_.numbers.take_effort());
      cases_.begin();
      const Stop stop = step(current());
      if (stop != Stop::none) return stop;
    }
  } catch (const Impossible&) {
    return Stop::replaced;
  }
}

Value Executor::value(const program::Operand& operand) {
  if (!operand.is_register()) return setting_.subject.address_of(operand, state_);
  Value& held = register_at(operand.index);
  if (held.is_undefined() && !program_.semantics.checks_initialisation)
    held = cases_.chosen(Range::all(program_.functions[state_.place().function].registers[operand.index].bits),
                         program::Choice::garbage);
  // An earlier case may have settled it.
  if (!held.term.is_constant()) {
    if (const Linear now = cases_.linear(held); now.is_constant()) held.term = cases_.term(now);
  }
  return held;
}

Term Executor::integer(size_t index) {
  const Value held = operand(index);
  if (held.is_undefined())
    cases_.raise(Alarm::Kind::doubt, "a branch, an address, a size or the output may depend on uninitialised memory");
  return held.is_integer() ? held.term : state_.numbers.fresh(Range::all(program_.pointer_bits));
}

Linear Executor::amount(size_t index) {
  const Linear value = linear(index);
  return program_.pointer_bits == 64 || cases_.decide(value) ? value : value + (Wide{1} << program_.pointer_bits);
}

Value Executor::as_word(const Linear& amount) {
  const bool fits = cases_.decide(program::highest(program_.pointer_bits) - amount);
  return Value::of(cases_.term(fits ? amount : amount - (Wide{1} << program_.pointer_bits)));
}

void Executor::assign(uint32_t reg, const Value& result) {
  Value& held = register_at(reg);
  if (held.is_owned() && owns_blocks(held, setting_.shapes)) state_.may_have_lost = true;
  held = result;
  held.was_read = false;
}

Stop Executor::finish(const Value& result) {
  if (current().results > 0) assign(current().result, result);
  ++state_.frames.back().place.pc;
  return Stop::none;
}

bool Executor::exposed(const Value& address) {
  if (!address.is_pointer()) return true;
  const Form form = state_.objects[address.id].form;
  if (form == Form::foreign)
    cases_.raise(Alarm::Kind::foreign, "a summarised function follows a pointer back to its caller's cells");
  if (form != Form::part && form != Form::inner) return true;
  setting_.shapes.expose(std::move(state_), address.id, cases_.forks);
  return false;
}

void Executor::take_out(Value& owned, const std::function<Value&(State&)>& place) {
  const Member& member = setting_.shapes.elements[{owned.id}].members[0];
  for (size_t choice = 0; choice <= member.parts.size(); ++choice) {
    if (choice == 0 && !member.integers) continue;
    State& state = cases_.fork();
    const Value value = choice == 0 ? Value::of(0)
                                    : Value::pointer(setting_.shapes.take_out(state, member.parts[choice - 1].part),
                                                     member.parts[choice - 1].offset);
    const Linear length = choice == 0 ? Linear() : state.numbers.linear(state.objects[value.id].extent);
    place(state) = value;
    if (!state.numbers.assume_zero(state.numbers.linear(owned.term) - length)) cases_.forks.pop_back();
  }
}

bool Executor::prepare_operands(const Instruction& instruction) {
  for (const program::Operand& operand : instruction.operands) {
    if (!operand.is_register() || !register_at(operand.index).is_owned()) continue;
    const size_t place = state_.frames.back().first_register + operand.index;
    take_out(state_.registers[place], [&](State& state) -> Value& { return state.registers[place]; });
    return false;
  }
  for (size_t i = 0; i < addresses_of(instruction.op); ++i) {
    const Value address = operand(i);
    if (!exposed(address)) return false;
    if (!address.is_pointer() || instruction.op != Op::load) continue;
    Fields& fields = state_.objects[address.id].fields;
    for (size_t number = 0; number < fields.size(); ++number) {
      if (!fields[number].value.is_owned() ||
          !state_.numbers.may_be_zero(cases_.linear(address) + instruction.offset - fields[number].offset))
        continue;
      take_out(fields[number].value,
               [&](State& state) -> Value& { return state.objects[address.id].fields[number].value; });
      return false;
    }
  }
  return true;
}

Stop Executor::step(const Instruction& instruction) {
  if (ends_run(instruction.op) && instruction.op < Op::misuse) return Stop::ended;
  if (instruction.op == Op::load && setting_.precision.gauge) {
    const Value address = operand(0);
    const bool is_folded =
        address.is_pointer() && address.term.is_constant() && state_.objects[address.id].form == Form::part;
    if (const auto known = is_folded ? setting_.shapes.peek(state_, address.id, address.number() + instruction.offset,
                                                            instruction.bits / 8)
                                     : std::nullopt)
      return finish(Value::of(*known));
  }
  if (!prepare_operands(instruction)) return Stop::replaced;
  switch (instruction.op) {
    case Op::observe: return monitor_.takes_moments() ? Stop::moment : finish({});
    case Op::call: return call();
    case Op::ret: return leave_function();
    case Op::unwind: return unwind();
    case Op::jump: return go_to(instruction.target);
    case Op::branch: return branch(instruction);
    case Op::misuse: cases_.raise(Alarm::Kind::doubt, "it may be that " + instruction.text);
    case Op::unsupported: cases_.raise(Alarm::Kind::unsupported, instruction.text + " is not supported");
    default: break;
  }
  if (is_comparison(instruction.op)) return compare(instruction);
  if (instruction.results == 1 && instruction.op != Op::compute) return finish(evaluate(instruction));
  perform(instruction);
  ++state_.frames.back().place.pc;
  return Stop::none;
}

Value Executor::evaluate(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::copy: return operand(0);
    case Op::undefine: return {};
    case Op::truncate:
    case Op::zero_extend:
      return operand(0).is_undefined() ? Value() : Value::of(integers_.convert(instruction, integer(0)));
    case Op::index: return element(instruction);
    case Op::confine: return confined(operand(0), linear(1));
    case Op::room: {
      const Value address = operand(0);
      const Linear room = address.member == 0
                              ? Linear()
                              : cases_.linear(state_.member_ends[address.member - 1]) - cases_.linear(address);
      return Value::of(cases_.decide(room) && cases_.decide(INT32_MAX - room) ? cases_.term(room) : Term());
    }
    case Op::any:
    case Op::input: {
      const Linear low = linear(0);
      const Linear high = linear(1);
      const Range range{state_.numbers.range(integer(0)).low, state_.numbers.range(integer(1)).high};
      if (range.low > range.high) throw Impossible();
      const std::optional<int64_t> fixed =
          instruction.op == Op::input ? monitor_.input(state_, instruction) : std::nullopt;
      if (fixed) return Value::of(std::clamp(*fixed, range.low, range.high));
      const Value result = instruction.op == Op::any ? state_.integer(range) : cases_.chosen(range, instruction.choice);
      cases_.assume(cases_.linear(result) - low);
      cases_.assume(high - cases_.linear(result));
      return result;
    }
    case Op::bound: {
      const Range range = state_.numbers.range(integer(0));
      return Value::of(instruction.offset < 0 ? range.low : range.high);
    }
    case Op::opaque: return state_.integer(Range::all(instruction.bits));
    case Op::load: return memory_.load(instruction, operand(0));
    case Op::local:
    case Op::allocate: return allocate(instruction);
    case Op::size: return as_word(cases_.linear(memory_.heap_cell(operand(0), true).extent));
    case Op::scan: {
      const Term wanted = integers_.convert({Op::truncate, instruction.bits}, integer(2));
      return as_word(memory_.scan(instruction, operand(0), linear(1), cases_.linear(wanted)));
    }
    case Op::compare: return memory_.compare(instruction, operand(0), operand(1), linear(2));
    case Op::member:
    case Op::heap_block: return memory_.inspect(instruction, operand(0));
    case Op::result_is_used: {
      const program::Place site = alarm_at(program_, state_, {}, "").place;
      return program_.functions[site.function].is_library()
                 ? state_.integer({0, 1})
                 : Value::of(instruction_at(program_, site).results > 0 ? 1 : 0);
    }
    case Op::liberty: return state_.integer({0, 1});
    case Op::landing: return Value::of(0);
    default:
      if (!is_arithmetic(instruction.op))
        cases_.raise(Alarm::Kind::unsupported, "a proof about this part of a model is not supported");
      return calculate(instruction);
  }
}

void Executor::perform(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::compute: {
      std::vector<Term> operands;
      bool is_set = true;
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        is_set = is_set && !operand(i).is_undefined();
        operands.push_back(operand(i).is_integer() ? operand(i).term : state_.numbers.fresh(Range::all(64)));
      }
      const std::span declared = std::span(program_.functions[state_.place().function].registers)
                                     .subspan(instruction.result, instruction.results);
      const std::array<Term, 2> results = integers_.compute(instruction, operands, declared);
      for (uint32_t i = 0; i < instruction.results; ++i)
        assign(instruction.result + i, is_set ? Value::of(results[i]) : Value());
      break;
    }
    case Op::within:
      if (instruction.role == Role::boolean && operand(0).is_undefined()) break;
      for (const Linear& room : {linear(0), linear(1) - linear(0) - 1})
        cases_.require(room, instruction.role == Role::boolean ? "a _Bool that is read may hold neither 0 nor 1"
                                                               : "an index may be outside its member array or row");
      break;
    case Op::disjoint: require_disjoint(operand(0), operand(1), linear(2), linear(3)); break;
    case Op::require: integer(0); break;
    case Op::store: memory_.store(instruction, operand(0), operand(1)); break;
    case Op::release: release(instruction); break;
    case Op::free: free(instruction); break;
    case Op::protect: memory_.heap_cell(operand(0), true).read_only = true; break;
    case Op::move_block: memory_.move_block(operand(0), operand(1)); break;
    case Op::fill:
      memory_.fill(operand(0), amount(2), instruction.bits,
                   stored_range(state_.numbers.range(integer(1)), instruction.bits));
      break;
    case Op::scramble: {
      const Range range{state_.numbers.range(integer(2)).low, state_.numbers.range(integer(3)).high};
      memory_.fill(operand(0), amount(1), instruction.bits, stored_range(range, instruction.bits));
      break;
    }
    case Op::move: memory_.move(operand(0), operand(1), amount(2), instruction.role == Role::apart); break;
    case Op::probe: memory_.probe(instruction.role, operand(0), amount(1)); break;
    case Op::sequence:
      if (instruction.role == Role::incomplete)
        cases_.raise(Alarm::Kind::unsupported, "an expression whose operands have so many orders is not supported");
      break;
    default: cases_.raise(Alarm::Kind::unsupported, "a proof about this part of a model is not supported");
  }
}

}  // namespace cairn::analysis
