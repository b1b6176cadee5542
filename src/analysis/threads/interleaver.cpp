// How threads get their turns, and where a transaction ends.
#include "analysis/threads/interleaver.hpp"

#include "analysis/state/reach.hpp"
#include "analysis/state/text.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;

Interleaver::Interleaver(const Instrumented& instrumented, const Subject& subject, Property property, Shapes& shapes,
                         Precision precision, Lessons& lessons, Budget& budget)
    : instrumented_(instrumented),
      subject_(subject),
      program_(subject.program),
      property_(property),
      shapes_(shapes),
      precision_(std::move(precision)),
      lessons_(lessons),
      budget_(budget) {
  State state = subject.initial_state();
  Company{.threads = {{.number = 0}}}.store_in(state);
  explorer_.start(std::move(state));
  lessons.discipline.take_news();
}

bool Interleaver::run(uint64_t steps) {
  // Lessons tend to come in bunches, so it goes on for a while after one.
  constexpr uint64_t kSlice = 20000;
  for (const uint64_t end = budget_.steps() + steps; budget_.steps() < end;) {
    const bool is_idle = explorer_.run(std::min(kSlice, end - budget_.steps()));
    if (lessons_.discipline.take_news()) throw Unlearned();
    if (!is_idle) continue;
    if (std::exchange(lessons_.is_scouting, false)) throw Unlearned();
    std::vector<State> next;
    if (!crowd_.catch_up(next)) return true;
    for (State& state : next) explorer_.start(std::move(state));
  }
  return false;
}

void Interleaver::raise(const State& state, std::string what, Alarm::Kind kind) const {
  if (state.numbers.is_contradictory()) throw Impossible();
  if (subject_.traces_states) subject_.tracer("alarm " + to_text(state, subject_, shapes_));
  throw alarm_at(program_, state, kind, std::move(what));
}

/// The executor changes the number of the running thread's frames behind the company's back.
Company Interleaver::company_of(const State& state) {
  Company company = Company::of(state);
  if (company.phase == Phase::running)
    company.running().frames = state.frames.size() - company.first_frame_of(company.threads.size() - 1);
  return company;
}

Value Interleaver::operand(const State& state, const Frame& frame, const program::Operand& operand) const {
  if (!operand.is_register()) return subject_.address_of(operand, state);
  Value value = state.registers[frame.first_register + operand.index];
  if (value.term.is_constant()) return value;
  if (const Linear now = state.numbers.linear(value.term); now.is_constant())
    value.term = {static_cast<int64_t>(now.constant)};
  return value;
}

void Interleaver::on_moment(State state, std::vector<State>& next) {
  if (phase_of(state) == Phase::summary) return pass_in_summary(std::move(state), next);
  if (phase_of(state) != Phase::running) return give_turns(std::move(state), next);
  budget_.tick(6 + state.objects.size() / 2);
  Company company = company_of(state);
  Moment moment{state, company, instruction_at(program_, {state.place().function, state.place().pc + 1}), next};
  const Next outcome = decide(moment);
  if (outcome == Next::is_gone) return;
  if (outcome == Next::rests) return rest(std::move(state), std::move(company));
  if (outcome == Next::executes) ++state.frames.back().place.pc;
  company.running().is_poised = false;
  company.running().frames = 0;
  company.store_in(state);
  next.push_back(std::move(state));
}

Interleaver::Next Interleaver::decide(Moment& moment) {
  const Op op = moment.instruction.op;
  const Company& company = moment.company;
  const bool may_rest = company.running().depth == 0;
  if (is_aftermath(moment.instruction)) {
    spoil_copied_locks(moment.state, moment.instruction);
    return finish(moment);
  }
  if (company.transaction.must_end && may_rest) return Next::rests;
  if (op == Op::thread) return synchronise(moment);
  if (op == Op::call) return call(moment);
  if (op == Op::unwind) return leave(moment);
  if (op == Op::allocate) return allocate(moment);
  if (op != Op::jump && !ends_run(op))
    return access(moment, touches_of(moment.state, moment.state.frames.back(), moment.state.frames.back().first_local));
  // A loop that tries again overwrites what the last try has left, so a thread had better not rest at its head.
  const bool retries = company.transaction.is_committed && may_rest && company.transaction.may_retry;
  if (op == Op::jump && (company.running().is_poised || retries)) {
    // It has just rested, or will before it comes here again, and that checkpoint does for the loop too.
    if (retries) moment.company.transaction.may_retry = false;
    moment.state.frames.back().place.pc = moment.instruction.target;
    return Next::goes_on;
  }
  if (company.transaction.is_committed && may_rest) {
    moment.company.running().is_poised = true;
    return Next::rests;
  }
  if (op == Op::misuse && company.running().standing == Standing::bystander) return Next::is_gone;
  return op == Op::jump && !company.running().locks.empty() ? Next::executes : stall(moment, Next::executes);
}

