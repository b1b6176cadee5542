#include "contracts/proving/exploration.hpp"

#include "analysis/state/reach.hpp"
#include "contracts/proving/description.hpp"
#include "program/arithmetic.hpp"

namespace cairn::contracts {

using analysis::Alarm;

namespace {

bool is_errno(const program::Global& global) {
  return global.library && global.name.find("errno") != std::string::npos;
}

/// Such as where `strtok` goes on, or whether a standard stream is open.
bool has_changed_library(const analysis::Subject& subject, const State& state) {
  const State first = subject.initial_state();
  const auto is_kept = [](const analysis::Field& a, const analysis::Field& b) {
    return a.offset == b.offset && a.size == b.size && a.value == b.value;
  };
  for (size_t global = 0; global < state.globals.size(); ++global) {
    const program::Global& own = subject.program.globals[global];
    if (!state.globals[global].is_pointer() || !own.library || is_errno(own)) continue;
    const Object& now = state.objects[state.globals[global].id];
    if (now.form != Form::cell || !now.segments.empty() ||
        !std::ranges::equal(now.fields, first.objects[first.globals[global].id].fields, is_kept))
      return true;
  }
  return false;
}

bool is_same(const State& state, const Value& a, const Value& b) {
  return (a.is_integer() || a.is_address()) && a.kind == b.kind && a.id == b.id &&
         state.numbers.is_zero(state.numbers.linear(a.term) - state.numbers.linear(b.term));
}

}  // namespace

void ProofMonitor::raise(const State& state, std::string what) const {
  throw alarm_at(heaps_.subject.program, state, Alarm::Kind::doubt, std::move(what));
}

void ProofMonitor::require_items(const State& state, uint32_t parameters) const {
  for (const Value& argument : std::span(state.registers).subspan(state.frames.back().first_register, parameters)) {
    if (!argument.points_to_start() || state.objects[argument.id].form != Form::cell ||
        state.objects[argument.id].mark != kItem)
      raise(state, "a callback may get something else than an item");
  }
}

void ProofMonitor::on_free(State& state, const Object& cell) {
  if (cell.read_only) raise(state, "what is freed may be constant, or someone else's");
}

bool ProofMonitor::are_apart(const State& state, const Value& a, const Value& b) {
  for (size_t i = variables_; i < state.ghosts.size(); i += 2) {
    const Value& first = state.ghosts[i];
    const Value& second = state.ghosts[i + 1];
    if ((is_same(state, first, a) && is_same(state, second, b)) ||
        (is_same(state, first, b) && is_same(state, second, a)))
      return true;
  }
  return false;
}

// A pointer of which the precondition says nothing may lead to a cell that the function comes across. Other numbers
// stay what they are, since they may have been left by pointers to freed blocks.
void ProofMonitor::on_equal(State& state, const Value& number, const Value& address) {
  const auto is_it = [&](const Value& value) { return is_same(state, value, number); };
  const bool fills_a_pointer = state.range_of(number).high > program::highest(heaps_.subject.program.pointer_bits - 1);
  if (!address.points_to_start() || state.objects[address.id].storage != Storage::heap ||
      state.objects[address.id].form > Form::inner || !fills_a_pointer || std::ranges::none_of(state.ghosts, is_it))
    return;
  std::ranges::replace_if(state.registers, is_it, address);
  std::ranges::replace_if(state.ghosts, is_it, address);
}

bool ProofMonitor::follows(const State& state, bool /*returning*/) {
  proof_.visited[heaps_.subject.executable.number_of(state.place())] = true;
  return true;
}

bool ProofMonitor::on_garbage(State& state) {
  state.may_have_lost = heaps_.has_lost_block(state);
  if (state.may_have_lost && !state.numbers.is_contradictory()) raise(state, "a block may be lost");
  return false;
}

bool ProofMonitor::on_end(State& state, std::vector<State>& /*next*/) {
  const program::Instruction& end = instruction_at(heaps_.subject.program, state.place());
  if (state.numbers.is_contradictory()) return true;
  proof_.may_fail_assertion = proof_.may_fail_assertion || end.op == program::Op::error;
  if (state.place().function != stub_) return stub_ != kNone;
  clear_dead(state, heaps_.subject, false, true);
  on_garbage(state);
  heaps_.leaves_more = heaps_.leaves_more || has_changed_library(heaps_.subject, state);
  on_finish(state, end.operands.empty() ? Value() : Value(state.registers[end.operands[0].index]));
  return true;
}

void ProofMonitor::explore(const Abstraction& abstraction, uint64_t steps, Budget& budget,
                           const std::function<void(analysis::Explorer&)>& start) {
  heaps_.forgets_stale_links = abstraction.forgets_stale_links;
  // Under termination, the explorer leaves lost blocks to the monitor.
  const analysis::Property property = stub_ == kNone ? analysis::Property::memsafety : analysis::Property::termination;
  analysis::Explorer explorer(heaps_.subject, property, heaps_, abstraction.precision, *this, budget);
  try {
    bool is_finished = false;
    budget.attempt(2 * steps, [&] {
      start(explorer);
      is_finished = explorer.run(steps);
    });
    proof_.status = is_finished ? Proof::Status::proved : Proof::Status::unfinished;
    proof_.is_vacuous = explorer.is_vacuous();
  } catch (const Alarm& alarm) {
    proof_.status = alarm.kind == Alarm::Kind::foreign       ? Proof::Status::needs_whole_heap
                    : alarm.kind == Alarm::Kind::unsupported ? Proof::Status::unsupported
                                                             : Proof::Status::alarm;
    proof_.problem = to_text(heaps_.subject.program, alarm);
    proof_.place = alarm.place;
  } catch (const FootprintTooSmall&) {
    proof_.status = Proof::Status::needs_more_memory;
    proof_.problem = "it may overwrite a pointer to memory that its precondition leaves out";
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    proof_.status = Proof::Status::alarm;
    proof_.problem = reason.what();
  }
  proof_.states = explorer.size();
}

void forget_errno(const analysis::Subject& subject, State& state) {
  for (size_t global = 0; global < state.globals.size(); ++global) {
    if (state.globals[global].is_pointer() && is_errno(subject.program.globals[global]))
      state.objects[state.globals[global].id].fields.clear();
  }
}

State state_before(const analysis::Subject& subject, uint32_t stub) {
  State state = subject.initial_state();
  state.frames = {{{stub, 0}}};
  state.registers.assign(subject.program.functions[stub].registers.size(), {});
  forget_errno(subject, state);
  return state;
}

}  // namespace cairn::contracts
