// What an access to memory means to the other threads.
#include "analysis/state/reach.hpp"
#include "analysis/threads/interleaver.hpp"
#include "program/text.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;
using program::Role;

namespace {

/// In bytes. A lock is known by its first byte, but all bytes of such a word count.
constexpr Wide kLargestLockWord = 8;

int64_t clamped_offset(Wide offset) { return static_cast<int64_t>(std::clamp<Wide>(offset, 0, INT64_MAX)); }

const Instruction& instruction_after(const program::Program& program, const Frame& frame) {
  return instruction_at(program, {frame.place.function, frame.place.pc + 1});
}

bool overwrites_in_bulk(const Instruction& instruction) {
  return instruction.op == Op::fill || instruction.op == Op::move || instruction.op == Op::scramble;
}

bool is_indivisible(Op op) { return op == Op::load || op == Op::store; }

}  // namespace

Interleaver::Touches Interleaver::touches_of(const State& state, const Frame& frame, size_t first_local) const {
  const Instruction& instruction = instruction_after(program_, frame);
  Touches touches;
  const auto add = [&](size_t index, std::optional<Linear> size, bool writes, int64_t offset = 0) {
    const Value address = operand(state, frame, instruction.operands[index]);
    const Linear from = state.numbers.linear(address.term) + offset;
    touches.push_back({address, from, size ? std::optional(from + *size) : std::nullopt, writes});
  };
  const auto amount = [&](size_t index, int64_t unit) -> std::optional<Linear> {
    const Value value = operand(state, frame, instruction.operands[index]);
    if (!value.is_integer() || !state.numbers.holds(state.numbers.linear(value.term))) return std::nullopt;
    return state.numbers.linear(value.term) * unit;
  };
  const int64_t size = instruction.bits / 8;
  switch (instruction.op) {
    case Op::load:
    case Op::store: add(0, size, instruction.op == Op::store, instruction.offset); break;
    case Op::fill: add(0, amount(2, size), true); break;
    case Op::scramble: add(0, amount(1, size), true); break;
    case Op::move:
    case Op::compare:
      add(0, amount(2, 1), instruction.op == Op::move);
      add(1, amount(2, 1), false);
      break;
    case Op::move_block: add(1, std::nullopt, true); break;
    case Op::scan: add(0, amount(1, size), false); break;
    case Op::protect: add(0, std::nullopt, true); break;
    case Op::probe: {
      // Some only need the block to be there.
      const bool counts = is_only_for_races(instruction.role)
                              ? forbids_races()
                              : instruction.role != Role::writing && instruction.role != Role::text;
      add(0, counts ? amount(1, 1) : Linear(), counts && instruction.role == Role::as_written);
      break;
    }
    case Op::size:
    case Op::heap_block: add(0, Linear(), false); break;
    case Op::free:
      add(0, std::nullopt, true);
      touches.back().ends = true;
      break;
    case Op::release:
      if (instruction.role != Role::onwards) {
        add(0, std::nullopt, true);
        touches.back().ends = true;
        break;
      }
      [[fallthrough]];
    default:
      for (const Value& local : std::span(state.locals).subspan(first_local))
        touches.push_back({local, {}, std::nullopt, true, true});
  }
  return touches;
}

BlockType Interleaver::type_of(const Object& cell) const {
  if (cell.storage < Storage::heap) return {cell.storage, cell.record, cell.site};
  return {Storage::heap, cell.record == instrumented_.untyped_record ? kNone : cell.record};
}

std::map<LockName, bool> Interleaver::names_of(const State& state, const Company& company,
                                               const std::vector<HeldLock>& locks) const {
  std::map<LockName, bool> names;
  for (const auto& [address, mode] : locks) {
    const auto is_it = [&](const auto& single) { return single.second.id == address.id; };
    const auto single = std::ranges::find_if(company.singles, is_it);
    const Linear offset = state.numbers.linear(address.term);
    const Object& cell = state.objects[address.id];
    if (!offset.is_constant() || (cell.storage != Storage::global && single == company.singles.end())) continue;
    // The block may be folded, and then does not tell its type.
    const auto is_its_type = [&](const auto& type) { return type.second == single->first; };
    const BlockType type = cell.storage == Storage::global
                               ? type_of(cell)
                               : std::ranges::find_if(lessons_.locked_types, is_its_type)->first;
    names[{false, type, clamped_offset(offset.constant)}] |= mode != program::LockMode::shared;
  }
  return names;
}

AccessKind Interleaver::kind_for(const State& state, const Company& company) const {
  const ThreadState& thread = company.running();
  return {.is_atomic = thread.depth > 0, .thread = thread.number, .locks = names_of(state, company, thread.locks)};
}