// Under `memcleanup`, a thread that ends the program notices the blocks of the others.
Interleaver::Next Interleaver::allocate(Moment& moment) {
  Company& company = moment.company;
  if (company.is_alone()) return Next::executes;
  if (company.transaction.is_committed && company.running().depth == 0) return Next::rests;
  company.transaction.is_committed = company.transaction.must_end = true;
  return Next::executes;
}

// The steps of an unfinished transaction show no fault that they would not show later, with one exception: two threads
// may each let go of a block, and neither go on.
Interleaver::Next Interleaver::stall(Moment& moment, Next otherwise) const {
  ThreadState& thread = moment.company.running();
  const Transaction& transaction = moment.company.transaction;
  if (property_ == Property::memsafety && (transaction.unlinks || transaction.had_shared) && thread.depth == 0 &&
      !thread.is_poised && !moment.company.is_alone()) {
    thread.is_poised = true;
    return Next::rests;
  }
  if (otherwise == Next::is_gone && property_ == Property::memsafety) {
    drop_lost_handles(moment.state);
    clear_dead(moment.state, subject_, false, false);
    if (may_have_leaked(moment.state, moment.company, shapes_))
      raise(moment.state, "a block may have been lost", Alarm::Kind::leak);
  }
  return otherwise;
}

// Any function that calls through a pointer seems to be recursive, so only a call that is so gets a summary.
Interleaver::Next Interleaver::call(Moment& moment) {
  State& state = moment.state;
  Company& company = moment.company;
  const Value target = operand(moment, 0);
  if (target.kind != Value::Kind::fixed || target.id >= instrumented_.scheduler || target.term != Term())
    return target.is_number() ? fail(moment, "a call may go through a pointer to no function") : Next::executes;
  const program::Function& function = program_.functions[target.id];
  if (!subject_.flow.recursive(target.id) || moment.instruction.operands.size() <= function.parameters)
    return Next::executes;
  const auto own_frames = std::span(state.frames).last(company.running().frames);
  if (std::ranges::any_of(own_frames, [&](const Frame& frame) { return frame.place.function == target.id; })) {
    if (company.is_alone()) return Next::executes;
    if (company.transaction.is_committed && company.running().depth == 0) return Next::rests;
    if (!company.running().borrowed.empty())
      raise(state, "a recursion by a thread that has a stale pointer is not supported", Alarm::Kind::unsupported);
    note_effect(company);
    company.transaction.unlinks = true;
    company.transaction.is_committed = company.running().depth > 0;
    return Next::executes;
  }
  std::vector<Value> registers(function.registers.size());
  for (size_t i = 0; i < function.parameters; ++i) registers[i] = operand(moment, i + 1);
  ++state.frames.back().place.pc;
  state.frames.push_back({{target.id, 0}, count(state.registers), count(state.locals)});
  state.registers.insert(state.registers.end(), registers.begin(), registers.end());
  return Next::goes_on;
}

Interleaver::Next Interleaver::fail(const Moment& moment, std::string what) const {
  if (moment.company.running().standing != Standing::bystander) raise(moment.state, std::move(what));
  return Next::is_gone;
}

bool Interleaver::is_explicit(Moment& moment, const Value& address) {
  if (!address.is_pointer() || !is_folded(moment.state.objects[address.id])) return true;
  shapes_.expose(std::move(moment.state), address.id, moment.others);
  return false;
}

void Interleaver::note_effect(Company& company) {
  company.transaction.may_retry = false;
  if (company.transaction.pattern != kNone) crowd_.activate(std::exchange(company.transaction.pattern, kNone));
}

