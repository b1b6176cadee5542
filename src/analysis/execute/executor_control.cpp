// The executor's jumps and calls, and the beginnings and ends of blocks.
#include "analysis/execute/executor.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;
using program::Role;

// Only `jump` goes backwards, so every cycle stops at the head of a loop here.
Stop Executor::go_to(uint32_t target) {
  const bool is_backwards = std::exchange(state_.frames.back().place.pc, target) >= target;
  if (!monitor_.follows(state_, false)) return Stop::replaced;
  const program::Flow& flow = setting_.subject.flow;
  if (is_backwards) state_.glimpses.clear();
  if (flow.loop_at(state_.place()) != kNone) return is_backwards ? Stop::loop_head : Stop::loop_entry;
  return flow.is_join(state_.place()) ? Stop::join : Stop::none;
}

Stop Executor::branch(const Instruction& instruction) {
  const Value condition = operand(0);
  const bool is_address = condition.is_address() && are_equal(condition, Value::of(0)).has_value();
  const bool taken = instruction.role == Role::proving || is_address ||
                     (condition.is_number() ? condition.number() != 0 : !cases_.decide_zero(linear(0)));
  return go_to(taken ? instruction.target : instruction.otherwise);
}

uint32_t Executor::callee() {
  const Value target = operand(0);
  if (target.kind != Value::Kind::fixed || target.id >= program_.functions.size() || target.term != Term())
    cases_.raise(Alarm::Kind::doubt, "a call may go through a pointer to no function");
  if (current().operands.size() <= program_.functions[target.id].parameters)
    cases_.raise(Alarm::Kind::unsupported, "a call with too few arguments is not supported");
  return target.id;
}

std::vector<Value> Executor::arguments(uint32_t function) {
  std::vector<Value> values(program_.functions[function].registers.size());
  for (size_t i = 0; i < program_.functions[function].parameters; ++i) values[i] = operand(i + 1);
  return values;
}

Stop Executor::call() {
  const uint32_t function = callee();
  const Subject& subject = setting_.subject;
  const bool is_recursive = subject.flow.recursive(function);
  if (!setting_.shapes.is_exact() &&
      (is_recursive || (setting_.precision.summaries && subject.is_worth_a_summary(function))))
    return Stop::call;
  const std::vector<Value> registers = arguments(function);
  state_.frames.push_back({{function, 0}, count(state_.registers), count(state_.locals)});
  state_.registers.insert(state_.registers.end(), registers.begin(), registers.end());
  return is_recursive ? Stop::loop_head : Stop::none;
}

void Executor::leave_frame() {
  const Frame frame = state_.frames.back();
  for (; state_.locals.size() > frame.first_local; state_.locals.pop_back()) memory_.end(state_.locals.back().id);
  for (const Value& value : std::span(state_.registers).subspan(frame.first_register)) {
    if (value.is_owned() && owns_blocks(value, setting_.shapes)) state_.may_have_lost = true;
  }
  state_.registers.resize(frame.first_register);
  state_.frames.pop_back();
}

Stop Executor::leave_function() {
  std::vector<Value> results;
  results.reserve(current().operands.size());
  for (size_t i = 0; i < current().operands.size(); ++i) results.push_back(operand(i));
  if (!monitor_.follows(state_, true)) return Stop::replaced;
  const bool is_library = program_.functions[state_.place().function].is_library();
  leave_frame();
  if (state_.frames.empty()) {
    state_.registers = std::move(results);
    return Stop::returned;
  }
  deliver(std::move(results));
  // The cases of a call of the library meet here.
  return is_library && !program_.functions[state_.place().function].is_library() ? Stop::join : Stop::none;
}

