// How the interpreter changes from one thread to another, and what it knows of those that wait.
#include <algorithm>
#include <array>
#include <numeric>

#include "machine/interpreter.hpp"
#include "machine/threads/handles.hpp"

namespace cairn::machine {

using program::Instruction;
using program::Op;
using program::Sync;

namespace {

/// After so many of either, the usual schedule lets the next thread run.
constexpr uint32_t kDecisionsInTurn = 24;
constexpr uint32_t kRoundsInTurn = 256;

bool is_noticeable(const Instruction& instruction, const Thread& thread) {
  switch (sync_of(instruction)) {
    case Sync::reserve:
    case Sync::self:
    case Sync::slot:
    case Sync::holds:
    case Sync::settle:
    case Sync::verify:
    case Sync::finish:
    case Sync::weak: return false;
    case Sync::release: return !thread.condition;
    default: return true;
  }
}

}  // namespace

bool Interpreter::touches_shared_memory(const Instruction& instruction) const {
  const Op op = instruction.op;
  if (program_->functions[place().function].is_library()) return false;
  const auto is_shared = [&](const program::Operand& operand) {
    const Word address = peek(operand);
    if (!address.is_pointer()) return address.number != 0;
    const Block& block = memory_[address.block];
    return block.storage == Storage::global || block.escaped || threads_->is_published(address.block);
  };
  if (op == Op::call) {
    const Word callee = peek(instruction.operands[0]);
    return callee.block < program_->functions.size() && program_->functions[callee.block].is_library();
  }
  if (op == Op::ret) return locals_.size() > frames_.back().first_local;
  if (op == Op::move && is_shared(instruction.operands[1])) return true;
  return (op == Op::load || op == Op::store || op == Op::move || op == Op::fill || op == Op::release) &&
         is_shared(instruction.operands[0]);
}

bool Interpreter::has_decision_ahead() const {
  const Threads& threads = *threads_;
  if (threads.running().status == Thread::Status::ended) return true;
  if (threads.has_turn || threads.depth > 0) return false;
  const Instruction& next = instruction_at(*program_, place());
  if (threads.is_alone()) {
    // It can only be that the thread waits for itself.
    if (!is_sync(next, Sync::acquire)) return is_sync(next, Sync::sleep);
    return !threads.may_take(threads.current, lock_of(next));
  }
  if (next.op == Op::thread) return is_noticeable(next, threads.running());
  if (next.op == Op::jump) return threads.rounds >= kRoundsInTurn;
  return (ends_run(next.op) && next.op < Op::misuse) || (threads.is_fine && touches_shared_memory(next));
}

Lock Interpreter::lock_of(const Instruction& instruction) const {
  const Word address = peek(instruction.operands[0]);
  return {address.is_integer() ? memory_.pointer_at(address.number) : address,
          static_cast<program::LockMode>(peek(instruction.operands[1]).number)};
}

void Interpreter::note_what_is_awaited() {
  Thread& thread = threads_->running();
  const Instruction& next = instruction_at(*program_, place());
  if (thread.status != Thread::Status::running || next.op != Op::thread) return;
  if (sync_of(next) == Sync::acquire) thread.wanted = lock_of(next);
  if (sync_of(next) == Sync::sleep) thread.wake = static_cast<program::Wake>(peek(next.operands[0]).number);
  if (sync_of(next) != Sync::join) return;
  // A join that is wrong does not wait.
  const uint32_t other = thread_of(peek(next.operands[0]), memory_, *program_, *threads_);
  if (other != kNone && other != threads_->current && !threads_->all[other].is_claimed) thread.awaited = other;
}

Threads::Options Interpreter::options() {
  note_what_is_awaited();
  const Instruction& next = instruction_at(*program_, place());
  return threads_->options(next.op == Op::exit || next.op == Op::cut || next.op == Op::jump ||
                           is_sync(next, Sync::pause) || threads_->decisions_in_turn >= kDecisionsInTurn);
}

void Interpreter::decide() {
  Threads& threads = *threads_;
  const Threads::Options offered = options();
  const auto last = std::ssize(offered.threads) - 1;
  const uint32_t next = offered.threads[last == 0 ? 0 : choose(program::Choice::schedule, 0, last)];
  effort_ += threads.all.size();
  if (testimony_ != nullptr) testimony_->turns.emplace(steps_, next);
  if (next == Threads::kDeadlock) stop(Ending::deadlock, "each thread waits for ever");
  threads.has_turn = true;
  threads.rounds = 0;
  threads.decisions_in_turn = next == threads.current ? threads.decisions_in_turn % kDecisionsInTurn + 1 : 0;
  for (const uint32_t number : {std::exchange(threads.current, next), next}) {
    std::swap(frames_, threads.all[number].frames);
    std::swap(registers_, threads.all[number].registers);
    std::swap(locals_, threads.all[number].locals);
  }
  Thread& thread = threads.running();
  thread.wanted.reset();
  thread.wake.reset();
  thread.awaited = kNone;
}

void Interpreter::step_among_threads() {
  if (has_decision_ahead()) return decide();
  const Instruction& instruction = instruction_at(*program_, place());
  threads_->has_turn = false;
  if (instruction.op == Op::jump && instruction.target <= place().pc) ++threads_->rounds;
  if (instruction.op == Op::store) threads_->publish(peek(instruction.operands[1]).block);
  if (instruction.op != Op::sequence) return execute(instruction);
  // Which orders matter depends on the other threads too, so a search has to try them all.
  if (instruction.role == program::Role::incomplete) threads_->doubt = "the order of more operands than Cairn tries";
  ++frames_.back().place.pc;
}

void Interpreter::add_values_of_threads(bool dead_variables, std::vector<Word>& values) const {
  for (const Thread& thread : threads_->all) {
    add_held_values(thread.frames, thread.registers, dead_variables, values);
    values.push_back(thread.result);
  }
}

std::vector<int64_t> Interpreter::fingerprint_of_threads() const {
  const Threads& threads = *threads_;
  std::vector<int64_t> control{threads.is_fine ? 1 : 0};
  std::vector<Word> values;
  for (const Thread& thread : threads.all) {
    const bool runs = &thread == &threads.running();
    const std::vector<Frame>& frames = runs ? frames_ : thread.frames;
    const std::vector<uint32_t>& locals = runs ? locals_ : thread.locals;
    const bool lives = thread.status == Thread::Status::running;
    control.insert(control.end(), {static_cast<int64_t>(thread.status), thread.is_claimed ? 1 : 0, count(thread.locks),
                                   lives ? count(frames) : 0, count(locals)});
    values.insert(values.end(), {thread.result, thread.condition.value_or(Word())});
    for (const Lock& lock : thread.locks)
      values.insert(values.end(), {lock.address, {static_cast<int64_t>(lock.mode)}});
    if (!lives) continue;
    for (const Frame& frame : frames)
      control.insert(control.end(), {frame.place.function, frame.place.pc, static_cast<int64_t>(frame.first_local)});
    for (const uint32_t local : locals) values.push_back({0, local});
    add_held_values(frames, runs ? registers_ : thread.registers, true, values, false);
  }
  std::vector<uint32_t> blocks(program_->functions.size() + program_->globals.size());
  std::iota(blocks.begin(), blocks.end(), 0);
  std::vector<uint32_t> ranks = blocks;
  ranks.resize(memory_.size(), kNone);
  const auto meet = [&](uint32_t block) {
    if (block >= Word::kFirstMark || ranks[block] != kNone) return;
    ranks[block] = count(blocks);
    blocks.push_back(block);
  };
  for (const Word value : values) {
    meet(value.block == Word::kFragment ? value.detail : value.block);
    control.push_back(value.block == Word::kFragment ? ranks[value.detail] : value.detail);
  }
  for (size_t next = 0; next < blocks.size(); ++next) {
    if (memory_[blocks[next]].storage > Storage::constant) std::ranges::for_each(memory_[blocks[next]].tags, meet);
  }
  for (const uint32_t block : blocks) {
    // Which blocks could have the address of one that has ended.
    for (size_t other = 0; !memory_[block].alive && other < blocks.size(); ++other) {
      if (memory_[blocks[other]].born >= memory_[block].died) control.push_back(static_cast<int64_t>(other));
    }
    if (memory_[block].storage >= Storage::local)
      control.push_back(-1 - (threads.is_fine && threads.is_published(block) ? 1 : 0));
  }
  const bool ignores_races = threads.is_fine && (threads.race || program_->semantics.rules != program::Rules::c);
  for (const Thread& thread : threads.all)
    control.push_back(static_cast<int64_t>(thread.accesses.hash(ranks, ignores_races)));
  control.push_back(count(allocated_blocks()));
  std::vector<std::array<int64_t, 3>> locks;
  locks.reserve(threads.homes.size() + threads.lock_words.size());
  for (const auto& [block, offset] : threads.homes) locks.push_back({ranks[block], offset, -1});
  for (const auto& [byte, holder] : threads.lock_words) locks.push_back({ranks[byte.first], byte.second, holder});
  std::ranges::sort(locks);
  for (const std::array<int64_t, 3>& lock : locks) control.insert(control.end(), lock.begin(), lock.end());
  std::vector<int64_t> print = memory_.fingerprint(values, blocks);
  print.insert(print.end(), control.begin(), control.end());
  world_.add_fingerprint(print);
  return print;
}

}  // namespace cairn::machine