/// A thread that nobody can join any more is no leak.
void Interleaver::drop_lost_handles(State& state) const {
  if (std::ranges::count(state.objects, instrumented_.handle_record, &Object::record) == 0) return;
  const Region reached = reached_from(state, roots_of(state), shapes_);
  for (size_t number = 0; number < reached.size(); ++number) {
    if (!reached[number] && state.objects[number].record == instrumented_.handle_record)
      state.objects[number] = {Form::freed};
  }
}

void Interleaver::on_checkpoint(State& state, Point /*point*/) {
  if (phase_of(state) == Phase::summary || !tracks_blocks()) return;
  // A handle that only a dead variable has would keep all dead variables.
  std::vector<Value> registers = state.registers;
  clear_dead(state, subject_, false, true);
  for (size_t reg = 0; reg < registers.size(); ++reg) {
    const Value& old = registers[reg];
    if (!old.is_pointer() || state.objects[old.id].record != instrumented_.handle_record) state.registers[reg] = old;
  }
  drop_lost_handles(state);
  if (phase_of(state) != Phase::running) return;
  const Company company = Company::of(state);
  const bool has_weak_roots = !company.anchors.empty() || !company.singles.empty() ||
                              std::ranges::any_of(company.threads, [](const auto& one) { return !one.locks.empty(); });
  if (!has_weak_roots) return;
  clear_dead(state, subject_, false, false);
  if (may_have_leaked(state, company, shapes_)) raise(state, "a block may have been lost", Alarm::Kind::leak);
}

// A checkpoint here grows with each step of each thread, and no test of a loop follows that would narrow it again.
void Interleaver::on_resume(State& state, Point /*point*/) {
  if (++resumptions_[state.origin] < kPatientRounds) explorer_.rejuvenate(state.origin, kPatientAge);
}

bool Interleaver::on_end(State& state, std::vector<State>& /*next*/) {
  if (phase_of(state) == Phase::summary) return false;
  const Company company = Company::of(state);
  if (company.running().standing == Standing::bystander) return true;
  for (Object& object : state.objects) {
    if (object.record == instrumented_.handle_record) object = {Form::freed};
  }
  clear_dead(state, subject_, false, false);
  if (tracks_blocks() && may_have_leaked(state, company, shapes_))
    raise(state, "a block may have been lost", Alarm::Kind::leak);
  return false;
}

void Interleaver::make_checkpoint(State state) {
  state.frames.push_back({{instrumented_.scheduler, 0}, count(state.registers), count(state.locals)});
  state.origin = {};
  explorer_.start_at(std::move(state), Point::loop);
}

void Interleaver::give_turns(State state, std::vector<State>& next) {
  state.frames.pop_back();
  const Company company = Company::of(state);
  if (company.has_crowd && !lessons_.is_scouting) crowd_.visit(state, next);
  for (size_t thread = 0; company.phase == Phase::resting && thread < company.threads.size(); ++thread) {
    if (company.threads[thread].has_ended || (lessons_.is_scouting && company.threads[thread].number != 0)) continue;
    budget_.tick(8 + state.objects.size());
    State own = state;
    Company turned = company;
    bring_to_top(own, turned, thread);
    if (turned.running().standing != Standing::witness || !lessons_.is_crowded(location_of(state, company, thread))) {
      give_turn(std::move(own), std::move(turned), next);
      continue;
    }
    turned.store_in(own);
    for (State& exposed : exposed_for_pattern(std::move(own), shapes_)) {
      turned.transaction.pattern = crowd_.add_pattern(exposed);
      give_turn(std::move(exposed), turned, next);
    }
  }
}

void Interleaver::give_turn(State state, Company company, std::vector<State>& next) {
  company.phase = Phase::running;
  std::erase_if(company.running().borrowed, [](const Borrowed& borrowed) { return !borrowed.is_stale; });
  if (property_ == Property::memsafety && !lessons_.expects_crowd()) {
    const Region others = known_to_others(state, company, shapes_);
    const Region own = reached_from(state, roots_of_thread(state, company, company.threads.size() - 1), shapes_);
    for (size_t number = 0; number < own.size(); ++number) {
      const Object& object = state.objects[number];
      if (own[number] && others[number] && is_living(object) && object.storage == Storage::heap &&
          object.record != instrumented_.handle_record)
        company.transaction.had_shared = true;
    }
  }
  company.store_in(state);
  next.push_back(std::move(state));
}

}  // namespace cairn::analysis