bool Interleaver::is_contested(const State& state, const Touch& touch, AccessKind kind,
                               const std::vector<HeldLock>& locks) {
  if (touch.to == touch.from) return false;
  kind.from = clamped_offset(-state.numbers.maximum(-touch.from));
  kind.to = touch.to ? clamped_offset(state.numbers.maximum(*touch.to)) : INT64_MAX;
  kind.writes = touch.writes;
  kind.ends = touch.ends;
  const BlockType type = type_of(state.objects[touch.address.id]);
  for (const auto& [address, mode] : locks) {
    const Linear offset = state.numbers.linear(address.term);
    if (address.id == touch.address.id && offset.is_constant())
      kind.locks[{true, type, clamped_offset(offset.constant)}] |= mode != program::LockMode::shared;
  }
  return lessons_.discipline.note(type, kind);
}

// No state has the value of a variable that is defined elsewhere, so the order of accesses to it does not matter.
void Interleaver::watch_external(const State& state, const Touch& touch, AccessKind kind) {
  const uint32_t global = touch.address.id - count(program_.functions);
  if (touch.address.kind != Value::Kind::fixed || global >= program_.globals.size() ||
      !program_.globals[global].external || !forbids_races())
    return;
  kind.to = INT64_MAX;
  kind.writes = touch.writes;
  if (lessons_.discipline.note({Storage::global, kNone, global}, kind))
    raise(state, "an access to a variable that the program does not define may race with another");
}

Interleaver::Next Interleaver::access(Moment& moment, const Touches& touches) {
  State& state = moment.state;
  Company& company = moment.company;
  ThreadState& thread = company.running();
  const auto tenure = [&](uint32_t object) {
    return company.is_alone() ? Tenure::own : tenure_of(state, company, object, lessons_.expects_crowd(), shapes_);
  };
  struct Shared {
    const Touch* touch;
    Tenure tenure;
    bool is_contested;
  };
  absl::InlinedVector<Shared, 2> shared;
  bool stands = false;
  for (const Touch& touch : touches) {
    if (!is_explicit(moment, touch.address)) return Next::is_gone;
    const bool is_there = touch.address.is_pointer() && is_living(state.objects[touch.address.id]);
    if (!is_there && is_indivisible(moment.instruction.op) && thread.standing == Standing::bystander &&
        (touch.address.is_pointer() || touch.address == Value::of(0)))
      return Next::is_gone;
    if (touch.address.kind == Value::Kind::fixed && !company.is_alone())
      watch_external(state, touch, kind_for(state, company));
    const Tenure own = is_there ? tenure(touch.address.id) : Tenure::own;
    if (own == Tenure::own) continue;
    AccessKind kind = kind_for(state, company);
    kind.tenure = own;
    const bool contested = is_contested(state, touch, std::move(kind), thread.locks);
    if (own == Tenure::stale && touch.writes)
      raise(state, "a thread may change a block that another has unlinked, or that has been freed");
    if (own != Tenure::shared && contested && !touch.ends)
      raise(state, "a block that one thread has unlinked may still be in use by another");
    shared.push_back({&touch, own, contested});
    stands = stands || (contested && !touch.ends && (forbids_races() || !is_indivisible(moment.instruction.op)));
  }
  const bool is_noticed = std::ranges::any_of(shared, [](const Shared& one) { return one.tenure != Tenure::taken; });
  if (is_noticed && thread.depth == 0 && !thread.is_poised && (stands || company.transaction.is_committed)) {
    thread.is_poised = stands;
    return Next::rests;
  }
  for (const Shared& one : shared) {
    // What a thread writes to a cell that it has taken, others can only read atomically or under a common lock.
    const bool is_hidden = one.tenure == Tenure::taken && thread.depth == 0 && thread.locks.empty() && !one.touch->ends;
    if ((one.touch->writes && !is_hidden) || one.is_contested) note_effect(company);
    if (thread.depth > 0 || one.is_contested) company.transaction.is_committed = true;
    if (one.tenure == Tenure::shared) make_shared_access(moment, *one.touch, one.is_contested);
  }
  for (const Touch& touch : touches) {
    if (touch.ends && touch.address.is_pointer()) end_locks_in(moment, touch.address.id);
    check_for_reading_of_lock(state, moment.instruction, touch);
    if (moment.instruction.op == Op::store && !instrumented_.handles_locks[state.place().function] &&
        may_touch(lessons_.lock_places, state, touch))
      check_locks_within(moment, touch);
    if (touch.writes && !touch.ends && may_touch(lessons_.lock_words, state, touch))
      check_locks_within(moment, {touch.address, touch.from - (kLargestLockWord - 1), touch.to, true});
    if (write_flag(moment, touch) == Next::is_gone) return Next::is_gone;
    if (overwrites_in_bulk(moment.instruction) && touch.writes) check_locks_within(moment, touch);
  }
  if (moment.instruction.op == Op::ret)
    keep_untyped(state, moment.instruction, [&](uint32_t object) { return tenure(object) == Tenure::own; });
  return Next::executes;
}

