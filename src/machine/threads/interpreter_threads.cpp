// The interpreter's operations on threads and locks, and its watch for races.
#include <fmt/core.h>

#include "machine/interpreter.hpp"
#include "machine/threads/handles.hpp"

namespace cairn::machine {

using program::Instruction;
using program::Sync;

namespace {

constexpr uint32_t kMostLivingThreads = 1024;
constexpr size_t kMostThreads = 16384;
constexpr uint64_t kLongestWatchedAccess = uint64_t{1} << 24U;

}  // namespace

void Interpreter::watch_access(uint32_t block, uint64_t offset, uint64_t length, bool writing, bool frees) {
  Threads& threads = *threads_;
  threads.section_writes = threads.section_writes || (writing && threads.depth > 0);
  const Instruction& instruction = instruction_at(*program_, place());
  const bool is_by_rule = is_only_for_races(instruction.role);
  // What follows such a probe writes the bytes that are really written.
  if (instruction.op == program::Op::probe && writing && !is_by_rule) return;
  const Threads::Byte from{block, offset};
  const Threads::Byte to{block, offset + length};
  if (writing) threads.homes.erase(threads.homes.lower_bound(from), threads.homes.lower_bound(to));
  if (threads.is_alone() || memory_[block].read_only) return;
  // Another atomic operation could tell that such a lock is held, which orders nothing.
  if (threads.depth > 0 && !threads.section_locks &&
      threads.lock_words.lower_bound(from) != threads.lock_words.lower_bound(to))
    threads.doubt = program::kWeakOrder;
  if (length > kLongestWatchedAccess && !frees) throw Memory::Full();
  const Access access{threads.current, own_frame().place, writing, library_callee() != kNone && !frees};
  const Block& accessed = memory_[block];
  const bool is_librarys =
      instruction.op == program::Op::system || program_->is_library_record(accessed.record) ||
      (accessed.storage == Storage::global && program_->globals[block - program_->functions.size()].library);
  if (std::optional<Race> race = threads.conflict(access, block, offset, length)) {
    const bool by_library = race->first.by_library || access.by_library;
    threads.library_races = threads.library_races || by_library || instruction.op == program::Op::move;
    if (is_librarys && by_library && !is_by_rule) {
      threads.doubt = "the order in which threads use the state of the C library";
    } else if (!threads.race) {
      race->frees = frees;
      race->is_by_rule = is_by_rule;
      race->step = steps_;
      threads.race = race;
    }
  }
  if (threads.depth == 0 && !frees) threads.running().accesses.add(access, block, offset, length);
  effort_ += 2 + (frees ? 0 : length / 4) + threads.all.size() / 2;
}

void Interpreter::watch_overwriting(Word address, uint64_t length) {
  if (const char* use =
          threads_->use_of_locks_in(address.block, address.number, address.number + static_cast<int64_t>(length)))
    stop(Ending::invalid_call, fmt::format("a lock is overwritten that a thread {}", use), address.block);
}

void Interpreter::watch_system_call() {
  Threads& threads = *threads_;
  if (threads.is_alone()) return;
  // The block of the first function stands for the files.
  const Access access{threads.current, own_frame().place, true, true};
  if (threads.conflict(access, 0, 0, 1)) threads.doubt = "the order in which threads use files";
  threads.running().accesses.add(access, 0, 0, 1);
}

void Interpreter::watch_end_of(uint32_t block) {
  const char* use = threads_->use_of_locks_in(block, 0, INT64_MAX);
  if (use != nullptr && memory_[block].storage == Storage::heap && program_->semantics.rules == program::Rules::c)
    stop(Ending::invalid_call, fmt::format("a block is freed with a lock that a thread {}", use), block);
  threads_->forget_locks_in(block);
  watch_access(block, 0, memory_[block].size, true, true);
}

Thread& Interpreter::claim_thread(const Instruction& instruction) {
  const uint32_t number =
      thread_of(decisive(value(instruction.operands[0]), "a thread"), memory_, *program_, *threads_);
  if (number == kNone) stop(Ending::invalid_call, "the handle is that of no thread");
  Thread& thread = threads_->all[number];
  if (std::exchange(thread.is_claimed, true))
    stop(Ending::invalid_call, "the thread has been joined or detached before");
  return thread;
}

void Interpreter::start_thread(const Instruction& instruction) {
  Threads& threads = *threads_;
  if (threads.living >= kMostLivingThreads) stop(Ending::inconclusive, "the run has more threads than Cairn follows");
  const uint32_t number = thread_of(value(instruction.operands[0]), memory_, *program_, threads);
  const Word function = value(instruction.operands[1]);
  const Word argument = value(instruction.operands[2]);
  if (number == 1) threads.is_fine = choose(program::Choice::preemption, 0, 1) != 0;
  // The quick loop does not tell which pointers it stores.
  for (uint32_t block = 0; threads.is_alone() && threads.is_fine && block < memory_.size(); ++block, ++effort_) {
    for (const uint32_t tag : memory_[block].tags) threads.publish(tag);
  }
  threads.publish(argument.block);
  Thread& thread = threads.all[number];
  thread.status = Thread::Status::running;
  thread.function = function.block < program_->functions.size() ? function.block : kNone;
  thread.frames = {{{program_->thread_start, 0}}};
  thread.registers.grow(program_->functions[program_->thread_start].registers.size());
  thread.registers[0] = function;
  thread.registers[1] = argument;
  ++threads.living;
}

void Interpreter::end_thread(Word result) {
  Threads& threads = *threads_;
  if (threads.depth > 0) stop(Ending::inconclusive, "a thread that ends in an atomic section is not supported");
  if (threads.is_alone()) return;
  for (; !locals_.empty(); locals_.pop_back()) end_block(locals_.back());
  for (size_t reg = 0; reg < registers_.size(); ++reg) registers_[reg] = {0, Word::kUndefined};
  Thread& thread = threads.running();
  thread.status = Thread::Status::ended;
  thread.result = thread.is_claimed ? Word() : result;
  threads.publish(result.block);
  --threads.living;
}

Word Interpreter::manage_thread(const Instruction& instruction) {
  Threads& threads = *threads_;
  switch (sync_of(instruction)) {
    case Sync::reserve:
      if (threads.all.size() >= kMostThreads) stop(Ending::inconclusive, "the run has more threads than Cairn follows");
      threads.all.emplace_back();
      return handle_of(*program_, threads.all.size() - 1);
    case Sync::start: start_thread(instruction); break;
    case Sync::end: end_thread(value(instruction.operands[0])); break;
    case Sync::join: {
      Thread& thread = claim_thread(instruction);
      if (&thread == &threads.running()) stop(Ending::invalid_call, "a thread joins itself");
      if (thread.status != Thread::Status::ended)
        stop(Ending::inconclusive, "waiting in an atomic section is not supported");
      return std::exchange(thread.result, {});
    }
    case Sync::detach: claim_thread(instruction).result = {}; return {};
    case Sync::self: return handle_of(*program_, threads.current);
    default: return {0, locals_.at(instruction.operands[0].number)};
  }
  threads.running().accesses.clear();
  return {};
}

Word Interpreter::use_lock(const Instruction& instruction) {
  Threads& threads = *threads_;
  const Sync sync = sync_of(instruction);
  const Word address = pointer(value(instruction.operands[0]));
  std::vector<Lock>& locks = threads.running().locks;
  const Lock* held = threads.held(address);
  if (sync == Sync::holds) return {held != nullptr ? 1 + static_cast<int64_t>(held->mode) : 0};
  if (sync == Sync::retire) {
    if (const char* use = threads.use_of_locks_in(address.block, address.number, address.number + 1))
      stop(Ending::invalid_call, fmt::format("a thread {} it", use), address.block);
    return {};
  }
  if (sync == Sync::release) {
    if (held == nullptr) stop(Ending::invalid_call, "the thread does not hold the lock", address.block);
    locks.erase(locks.begin() + (held - locks.data()));
    threads.running().accesses.clear();
    return {};
  }
  const Lock lock = lock_of(instruction);
  // An attempt that fails orders nothing. The races that this hides show if it may fail for no reason (Boehm and Adve,
  // PLDI 2008).
  const bool is_free = threads.may_take(threads.current, lock) &&
                       !(sync == Sync::attempt && !threads.is_alone() && held == nullptr && liberty(instruction));
  if (!is_free && sync == Sync::acquire) stop(Ending::inconclusive, "waiting in an atomic section is not supported");
  if (is_free) locks.push_back(lock);
  return {is_free ? 1 : 0};
}

void Interpreter::use_home(const Instruction& instruction) {
  const Word address = pointer(value(instruction.operands[0]));
  if (sync_of(instruction) == Sync::verify) {
    if (!threads_->homes.contains({address.block, address.number}))
      stop(Ending::invalid_call, "the object is a copy, and only the original may be used", address.block);
    return;
  }
  if (const Word mark = value(instruction.operands[1]); mark.is_pointer()) {
    if (memory_[address.block].read_only) stop(Ending::invalid_deref, "a write to a constant", address.block);
    memory_.write(address, program_->pointer_bits, mark);
  }
  threads_->homes.emplace(address.block, address.number);
}

Word Interpreter::use_lock_word(const Instruction& instruction) {
  Threads& threads = *threads_;
  threads.section_locks = true;
  const Word address = pointer(value(instruction.operands[0]));
  const auto is = [](Word word, int64_t number) { return word.is_integer() && word.number == number; };
  const Word written = value(instruction.operands[1]);
  bool keeps_to_the_rules = false;
  if (sync_of(instruction) == Sync::concede) {
    const auto known = threads.lock_words.find({address.block, address.number});
    const uint32_t holder = known != threads.lock_words.end() ? std::exchange(known->second, kNone) : kNone;
    keeps_to_the_rules = is(written, 0) && holder == threads.current;
  } else {
    const Word old = memory_.peek(address, instruction.bits);
    uint32_t& holder = threads.lock_words.try_emplace({address.block, address.number}, kNone).first->second;
    keeps_to_the_rules = is(written, 1) && (is(old, 0) || is(old, 1));
    if (keeps_to_the_rules && is(old, 0)) {
      if (!threads.is_alone() && liberty(instruction)) return {1};
      holder = threads.current;
    }
  }
  if (!keeps_to_the_rules && !threads.is_alone()) threads.doubt = program::kWeakOrder;
  return {};
}

void Interpreter::enlist(Word condition, Word mutex) {
  for (const Thread& other : threads_->all) {
    if (other.condition && Lock{*other.condition}.is_at(condition) && !Lock{other.partner}.is_at(mutex))
      stop(Ending::invalid_call, "another thread waits for the condition with another mutex", condition.block);
  }
  threads_->running().condition = condition;
  threads_->running().partner = mutex;
}

void Interpreter::notify(Word condition, bool all) {
  std::vector<uint32_t> sleepers;
  for (uint32_t number = 0; number < count(threads_->all); ++number) {
    const std::optional<Word>& own = threads_->all[number].condition;
    if (own && Lock{*own}.is_at(condition)) sleepers.push_back(number);
  }
  if (!all && sleepers.size() > 1)
    sleepers = {sleepers[choose(program::Choice::schedule, 0, std::ssize(sleepers) - 1)]};
  if (!all && !sleepers.empty()) answered(sleepers[0]);
  for (const uint32_t number : sleepers) threads_->all[number].condition.reset();
  threads_->running().accesses.clear();
}

Word Interpreter::synchronise(const Instruction& instruction) {
  Threads& threads = *threads_;
  const Sync sync = sync_of(instruction);
  for (const program::Operand& operand : instruction.operands) value(operand);
  if (sync <= Sync::slot) return manage_thread(instruction);
  if (sync <= Sync::retire) return use_lock(instruction);
  switch (sync) {
    case Sync::settle:
    case Sync::verify: use_home(instruction); break;
    case Sync::seize:
    case Sync::concede: return use_lock_word(instruction);
    case Sync::enlist: enlist(pointer(value(instruction.operands[0])), pointer(value(instruction.operands[1]))); break;
    case Sync::sleep:
      if (threads.depth > 0) stop(Ending::inconclusive, "waiting in an atomic section is not supported");
      return {std::exchange(threads.running().condition, std::nullopt) ? 0 : 1};
    case Sync::notify:
      notify(pointer(value(instruction.operands[0])), integer(instruction.operands[1], "a branch") != 0);
      break;
    case Sync::begin: ++threads.depth; break;
    case Sync::finish:
      if (threads.depth == 0) stop(Ending::inconclusive, "an atomic section ends that has not begun");
      threads.section_locks = false;
      if (--threads.depth == 0 && std::exchange(threads.section_writes, false)) threads.running().accesses.clear();
      break;
    case Sync::weak:
      if (!threads.is_alone()) threads.doubt = program::kWeakOrder;
      break;
    default: break;
  }
  return {};
}

}  // namespace cairn::machine
