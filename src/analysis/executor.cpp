// The executor's control flow.
#include "analysis/executor.hpp"

#include <algorithm>

#include "program/routines.hpp"
#include "program/text.hpp"

namespace cairn::analysis {

using program::Op;

std::string to_text(const program::Program& program, const Alarm& alarm) {
  if (alarm.place.function == kNone) return alarm.what;
  return describe_problem(program, alarm.place, alarm.callee, alarm.what);
}

Alarm alarm_at(const program::Program& program, const State& state, Alarm::Kind kind, std::string what) {
  Alarm alarm{kind, std::move(what), {}, state.trace};
  for (auto frame = state.frames.rbegin(); frame != state.frames.rend(); ++frame) {
    alarm.place = frame->place;
    if (!program.functions[frame->place.function].is_library()) break;
    alarm.callee = frame->place.function;
  }
  return alarm;
}

Stop Executor::run(State& state, std::vector<State>& forks) {
  state_ = &state;
  forks_ = &forks;
  for (;;) {
    budget_.tick();
    const Stop stop = step(current());
    if (stop != Stop::none) return stop;
  }
}

void Executor::raise(Alarm::Kind kind, std::string what) const {
  throw alarm_at(program_, *state_, kind, std::move(what));
}

Value Executor::chosen(const Range& range, program::Choice choice) {
  if (choice == program::Choice::garbage && program_.semantics.checks_initialisation)
    raise(Alarm::Kind::doubt, "uninitialised memory may be read");
  state_->trace =
      traces_.choose(state_->trace, {machine::Request::channel_of(state_->place(), choice), range.simplest(), choice});
  return state_->integer(range, state_->trace);
}

Value Executor::value(const program::Operand& operand) {
  if (!operand.is_register()) return subject_.address_of(operand, *state_);
  Value& held = state_->registers[state_->frames.back().first_register + operand.index];
  if (held.kind == Value::Kind::undefined)
    held = chosen(Range::all(program_.functions[state_->place().function].registers[operand.index].bits));
  return held;
}

void Executor::finish(State& state, Value result) const {
  const program::Instruction& instruction = instruction_at(program_, state.place());
  if (instruction.results > 0) state.registers[state.frames.back().first_register + instruction.result] = result;
  ++state.frames.back().place.pc;
}

Stop Executor::step(const program::Instruction& instruction) {
  switch (instruction.op) {
    case Op::copy: finish(*state_, operand(0)); return Stop::none;
    case Op::undefine: finish(*state_, {}); return Stop::none;
    case Op::opaque: finish(*state_, state_->integer(Range::all(instruction.bits))); return Stop::none;
    case Op::any:
    case Op::input: {
      const Range range{state_->range_of(operand(0)).low, state_->range_of(operand(1)).high};
      if (range.low > range.high) return Stop::replaced;
      const bool is_fixed = watch_.input && !program_.functions[state_->place().function].is_library() &&
                            instruction.choice != program::Choice::order;
      finish(*state_, instruction.op == Op::any ? state_->integer(range)
                      : is_fixed                ? Value::of(std::clamp(*watch_.input, range.low, range.high))
                                                : chosen(range, instruction.choice));
      return Stop::none;
    }
    case Op::truncate:
    case Op::zero_extend: return convert(instruction);
    case Op::load: return load(instruction);
    case Op::store: return store(instruction);
    case Op::local:
    case Op::allocate: return allocate(instruction);
    case Op::release: return release();
    case Op::free: return free();
    case Op::move_block:
    case Op::scramble:
    case Op::fill:
    case Op::move: return transfer(instruction.op);
    case Op::probe: return probe(instruction);
    case Op::scan: return scan(instruction);
    case Op::compare: return compare_bytes(instruction);
    case Op::misuse: raise(Alarm::Kind::doubt, "it may be that " + instruction.text);
    case Op::member:
    case Op::heap_block: return inspect(instruction);
    case Op::observe:
      if (watch_.observer != nullptr) return Stop::observe;
      finish(*state_, {});
      return Stop::none;
    case Op::call: return call();
    case Op::ret: return leave_function();
    case Op::jump: return jump(instruction.target);
    case Op::branch: return branch(instruction);
    case Op::cut:
    case Op::error:
    case Op::exit: return Stop::ended;
    case Op::unsupported: raise(Alarm::Kind::unsupported, instruction.text + " is not supported");
    default:
      return is_comparison(instruction.op)   ? compare(instruction)
             : is_arithmetic(instruction.op) ? calculate(instruction)
                                             : other(instruction);
  }
}

Stop Executor::other(const program::Instruction& instruction) {
  Value result = Value::of(0);
  switch (instruction.op) {
    case Op::compute: {
      std::array<int64_t, program::kMostRoutineOperands> numbers{};
      bool known = true;
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        known = operand(i).is_number() && known;
        numbers[i] = operand(i).number;
      }
      const program::Computed computed = run_routine(instruction, numbers);
      known = known && computed.status == program::Computed::Status::exact;
      if (!known && instruction.routine == program::Routine::wide &&
          (instruction.is_signed || instruction.offset > static_cast<int>(Op::multiply)))
        raise(Alarm::Kind::doubt, "arithmetic of more than 64 bits may be undefined");
      for (uint32_t i = 0; i < instruction.results; ++i) {
        const unsigned bits = program_.functions[state_->place().function].registers[instruction.result + i].bits;
        state_->registers[state_->frames.back().first_register + instruction.result + i] =
            known ? Value::of(computed.parts[i]) : state_->integer(Range::all(bits));
      }
      ++state_->frames.back().place.pc;
      return Stop::none;
    }
    case Op::index: {
      const std::optional<int64_t> index = number(operand(1), "an index");
      if (!index) return Stop::replaced;
      result = operand(0);
      if (result.is_symbol())
        result = state_->integer(Range::all(program_.pointer_bits));
      else
        result.number = result.is_number()
                            ? program::wrapped(result.number + static_cast<uint64_t>(*index) * instruction.offset,
                                               program_.pointer_bits)
                            : program::indexed(result.number, *index, instruction.offset, program_.pointer_bits);
      break;
    }
    case Op::confine: {
      const std::optional<int64_t> size = number(operand(1), "a size");
      if (!size) return Stop::replaced;
      result = operand(0);
      if (!result.is_integer()) result.member_end = *size > 0 ? result.number + *size : 0;
      break;
    }
    case Op::room:
      result =
          Value::of(operand(0).member_end == 0 ? 0 : std::max<int64_t>(operand(0).member_end - operand(0).number, 0));
      break;
    case Op::within:
      if (!operand(0).is_integer() || state_->range_of(operand(0)).low < 0 ||
          state_->range_of(operand(0)).high >= state_->range_of(operand(1)).low)
        raise(Alarm::Kind::doubt, "an index may be outside its member array or row");
      break;
    case Op::bound:
      result = Value::of(!operand(0).is_integer() ? (instruction.offset < 0 ? INT64_MIN : INT64_MAX)
                         : instruction.offset < 0 ? state_->range_of(operand(0)).low
                                                  : state_->range_of(operand(0)).high);
      break;
    case Op::sequence:
      if (instruction.role == program::Role::incomplete)
        raise(Alarm::Kind::unsupported, "an expression whose operands have so many orders is not supported");
      break;
    case Op::result_is_used:
      result = Value::of(instruction_at(program_, alarm_at(program_, *state_, {}, "").place).results > 0 ? 1 : 0);
      break;
    case Op::require: operand(0); break;
    case Op::landing: break;
    default: raise(Alarm::Kind::unsupported, "a proof about this call is not supported");
  }
  finish(*state_, result);
  return Stop::none;
}