void Interleaver::make_shared_access(Moment& moment, const Touch& touch, bool is_contested) {
  Transaction& transaction = moment.company.transaction;
  if (is_contested && !touch.ends) check_for_race(moment, touch);
  if (!touch.writes) return;
  const State& state = moment.state;
  const Object& cell = state.objects[touch.address.id];
  const auto is_overwritten = [&](const Field& field) {
    return field.value.is_pointer() && !state.numbers.holds(touch.from - static_cast<Wide>(field.end())) &&
           !(touch.to && state.numbers.holds(Linear(field.offset) - *touch.to));
  };
  transaction.unlinks = transaction.unlinks || std::ranges::any_of(cell.fields, is_overwritten) ||
                        std::ranges::any_of(cell.segments, [&](const Segment& segment) {
                          return segment.value.is_pointer() || owns_blocks(state, segment, shapes_);
                        });
}

void Interleaver::check_for_race(const Moment& moment, const Touch& touch) const {
  const State& state = moment.state;
  const Company& company = moment.company;
  for (size_t other = 0; other + 1 < company.threads.size(); ++other) {
    if (!company.threads[other].is_poised) continue;
    const Frame& frame = state.frames[company.first_frame_of(other + 1) - 1];
    const Instruction& pending = instruction_after(program_, frame);
    for (const Touch& theirs : touches_of(state, frame, state.locals.size())) {
      if (theirs.ends || !theirs.address.is_pointer() || theirs.address.id != touch.address.id ||
          !(touch.writes || theirs.writes) || (theirs.to && state.numbers.holds(touch.from - *theirs.to)) ||
          (touch.to && state.numbers.holds(theirs.from - *touch.to)) || theirs.to == theirs.from)
        continue;
      if (!forbids_races() && is_indivisible(pending.op)) continue;
      const Frame* own = &frame;
      while (program_.functions[own->place.function].is_library()) --own;
      raise(state,
            "an access may race with one at " + to_text(program_, instruction_at(program_, own->place).position));
    }
  }
}

void Interleaver::end_locks_in(Moment& moment, uint32_t object) const {
  for (ThreadState& thread : moment.company.threads) {
    const size_t ended = std::erase_if(thread.locks, [&](const HeldLock& lock) { return lock.address.id == object; });
    if (ended > 0 && moment.instruction.op == Op::free && program_.semantics.rules == program::Rules::c)
      raise(moment.state, "a block may be freed with a lock that a thread holds");
  }
}

void Interleaver::check_locks_within(const Moment& moment, const Touch& touch) const {
  const Numbers& numbers = moment.state.numbers;
  const auto may_lie_there = [&](const HeldLock& lock) {
    const Linear offset = numbers.linear(lock.address.term);
    return lock.address.id == touch.address.id && !numbers.holds(touch.from - offset - 1) &&
           !(touch.to && numbers.holds(offset - *touch.to));
  };
  for (const ThreadState& thread : moment.company.threads) {
    if (touch.address.is_pointer() && std::ranges::any_of(thread.locks, may_lie_there))
      raise(moment.state, "a lock that a thread holds may be overwritten");
  }
}

// A caller gives a block its type when it gets it. The kinds of access to a shared one have to stay comparable.
void Interleaver::keep_untyped(State& state, const Instruction& ret,
                               const std::function<bool(uint32_t)>& is_own) const {
  if (ret.operands.empty()) return;
  const Value result = operand(state, state.frames.back(), ret.operands[0]);
  if (!result.is_pointer()) return;
  Object& cell = state.objects[result.id];
  if (cell.form == Form::cell && cell.storage == Storage::heap && cell.record == kNone && !is_own(result.id))
    cell.record = instrumented_.untyped_record;
}

