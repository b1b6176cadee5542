// The operations on locks and threads, in a symbolic state. Any wait may end for no reason, so conditions need no
// state.
#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/threads/interleaver.hpp"

namespace cairn::analysis {

using program::LockMode;
using program::Op;
using program::Sync;

namespace {

constexpr size_t kMostLocksHeld = 16;
constexpr size_t kMostUniqueThreads = 12;

bool is_of_crowd(const ThreadState& thread) { return thread.standing != Standing::unique; }

/// The library has stored the handle through a pointer, as a field. In an array it has to be an element, to be folded.
void put_among_elements(State& state, const Value& handle) {
  for (Object& cell : state.objects) {
    if (cell.stride == 0 || std::ranges::count(cell.fields, handle, &Field::value) == 0) continue;
    Pieces pieces = pieces_of(cell);
    for (Segment& piece : pieces) {
      if (piece.value != handle || piece.stride != 0 || !piece.to.is_constant()) continue;
      const auto phase = static_cast<uint32_t>(piece.from.constant % cell.stride);
      if (phase + piece.to.constant - piece.from.constant > cell.stride) continue;
      piece.stride = cell.stride;
      piece.phase = phase;
    }
    set_pieces(cell, pieces);
  }
}

}  // namespace

Interleaver::Next Interleaver::finish(Moment& moment, const Value& result) {
  Frame& frame = moment.state.frames.back();
  if (moment.instruction.results > 0) moment.state.registers[frame.first_register + moment.instruction.result] = result;
  frame.place.pc += 2;
  return Next::goes_on;
}

Value Interleaver::new_handle(State& state) const {
  return Value::pointer(state.add({.extent = {1}, .record = instrumented_.handle_record}));
}

Interleaver::Next Interleaver::synchronise(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  ThreadState& thread = company.running();
  const Sync sync = sync_of(moment.instruction);
  switch (sync) {
    case Sync::reserve: return finish(moment, new_handle(state));
    case Sync::self:
      if (thread.handle.is_undefined())
        thread.handle = is_of_crowd(thread) ? unknown_address(state, program_.pointer_bits) : new_handle(state);
      return finish(moment, thread.handle);
    case Sync::slot:
      return finish(moment, state.locals[state.frames[state.frames.size() - thread.frames].first_local +
                                         moment.instruction.operands[0].number]);
    case Sync::settle: {
      const Value address = operand(moment, 0);
      if (!is_explicit(moment, address)) return Next::is_gone;
      const bool is_untyped = address.is_pointer() && state.objects[address.id].record == kNone;
      note_lock_place(
          state, address,
          company.is_alone() ||
              (is_untyped && tenure_of(state, company, address.id, lessons_.expects_crowd(), shapes_) == Tenure::own));
      return finish(moment);
    }
    case Sync::enlist:
      if (!is_explicit(moment, operand(moment, 0))) return Next::is_gone;
      note_wait(moment);
      return finish(moment);
    case Sync::notify:
    case Sync::pause: return finish(moment);
    case Sync::sleep: return finish(moment, state.integer({0, 1}));
    case Sync::finish:
      if (thread.depth == 0) raise(state, "an atomic section may end that has not begun", Alarm::Kind::unsupported);
      --thread.depth;
      return finish(moment);
    case Sync::weak:
    case Sync::seize:
    case Sync::concede:
      if (!company.is_alone())
        raise(state, std::string(program::kWeakOrder) + " is not supported", Alarm::Kind::unsupported);
      return finish(moment, Value::of(0));
    default: break;
  }
  if (sync >= Sync::acquire && sync <= Sync::retire) return use_lock(moment);
  // Only a join notices the end of a thread, and that waits for it.
  const bool may_come_early = sync == Sync::end && has_only_own_locals(moment);
  if (company.transaction.is_committed && thread.depth == 0 && !may_come_early) return Next::rests;
  if (sync == Sync::begin) {
    if (++thread.depth > kMostLocksHeld) raise(state, "atomic sections may nest without end", Alarm::Kind::unsupported);
    return finish(moment);
  }
  if (thread.depth > 0 && !company.is_alone())
    raise(state, "starting, ending or joining a thread in an atomic section is not supported",
          Alarm::Kind::unsupported);
  return sync == Sync::start ? start(moment) : sync == Sync::end ? end(moment) : claim(moment);
}

// Choosing the single block of a type is a step that others notice. Otherwise each thread could lock a block of its
// own, and end it, without any state showing two.
bool Interleaver::note_single(Moment& moment, const Value& address) {
  Company& company = moment.company;
  const BlockType type = type_of(moment.state.objects[address.id]);
  if (type.storage == Storage::global || lessons_.types_with_many_locks.contains(type)) return false;
  const uint32_t number = Lessons::number_of(lessons_.locked_types, type);
  const auto single = company.singles.find(number);
  const bool is_taken = single != company.singles.end() && is_living(moment.state.objects[single->second.id]);
  if (is_taken && single->second.id == address.id) return false;
  if (is_taken || is_of_crowd(company.running()) || (company.running().depth > 0 && !company.is_alone())) {
    lessons_.types_with_many_locks.insert(type);
    lessons_.discipline = {};
    throw Unlearned();
  }
  if (company.is_alone() || !company.transaction.is_committed) company.singles[number] = Value::pointer(address.id);
  return !company.is_alone();
}

Interleaver::Next Interleaver::use_lock(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  ThreadState& thread = company.running();
  const Sync sync = sync_of(moment.instruction);
  const Value address = operand(moment, 0);
  if (!address.is_pointer()) raise(state, "a pointer that is followed may be null, dangling or uninitialised");
  if (!is_explicit(moment, address)) return Next::is_gone;
  if (!is_living(state.objects[address.id])) return fail(moment, "a pointer that is followed may be dangling");
  const Tenure tenure =
      company.is_alone() ? Tenure::own : tenure_of(state, company, address.id, lessons_.expects_crowd(), shapes_);
  if (tenure == Tenure::stale) raise(state, "a thread may use the lock of a block that another has unlinked");
  if (tenure == Tenure::shared && company.transaction.is_committed && thread.depth == 0) return Next::rests;
  const auto distance = [&](const HeldLock& lock) {
    return state.numbers.linear(lock.address.term) - state.numbers.linear(address.term);
  };
  const auto may_be_it = [&](const HeldLock& lock) {
    return lock.address.id == address.id && state.numbers.may_be_zero(distance(lock));
  };
  if (sync != Sync::release && sync != Sync::holds && note_single(moment, address)) return Next::rests;
  if (sync == Sync::retire) {
    if (tenure != Tenure::own) note_effect(company);
    for (const ThreadState& other : company.threads) {
      if (std::ranges::any_of(other.locks, may_be_it)) raise(state, "a thread may hold the lock");
    }
    return finish(moment);
  }
  if (sync == Sync::acquire || sync == Sync::attempt) return acquire(moment, address);
  const auto held = std::ranges::find_if(
      thread.locks, [&](const HeldLock& lock) { return may_be_it(lock) && state.numbers.is_zero(distance(lock)); });
  if (held == thread.locks.end() && std::ranges::any_of(thread.locks, may_be_it))
    raise(state, "the thread may not hold the lock");
  if (sync == Sync::holds)
    return finish(moment, Value::of(held != thread.locks.end() ? 1 + static_cast<int64_t>(held->mode) : 0));
  if (held == thread.locks.end()) return fail(moment, "the thread may not hold the lock");
  thread.locks.erase(held);
  if (tenure == Tenure::shared) company.transaction.is_committed = true;
  return finish(moment);
}

Interleaver::Next Interleaver::acquire(Moment& moment, const Value& address) {
  State& state = moment.state;
  Company& company = moment.company;
  const Value given = operand(moment, 1);
  if (!given.is_number()) raise(state, "the kind of the lock may not be known");
  const auto mode = static_cast<LockMode>(given.number());
  Numbers unhindered = state.numbers;
  bool is_free = true;
  bool may_be_held = false;
  for (const ThreadState& other : company.threads) {
    for (const HeldLock& lock : other.locks) {
      if (lock.address.id != address.id || !excludes(lock.mode, mode, &other == &company.running())) continue;
      const Linear distance = unhindered.linear(lock.address.term) - unhindered.linear(address.term);
      may_be_held = may_be_held || unhindered.may_be_zero(distance);
      is_free = is_free && !unhindered.is_zero(distance) && unhindered.assume_nonzero(distance);
    }
  }
  const bool tries = sync_of(moment.instruction) == Sync::attempt;
  // A whole transaction of another thread hides that it has held the lock for a while.
  if (tries && (may_be_held || !company.is_alone())) {
    State failed = state;
    Company same = company;
    Moment other{failed, same, moment.instruction, moment.others};
    finish(other, Value::of(0));
    same.running().is_poised = false;
    same.store_in(failed);
    moment.others.push_back(std::move(failed));
  }
  if (!is_free) {
    if (tries) return Next::is_gone;
    // What it has done to be noticed must be seen, though it waits for itself.
    return company.transaction.is_committed && company.running().depth == 0 ? Next::rests
                                                                            : stall(moment, Next::is_gone);
  }
  if (company.running().locks.size() >= kMostLocksHeld)
    raise(state, "a thread that holds any number of locks is not supported", Alarm::Kind::unsupported);
  state.numbers = std::move(unhindered);
  company.running().locks.push_back({address, mode});
  return finish(moment, Value::of(1));
}

uint32_t Interleaver::site_of_start(const Moment& moment) {
  const Company& company = moment.company;
  const uint32_t site =
      Lessons::number_of(lessons_.sites, location_of(moment.state, company, company.threads.size() - 1));
  if (lessons_.crowded_sites.contains(site)) return site;
  if (is_of_crowd(company.running()) || company.threads.size() >= kMostUniqueThreads ||
      std::ranges::count(company.threads, site, &ThreadState::site) >= lessons_.policy.most_from_one_site) {
    lessons_.crowded_sites.insert(site);
    lessons_.discipline = {};
    throw Unlearned();
  }
  return site;
}

/// Tells whether the state is still there.
bool Interleaver::set_anchors(Moment& moment, uint32_t site, const Value& argument) {
  State& state = moment.state;
  if (!lessons_.expects_crowd() || !argument.is_pointer()) return true;
  if (!is_explicit(moment, argument)) return false;
  for (const auto& [path, number] : lessons_.anchors) {
    if (path.first != site) continue;
    const std::optional<Value> target =
        path.second == kNone ? argument
                             : value_at(state.objects[argument.id].fields, path.second, program_.pointer_bits / 8);
    if (target == Value::of(0) || (target && target->kind == Value::Kind::fixed)) continue;
    const auto known = moment.company.anchors.find(number);
    if (!target || !target->is_pointer() || (known != moment.company.anchors.end() && known->second.id != target->id))
      raise(state, "any number of threads that each share another block with their creator are not supported");
    moment.company.anchors[number] = Value::pointer(target->id);
  }
  return true;
}

Interleaver::Next Interleaver::start(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  const uint32_t site = site_of_start(moment);
  const Value handle = operand(moment, 0);
  if (!handle.is_pointer()) raise(state, "the handle of a new thread may not be known");
  if (!set_anchors(moment, site, operand(moment, 2))) return Next::is_gone;
  note_effect(company);
  CallStack stack{{{{program_.thread_start, 0}}},
                  std::vector<Value>(program_.functions[program_.thread_start].registers.size())};
  stack.registers[0] = operand(moment, 1);
  stack.registers[1] = operand(moment, 2);
  finish(moment);
  company.running().is_poised = false;
  ThreadState child{.site = site, .has_taken = company.running().has_taken || company.transaction.unlinks};
  if (!lessons_.crowded_sites.contains(site)) {
    for (child.number = 0; std::ranges::count(company.threads, child.number, &ThreadState::number) > 0;) ++child.number;
    child.handle = handle;
    child.is_claimed = !is_living(state.objects[handle.id]);
  } else {
    child.standing = Standing::bystander;
    child.site = kNone;
    if (instrumented_.joins) {
      const Linear more = (company.has_crowd ? state.numbers.linear(company.unjoined.term) : Linear()) + 1;
      if (!state.numbers.assume(INT64_MAX / 2 - more)) return Next::is_gone;
      company.unjoined = Value::of(state.numbers.term(more));
    }
    company.has_crowd = true;
    put_among_elements(state, handle);
  }
  company.transaction.must_end = true;
  company.transaction.started = site;
  // The creator stays on top, and ends its turn at its next moment.
  add_thread(state, company, child, stack);
  bring_to_top(state, company, company.threads.size() - 2);
  if (is_of_crowd(child) && std::ranges::count(company.threads, Standing::witness, &ThreadState::standing) == 0) {
    Company watched = company;
    watched.threads[watched.threads.size() - 2].standing = Standing::witness;
    watched.store_in(moment.others.emplace_back(state));
  }
  return Next::goes_on;
}

void Interleaver::end_locals(State& state, size_t first) const {
  for (; state.locals.size() > first; state.locals.pop_back()) {
    Object& cell = state.objects[state.locals.back().id];
    if (owns_blocks(state, cell, shapes_)) state.may_have_lost = true;
    cell = {Form::freed, Storage::local};
  }
}

Interleaver::Next Interleaver::leave(Moment& moment) {
  State& state = moment.state;
  if (operand(moment, 1) != Value::of(program::kThreadLanding))
    raise(state, "a proof about 'longjmp' in a program with threads is not supported", Alarm::Kind::unsupported);
  const size_t bottom = state.frames.size() - moment.company.running().frames;
  const Frame above = state.frames.at(bottom + 1);
  const std::vector<program::Instruction>& code = program_.functions[state.frames[bottom].place.function].code;
  const uint32_t landing = std::ranges::find(code, Op::landing, &program::Instruction::op) - code.begin();
  if (state.frames[bottom].place.pc > landing)
    raise(state, "a thread that ends once more while it ends is not supported", Alarm::Kind::unsupported);
  if (const Next next = access(moment, touches_of(state, state.frames.back(), above.first_local));
      next != Next::executes)
    return next;
  const Value result = operand(moment, 2);
  end_locals(state, above.first_local);
  state.registers.resize(above.first_register);
  state.frames.resize(bottom + 1);
  state.registers[state.frames.back().first_register + code[landing].result] = result;
  state.frames.back().place.pc = landing + 1;
  return Next::goes_on;
}

bool Interleaver::has_only_own_locals(const Moment& moment) const {
  const State& state = moment.state;
  return std::ranges::all_of(std::span(state.locals).subspan(state.frames.back().first_local), [&](const Value& local) {
    return tenure_of(state, moment.company, local.id, lessons_.expects_crowd(), shapes_) == Tenure::own ||
           state.objects[local.id].size() == 0;
  });
}

// A state does not show all that the owner of a stale cell has done to it, so the cell cannot become a thread's own.
void Interleaver::disband(const State& state, Company& company) const {
  const auto is_out_of_date = [&](const Borrowed& one) {
    return one.is_stale && is_living(state.objects[one.cell.id]);
  };
  for (const ThreadState& thread : company.threads) {
    if (company.has_crowd && std::ranges::any_of(thread.borrowed, is_out_of_date))
      raise(state, "a block that one thread has unlinked may still be in use by another");
  }
  company.has_crowd = company.crowd_has_thinned = false;
  company.unjoined = {};
}

Interleaver::Next Interleaver::end(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  if (company.is_alone()) return finish(moment);
  note_effect(company);
  let_go_of_flags(state, company.running());
  for (const HeldLock& lock : company.running().locks) {
    const Linear offset = state.numbers.linear(lock.address.term);
    if (may_touch(lessons_.lock_words, state, {lock.address, offset, offset + 1}))
      raise(state, "a thread may end without clearing a word that it has set with " + std::string(program::kWeakOrder));
  }
  if (!company.running().locks.empty()) raise(state, "a thread may end while it holds a lock");
  // The last of all goes on, to end the program.
  if (std::ranges::count(company.threads, false, &ThreadState::has_ended) == 1 &&
      company.running().standing != Standing::bystander) {
    State last = state;
    Company alone = company;
    disband(last, alone);
    alone.running().standing = Standing::unique;
    alone.transaction = {};
    Moment other{last, alone, moment.instruction, moment.others};
    finish(other);
    alone.store_in(last);
    moment.others.push_back(std::move(last));
  }
  ThreadState& thread = company.running();
  if (!thread.is_claimed && !is_of_crowd(thread)) thread.result = operand(moment, 0);
  // Whoever joins one of the crowd gets any number.
  if (is_of_crowd(thread) && instrumented_.joins && property_ == Property::initialised &&
      operand(moment, 0).is_undefined())
    raise(state, "the result of a thread may be uninitialised");
  const size_t first_local = state.frames.back().first_local;
  for (const Value& local : std::span(state.locals).subspan(first_local)) end_locks_in(moment, local.id);
  company.transaction.unlinks = true;
  end_locals(state, first_local);
  state.registers.resize(state.frames.back().first_register);
  state.frames.pop_back();
  thread.frames = 0;
  thread.has_ended = true;
  thread.is_poised = false;
  company.crowd_has_thinned = company.crowd_has_thinned || (is_of_crowd(thread) && instrumented_.joins);
  return Next::rests;
}

Interleaver::Next Interleaver::join_crowd(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  if (!company.has_crowd || is_of_crowd(company.running()))
    raise(state, "the handle may be that of no thread that can be joined");
  if (!company.crowd_has_thinned) return stall(moment, Next::is_gone);
  const Linear left = state.numbers.linear(company.unjoined.term) - 1;
  state.objects[operand(moment, 0).id] = {Form::freed};
  finish(moment, state.integer(Range::all(program_.pointer_bits)));
  company.running().is_poised = false;
  company.transaction.must_end = true;
  const auto shown = std::ranges::count_if(company.threads, is_of_crowd);
  if (State last = state; shown == 0 && last.numbers.assume_zero(left)) {
    Company without = company;
    disband(last, without);
    without.store_in(last);
    moment.others.push_back(std::move(last));
  }
  if (!state.numbers.assume(left - std::max<ptrdiff_t>(shown, 1))) return Next::is_gone;
  company.unjoined = Value::of(state.numbers.term(left));
  return Next::goes_on;
}

// One of the crowd does not know which handle its creator has got. So it may detach itself only if no such handle is
// ever used.
void Interleaver::note_claim_in_crowd(const State& state, bool is_own) {
  (is_own ? crowd_detaches_itself_ : crowd_is_claimed_) = true;
  if (crowd_detaches_itself_ && crowd_is_claimed_) raise(state, "a thread may be joined or detached twice");
}

Interleaver::Next Interleaver::claim(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  const Value handle = operand(moment, 0);
  const bool joins = sync_of(moment.instruction) == Sync::join;
  if (ThreadState& own = company.running();
      !joins && !own.is_claimed && own.handle.is_integer() && handle.is_integer() &&
      state.numbers.is_zero(state.numbers.linear(handle.term) - state.numbers.linear(own.handle.term))) {
    note_claim_in_crowd(state, true);
    own.is_claimed = true;
    return finish(moment);
  }
  if (!is_explicit(moment, handle)) return Next::is_gone;
  if (!handle.points_to_start() || state.objects[handle.id].record != instrumented_.handle_record)
    raise(state, "the handle may be that of no thread, or of one that has been joined or detached");
  note_effect(company);
  const size_t other = std::ranges::find(company.threads, handle, &ThreadState::handle) - company.threads.begin();
  const bool is_shown = other < company.threads.size();
  if (is_of_crowd(company.running()) &&
      (is_shown || tenure_of(state, company, handle.id, true, shapes_) == Tenure::stale))
    raise(state, "any number of threads that may join or detach one thread are not supported");
  if (!is_shown) note_claim_in_crowd(state, false);
  if (joins && !is_shown) return join_crowd(moment);
  Value result;
  if (joins) {
    if (other + 1 == company.threads.size()) raise(state, "a thread may join itself");
    if (!company.threads[other].has_ended) return stall(moment, Next::is_gone);
    result = company.threads[other].result;
    company.running().has_taken = company.running().has_taken || company.threads[other].has_taken;
    std::ranges::copy_if(company.threads[other].borrowed, std::back_inserter(company.running().borrowed),
                         &Borrowed::is_stale);
  }
  state.objects[handle.id] = {Form::freed};
  if (is_shown) company.threads[other].is_claimed = true;
  if (is_shown && company.threads[other].has_ended) remove_thread(state, company, other);
  return finish(moment, result);
}

}  // namespace cairn::analysis