// Only `jump` goes backwards, so every cycle stops at the head of a loop here.
Stop Executor::jump(uint32_t target) {
  state_->frames.back().place.pc = target;
  if (state_->watched_depth == state_->frames.size() && watch_.loop != nullptr && !watch_.loop->body[target])
    return Stop::left;
  if (subject_.flow.loop_at(state_->place()) != kNone) return Stop::loop_head;
  return subject_.flow.is_join(state_->place()) ? Stop::join : Stop::none;
}

uint32_t Executor::callee(State& state) {
  state_ = &state;
  const Value target = operand(0);
  if (target.kind != Value::Kind::fixed || target.id >= program_.functions.size() || target.number != 0)
    raise(Alarm::Kind::doubt, "a call may go through a pointer to no function");
  if (current().operands.size() <= program_.functions[target.id].parameters)
    raise(Alarm::Kind::unsupported, "a call with too few arguments is not supported");
  return target.id;
}

std::vector<Value> Executor::arguments(State& state, uint32_t function) {
  state_ = &state;
  std::vector<Value> values;
  for (size_t i = 1; i < current().operands.size(); ++i) values.push_back(operand(i));
  values.resize(program_.functions[function].parameters);
  values.resize(program_.functions[function].registers.size());
  return values;
}

Stop Executor::call() {
  const uint32_t function = callee(*state_);
  if (domain_ != nullptr && subject_.flow.recursive(function)) return Stop::call;
  const std::vector<Value> registers = arguments(*state_, function);
  state_->frames.push_back({{function, 0}, count(state_->registers), count(state_->locals)});
  state_->registers.insert(state_->registers.end(), registers.begin(), registers.end());
  return subject_.flow.recursive(function) ? Stop::loop_head : Stop::none;
}

Stop Executor::leave_function() {
  std::vector<Value> results;
  results.reserve(current().operands.size());
  for (size_t i = 0; i < current().operands.size(); ++i) results.push_back(operand(i));
  if (state_->watched_depth == state_->frames.size()) return Stop::left;
  const Frame frame = state_->frames.back();
  for (; state_->locals.size() > frame.first_local; state_->locals.pop_back())
    state_->objects[state_->locals.back().id] = {Form::freed, Storage::local};
  state_->registers.resize(frame.first_register);
  state_->frames.pop_back();
  if (state_->frames.empty()) {
    state_->registers = std::move(results);
    return Stop::returned;
  }
  deliver(*state_, std::move(results));
  return Stop::none;
}

void Executor::deliver(State& state, std::vector<Value> results) const {
  const program::Instruction& site = instruction_at(program_, state.place());
  results.resize(site.results);
  // A wrapper of malloc does not know what it allocates, but its caller does.
  if (site.record != kNone && !results.empty() && results[0].is_pointer() && results[0].number == 0) {
    Object& cell = state.objects[results[0].id];
    if (cell.form == Form::cell && cell.storage == Storage::heap && cell.record == kNone) cell.record = site.record;
  }
  for (uint32_t i = 0; i < site.results; ++i)
    state.registers[state.frames.back().first_register + site.result + i] = results[i];
  ++state.frames.back().place.pc;
}

}  // namespace cairn::analysis