void Executor::deliver(std::vector<Value> results) {
  const Instruction& site = current();
  results.resize(site.results);
  // A wrapper of malloc does not know what it allocates, but its caller does.
  if (site.record != kNone && !results.empty() && results[0].points_to_start()) {
    Object& cell = state_.objects[results[0].id];
    if (cell.form == Form::cell && cell.storage == Storage::heap && cell.record == kNone) cell.record = site.record;
  }
  for (uint32_t i = 0; i < site.results; ++i) assign(site.result + i, results[i]);
  ++state_.frames.back().place.pc;
}

// Unless the landing lies ahead, the jump may close a cycle that passes no loop.
Stop Executor::unwind() {
  const Value anchor = operand(0);
  const Value number = operand(1);
  const Value passed = operand(2);
  const auto position = static_cast<size_t>(std::ranges::find(state_.locals, anchor) - state_.locals.begin());
  if (position == state_.locals.size() || !number.is_number() || monitor_.takes_moments() || setting_.precision.plain)
    cases_.raise(state_.summary.valid() ? Alarm::Kind::foreign : Alarm::Kind::doubt,
                 "the jump may lead to no call of 'setjmp' in a function that is running");
  while (state_.frames.back().first_local > position) leave_frame();
  const std::vector<Instruction>& code = program_.functions[state_.place().function].code;
  const auto landing = std::ranges::find_if(
      code, [&](const Instruction& one) { return one.op == Op::landing && one.offset == number.number(); });
  if (landing == code.end()) cases_.raise(Alarm::Kind::doubt, "the buffer of the jump may have been overwritten");
  state_.frames.back().place.pc = landing - code.begin();
  finish(passed);
  return Stop::loop_head;
}

Value Executor::allocate(const Instruction& instruction) {
  // Only SV-COMP's rules allow more, and no access to such a block gets further.
  const Linear bytes = amount(0);
  const Term size = cases_.decide(bytes) ? cases_.term(bytes) : Term{INT64_MAX};
  const bool local = instruction.op == Op::local;
  for (Object& object : state_.objects) {
    if (object.form == Form::freed && local == (object.storage == Storage::local)) object.reusable = true;
  }
  // A mapping, which has an alignment of its own, can be unmapped and written to like any block of the heap.
  const bool is_given =
      instruction.record != kNone && instruction.record == program_.environment_record && instruction.offset == 0;
  const Value address = Value::pointer(state_.add({.storage = local      ? Storage::local
                                                              : is_given ? Storage::environment
                                                                         : Storage::heap,
                                                   .extent = size,
                                                   .record = instruction.record}));
  Object& cell = state_.objects[address.id];
  if (local) {
    state_.locals.push_back(address);
    cell.site = state_.place().pc;
    return address;
  }
  for (size_t i = 0; setting_.precision.sites && i < state_.frames.size(); ++i)
    cell.site = (cell.site * 1021 + state_.frames[i].place.function) * 65521 + state_.frames[i].place.pc;
  monitor_.on_allocate(state_, cell);
  return address;
}

void Executor::release(const Instruction& instruction) {
  const Value address = operand(0);
  std::vector<Value>& locals = state_.locals;
  const auto found = std::find(locals.begin() + state_.frames.back().first_local, locals.end(), address);
  if (found == locals.end()) cases_.raise(Alarm::Kind::unsupported, "a scope ends that has not begun");
  const std::vector<Instruction>& code = program_.functions[state_.place().function].code;
  const auto ends = [&](const Value& local) {
    const bool is_later =
        instruction.role == Role::onwards && code[state_.objects[local.id].site].role == Role::dynamic;
    if (local != address && !is_later) return false;
    memory_.end(local.id);
    return true;
  };
  locals.erase(std::remove_if(found, locals.end(), ends), locals.end());
}

void Executor::free(const Instruction& instruction) {
  const Value address = operand(0);
  if (address.is_integer() && cases_.decide_zero(cases_.linear(address))) return;
  monitor_.on_free(state_, memory_.heap_cell(address, instruction.role == Role::closing));
  memory_.end(address.id);
  state_.objects[address.id].reusable = instruction.role == Role::replaced;
}

}  // namespace cairn::analysis
