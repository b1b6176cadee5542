// Locks of a program's own making: a word that a thread turns from 0 into 1, and that only this thread turns back.
//
// That it is used so is assumed until a write shows otherwise. While a thread has it the word is 1, so no other can
// get it. A state that shows all threads knows as much by itself, but a pattern does not.
#include "analysis/state/fields.hpp"
#include "analysis/threads/interleaver.hpp"

namespace cairn::analysis {

using program::Op;

namespace {

/// Whether a load comes before the running thread's next instruction, and no atomic section begins between the two.
bool follows_load(const program::Program& program, program::Place place) {
  const program::Function& function = program.functions[place.function];
  for (uint32_t pc = place.pc; pc-- > 0 && function.code[pc].op != Op::thread;) {
    if (function.code[pc].op == Op::load) return !function.is_library();
  }
  return false;
}

}  // namespace

std::optional<Flag> Interleaver::flag_at(const State& state, const Touch& touch) const {
  if (!lessons_.expects_crowd() || !touch.writes || !touch.address.is_pointer()) return std::nullopt;
  const Object& cell = state.objects[touch.address.id];
  if (cell.form != Form::cell || cell.storage != Storage::global) return std::nullopt;
  if (!touch.from.is_constant() || !touch.to || !touch.to->is_constant()) return Flag{cell.site, 0, INT64_MAX};
  return Flag{cell.site, static_cast<int64_t>(touch.from.constant), static_cast<int64_t>(touch.to->constant)};
}

void Interleaver::give_up_flags(const Flag& written) {
  bool has_lost = false;
  for (auto& [flag, is_lock] : lessons_.flags) {
    if (flag.global == written.global && flag.from < written.to && written.from < flag.to)
      has_lost = std::exchange(is_lock, false) || has_lost;
  }
  if (!has_lost) return;
  lessons_.discipline = {};
  throw Unlearned();
}

Interleaver::Next Interleaver::write_flag(Moment& moment, const Touch& touch) {
  State& state = moment.state;
  const std::optional<Flag> flag = flag_at(state, touch);
  if (!flag) return Next::executes;
  const Value written = moment.instruction.op == Op::store ? operand(moment, 1) : Value();
  const bool is_set = written == Value::of(1);
  const bool is_word = flag->to != INT64_MAX && (is_set || written == Value::of(0));
  ThreadState& thread = moment.company.running();
  if (is_word && is_set && thread.depth > 0 && follows_load(program_, state.place()) &&
      lessons_.flags.try_emplace(*flag, true).second) {
    lessons_.discipline = {};
    throw Unlearned();
  }
  const auto known = lessons_.flags.find(*flag);
  const std::optional<Value> old =
      is_word ? value_at(state.objects[touch.address.id].fields, flag->from, flag->to - flag->from) : std::nullopt;
  if (known == lessons_.flags.end() || !known->second || !old || !old->is_integer()) {
    give_up_flags(*flag);
    return Next::executes;
  }
  const Linear before = state.numbers.linear(old->term);
  const Value address = Value::pointer(touch.address.id, flag->from);
  if (!is_set) {
    const size_t released = std::erase_if(thread.locks, [&](const HeldLock& lock) { return lock.address == address; });
    if (released == 0 && !state.numbers.is_zero(before)) give_up_flags(*flag);
  } else if (state.numbers.is_zero(before)) {
    thread.locks.push_back({address});
  } else if (State unset = state;
             state.numbers.holds(before) && unset.numbers.assume_zero(before) && !unset.numbers.is_contradictory()) {
    // An exchange sets it before the thread looks at what it was.
    moment.others.push_back(std::move(unset));
    if (!state.numbers.assume(before - Linear(1))) return Next::is_gone;
  }
  return Next::executes;
}

void Interleaver::let_go_of_flags(const State& state, ThreadState& thread) const {
  std::erase_if(thread.locks, [&](const HeldLock& lock) {
    return std::ranges::any_of(lessons_.flags, [&](const auto& flag) {
      return lock.address == Value::pointer(state.globals[flag.first.global].id, flag.first.from);
    });
  });
}

}  // namespace cairn::analysis