bool Interleaver::on_call(const State& caller, Call& call) {
  if (phase_of(caller) == Phase::summary) {
    call.entry.notes = caller.notes;
    return false;
  }
  const Company company = company_of(caller);
  Context context{company.is_alone(), company.is_alone(),
                  std::ranges::all_of(company.threads, [](const auto& one) { return one.locks.empty(); })};
  if (!context.is_private) {
    // The caller has forgotten the arguments that it does not need again.
    std::vector<uint32_t> arguments;
    for (const Value& value : call.entry.registers) {
      if (value.is_pointer()) arguments.push_back(value.id);
    }
    const Region passed = reached_from(caller, std::move(arguments), shapes_);
    const Region known = known_to_others(caller, company, shapes_);
    const std::vector<bool> globals = subject_.flow.globals_used(call.entry.place().function);
    // With a crowd, others may have stale pointers to the thread's own cells.
    context.is_private = !lessons_.expects_crowd();
    for (size_t number = 0; number < passed.size(); ++number) context.is_private &= !(passed[number] && known[number]);
    for (uint32_t global = 0; global < count(globals); ++global)
      context.is_private &= !(globals[global] && subject_.is_variable(global));
    context.access = kind_for(caller, company);
  }
  const uint32_t number = Lessons::number_of(context_numbers_, context);
  if (number == contexts_.size()) contexts_.push_back(context);
  call.entry.notes = {static_cast<uint32_t>(Phase::summary), number};
  return false;
}

bool Interleaver::on_return(State& caller, const State& /*exit*/) {
  if (phase_of(caller) == Phase::summary) return false;
  for (const ThreadState& thread : Company::of(caller).threads) {
    if (!std::ranges::all_of(thread.locks,
                             [&](const HeldLock& lock) { return is_living(caller.objects[lock.address.id]); }))
      raise(caller, "a block may be freed with a lock that a thread holds");
  }
  return false;
}

// A summary knows no other thread, so it has to lie within one transaction.
void Interleaver::pass_in_summary(State state, std::vector<State>& next) {
  const Context& context = contexts_[state.notes[1]];
  const Frame& frame = state.frames.back();
  const Instruction& instruction = instruction_after(program_, frame);
  const auto refuse = [&](const char* what) {
    raise(state, std::string("a recursive function that ") + what + " is not supported", Alarm::Kind::unsupported);
  };
  const bool settles = is_sync(instruction, program::Sync::settle);
  if (settles) note_lock_place(state, operand(state, frame, instruction.operands[0]), context.is_private);
  if (is_aftermath(instruction)) spoil_copied_locks(state, instruction);
  if (settles || is_aftermath(instruction) ||
      (context.is_private && context.holds_nothing && is_sync(instruction, program::Sync::retire))) {
    state.frames.back().place.pc += 2;
    return next.push_back(std::move(state));
  }
  if (instruction.op == Op::thread) refuse("uses locks, threads, atomics or thread-local variables");
  if (instruction.op == Op::allocate && !context.is_alone) refuse("allocates while another thread may end the program");
  std::vector<uint32_t> roots;
  for (const std::vector<Value>* values : {&state.globals, &state.shared}) {
    for (const Value& value : *values) {
      if (value.is_pointer()) roots.push_back(value.id);
    }
  }
  // A caller always knows its locals. A heap block may be shared though nothing that this call can see leads to it.
  const auto is_own = [&](uint32_t object) {
    return context.is_private ||
           (state.objects[object].storage == Storage::local && !reached_from(state, roots, shapes_)[object]);
  };
  const bool is_access = instruction.op != Op::call && instruction.op != Op::allocate && instruction.op <= Op::ret;
  for (const Touch& touch : is_access ? touches_of(state, frame, frame.first_local) : Touches()) {
    if (!context.is_alone) watch_external(state, touch, context.access);
    if (!touch.address.is_pointer()) continue;
    if (is_folded(state.objects[touch.address.id])) return shapes_.expose(std::move(state), touch.address.id, next);
    check_for_reading_of_lock(state, instruction, touch);
    if (!context.holds_nothing && touch.writes && !touch.ends && may_touch(lessons_.lock_places, state, touch))
      refuse("may overwrite a lock while some are held");
    if (const std::optional<Flag> flag = flag_at(state, touch)) give_up_flags(*flag);
    if (!is_living(state.objects[touch.address.id]) || is_own(touch.address.id)) continue;
    AccessKind stale = context.access;
    stale.tenure = Tenure::taken;
    if (is_contested(state, touch, context.access, {}) || is_contested(state, touch, stale, {}))
      refuse("may touch what another thread does at the same time");
  }
  if (instruction.op == Op::ret) keep_untyped(state, instruction, is_own);
  ++state.frames.back().place.pc;
  next.push_back(std::move(state));
}

}  // namespace cairn::analysis
