// The interpreter's control flow.
#include "machine/interpreter.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "program/arithmetic.hpp"

namespace cairn::machine {

using program::Choice;
using program::Instruction;
using program::Op;
using program::Operand;
using program::Role;

namespace {

constexpr Word kUnassigned{0, Word::kUndefined};

}  // namespace

Interpreter::Interpreter(const Executable& executable, Chooser chooser, Layout layout)
    : executable_(&executable),
      program_(&executable.program),
      chooser_(std::move(chooser)),
      memory_(executable.program, layout),
      world_(program_->semantics.rules),
      frames_{{{program_->start, 0}}},
      calls_(program_->functions.size()) {
  registers_.grow(program_->functions[program_->start].registers.size());
  if (program_->has_threads()) threads_.emplace();
}

void Interpreter::restart(Chooser chooser) {
  chooser_ = std::move(chooser);
  memory_.restart();
  world_ = World(program_->semantics.rules);
  orders_ = {};
  if (threads_) threads_.emplace();
  frames_ = {{{program_->start, 0}}};
  registers_.shrink_to(0);
  registers_.grow(program_->functions[program_->start].registers.size());
  locals_.clear();
  std::ranges::fill(calls_, 0);
  ending_ = Ending::running;
  problem_.clear();
  culprit_ = kNone;
  overflows_.clear();
  dependence_ = {};
  liberties_.reset();
  requests_ = steps_ = 0;
  effort_ += 20 + program_->globals.size();
}

std::optional<Interpreter> Interpreter::fork() const {
  if (liberties_ && liberties_->is_any_taken) return std::nullopt;
  Interpreter copy = *this;
  copy.coverage_ = nullptr;
  copy.requests_ -= liberties_ ? liberties_->requests : 0;
  copy.liberties_.reset();
  return copy;
}

bool Interpreter::step() {
  if (ending_ != Ending::running) return false;
  ++steps_;
  try {
    threads_ ? step_among_threads() : execute(instruction_at(*program_, place()));
  } catch (const Stop&) {
    return false;
  } catch (const Memory::Full&) {
    ending_ = Ending::inconclusive;
    problem_ = "the run uses more memory than Cairn follows";
  }
  if (is_finished(ending_) || ending_ == Ending::cut) orders_.abandon(0);
  return ending_ == Ending::running;
}

bool Interpreter::run(uint64_t end, Budget& budget, bool to_decision) {
  constexpr uint64_t kSlice = 1U << 14U;
  constexpr uint64_t kQuickPerTick = 4;
  while (ending_ == Ending::running && steps_ < end) {
    const uint64_t start = steps_;
    const uint64_t limit = std::min(end, start + kSlice);
    if (!threads_ || threads_->is_quiet()) {
      coverage_ == nullptr          ? hurry<false, false>(limit)
      : coverage_->wants_operands() ? hurry<true, true>(limit)
                                    : hurry<true, false>(limit);
    }
    if (to_decision && is_deciding()) break;
    if (steps_ < end) step();
    budget.tick((steps_ - start) / kQuickPerTick + take_effort());
  }
  return ending_ == Ending::running;
}

void Interpreter::stop(Ending ending, std::string problem, uint32_t culprit) {
  ending_ = ending;
  problem_ = std::move(problem);
  culprit_ = culprit;
  throw Stop();
}

const Interpreter::Frame& Interpreter::own_frame() const {
  const Frame* frame = &frames_.back();
  while (program_->functions[frame->place.function].is_library()) --frame;
  return *frame;
}

uint32_t Interpreter::library_callee() const {
  const Frame* own = &own_frame();
  return own == &frames_.back() ? kNone : own[1].place.function;
}

void Interpreter::execute(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::compute: compute(instruction); break;
    case Op::within: check_index(instruction); break;
    case Op::disjoint: check_disjoint(instruction); break;
    case Op::require:
      if (const Word word = value(instruction.operands[0]); word.block != Word::kSign) decisive(word, "the output");
      break;
    case Op::store: store(instruction); break;
    case Op::release: release(instruction); break;
    case Op::free: {
      const Word address = pointer(value(instruction.operands[0]));
      if (address.is_integer() && address.number == 0) break;
      end_block(heap_block(address, instruction.role));
      // The block that replaces it was the last to be made, and could have had its address.
      if (instruction.role == Role::replaced) --memory_[address.block].died;
      break;
    }
    case Op::move_block:
    case Op::fill:
    case Op::move: transfer(instruction); break;
    case Op::probe: probe(instruction); break;
    case Op::sequence: orders_.pass(instruction.role, frames_.size(), requests_, memory_.blocks_made() + 1); break;
    case Op::protect: memory_[heap_block(value(instruction.operands[0]), Role::closing)].read_only = true; break;
    case Op::observe: break;
    case Op::call: return call(instruction);
    case Op::ret: return return_from(instruction);
    case Op::unwind: return unwind(instruction);
    case Op::jump: frames_.back().place.pc = instruction.target; return;
    case Op::branch: {
      const Word condition = value(instruction.operands[0]);
      const bool taken = instruction.role != Role::proving &&
                         (condition.is_pointer() || integer(instruction.operands[0], "a branch") != 0);
      if (coverage_ != nullptr && instruction.role != Role::proving)
        coverage_->branch(executable_->number_of(place()), taken);
      frames_.back().place.pc = taken ? instruction.target : instruction.otherwise;
      return;
    }
    case Op::cut: ending_ = Ending::cut; return;
    case Op::error: ending_ = Ending::error; return;
    case Op::exit: ending_ = Ending::exited; return;
    case Op::misuse: stop(Ending::invalid_call, instruction.text);
    case Op::unsupported: stop(Ending::inconclusive, instruction.text + " is not supported");
    case Op::any:
    case Op::bound:
    case Op::scramble: stop(Ending::inconclusive, "the model of this function serves proofs only");
    default: {
      const Word result = evaluate(instruction);
      if (instruction.results > 0) register_at(instruction.result) = result;
    }
  }
  ++frames_.back().place.pc;
}

Word Interpreter::evaluate(const Instruction& instruction) {
  const auto operand = [&](size_t index) { return value(instruction.operands[index]); };
  switch (instruction.op) {
    case Op::copy: return instruction.role == Role::revealing ? Word{memory_.bits_of(operand(0))} : operand(0);
    case Op::truncate:
    case Op::zero_extend: return conversion(instruction, operand(0));
    case Op::index: return element(instruction);
    case Op::confine: {
      Word address = operand(0);
      const uint64_t size = length(instruction.operands[1]);
      const uint64_t end = address.number + size;
      if (address.is_pointer()) address.detail = size > 0 && end <= INT32_MAX ? end : 0;
      return address;
    }
    case Op::room: {
      const Word address = operand(0);
      return {address.is_pointer() && address.number >= 0 && address.number < address.detail
                  ? address.detail - address.number
                  : 0};
    }
    case Op::input: {
      const int64_t low = integer(instruction.operands[0], "a bound");
      return answered(choose(instruction.choice, low, std::max(low, integer(instruction.operands[1], "a bound"))));
    }
    case Op::opaque:
      for (const Operand& used : instruction.operands) numeric(value(used));
      return {0, Word::kOpaque};
    case Op::undefine: return kUnassigned;
    case Op::load: return load(accessed(operand(0), instruction.offset, instruction.bits / 8, false), instruction.bits);
    case Op::local:
    case Op::allocate: return create(instruction);
    case Op::resize: {
      const uint32_t block = heap_block(pointer(operand(0)), Role::none);
      return answered(memory_.resize(block, length(instruction.operands[1])) ? 1 : 0);
    }
    case Op::size: return {static_cast<int64_t>(memory_[heap_block(operand(0), Role::closing)].size)};
    case Op::scan: return scan(instruction);
    case Op::compare: return compare_bytes(instruction);
    case Op::system: return call_system(instruction);
    case Op::member:
    case Op::heap_block: return inspect(instruction, operand(0));
    case Op::result_is_used: return {instruction_at(*program_, own_frame().place).results > 0 ? 1 : 0};
    case Op::liberty: return {liberty(instruction) ? 1 : 0};
    case Op::thread: return synchronise(instruction);
    case Op::landing: return {};
    default: {
      const Word a = operand(0);
      const Word b = operand(1);
      return is_comparison(instruction.op) ? comparison(instruction.op, a, b) : arithmetic(instruction, a, b);
    }
  }
}

Word Interpreter::value(const Operand& operand) {
  if (!operand.is_register()) return memory_.address_of(operand);
  Word& word = register_at(operand.index);
  if (word.block == Word::kUndefined) {
    const unsigned bits = program_->functions[place().function].registers[operand.index].bits;
    word = memory_.tainted(choose(Choice::garbage, program::lowest(bits), program::highest(bits)),
                           program::wrapped(UINT64_MAX, bits));
    if (testimony_ != nullptr) testimony_->registers.push_back(word.number);
  }
  return word;
}

int64_t Interpreter::choose(Choice choice, int64_t low, int64_t high) {
  ++requests_;
  effort_ += 2;
  const uint32_t callee = library_callee();
  return std::clamp(
      chooser_({place(), low, high, choice, own_frame().place, callee, callee == kNone ? 0 : calls_[callee]}), low,
      high);
}

bool Interpreter::choose_liberty() {
  if (!liberties_) return false;
  ++liberties_->requests;
  const bool taken = choose(Choice::variant, 0, 1) != 0;
  liberties_->is_any_taken = liberties_->is_any_taken || taken;
  return taken;
}

// A run that tries again, and comes back to the state in which it took a fleeting liberty, has nothing new to show.
bool Interpreter::liberty(const Instruction& instruction) {
  if (threads_) return threads_->offers_liberties && choose(Choice::variant, 0, 1) != 0;
  if (!liberties_ || instruction.role != Role::fleeting) return choose_liberty();
  const auto state = [&] {
    std::vector<int64_t> print = fingerprint();
    print.push_back(count(allocated_blocks()));
    effort_ += print.size() / 8;
    return print;
  };
  std::vector<int64_t>& before = liberties_->before_fleeting;
  if (!before.empty() && before == state()) stop(Ending::cut);
  const bool taken = choose_liberty();
  before = taken ? state() : std::vector<int64_t>();
  return taken;
}

Word Interpreter::answered(int64_t answer) {
  if (testimony_ != nullptr) testimony_->answers.push_back(answer);
  return {answer};
}

Word Interpreter::call_system(const Instruction& instruction) {
  absl::InlinedVector<int64_t, 8> arguments;
  for (const Operand& operand : instruction.operands) arguments.push_back(integer(operand, "the output"));
  const std::optional<int64_t> result =
      world_.call(instruction.text, arguments,
                  [this](Choice choice, int64_t low, int64_t high) { return choose(choice, low, high); });
  if (!result) stop(Ending::inconclusive, "the run handles a longer text than Cairn follows");
  if (orders_.is_active() && World::has_lasting_effect(instruction.text, arguments))
    orders_.note(OrderWatch::kFiles, 0, 1, true);
  if (threads_ && World::has_lasting_effect(instruction.text, arguments)) watch_system_call();
  return answered(program::wrapped(*result, instruction.bits));
}

void Interpreter::call(const Instruction& instruction) {
  const Word callee = pointer(value(instruction.operands[0]));
  if (callee.block >= program_->functions.size() || callee.number != 0)
    stop(Ending::invalid_deref, "a call through a pointer to no function");
  if (registers_.size() + frames_.size() >= kMostRegisters)
    stop(Ending::inconclusive, "the calls are nested too deeply");
  const program::Function& function = program_->functions[callee.block];
  const size_t arguments = instruction.operands.size() - 1;
  if (arguments < function.parameters) stop(Ending::inconclusive, "a call with too few arguments is not supported");
  const size_t first = registers_.size();
  registers_.grow(function.registers.size() + arguments - function.parameters);
  for (size_t i = 0; i < arguments; ++i) {
    const size_t slot = i < function.parameters ? i : function.registers.size() + i - function.parameters;
    registers_[first + slot] = value(instruction.operands[i + 1]);
  }
  if (!program_->functions[place().function].is_library()) ++calls_[callee.block];
  frames_.push_back({{callee.block, 0}, first, locals_.size()});
  if (coverage_ != nullptr) coverage_->branch(executable_->number_of(place()), true);
  effort_ += function.registers.size() / 16;
}

void Interpreter::leave_frame() {
  for (; locals_.size() > frames_.back().first_local; locals_.pop_back()) end_block(locals_.back());
  orders_.abandon(frames_.size());
  registers_.shrink_to(frames_.back().first_register);
  frames_.pop_back();
}

void Interpreter::return_from(const Instruction& instruction) {
  absl::InlinedVector<Word, 4> results;
  for (const Operand& operand : instruction.operands) results.push_back(value(operand));
  leave_frame();
  const Instruction& site = instruction_at(*program_, place());
  results.resize(site.results, kUnassigned);
  if (site.record != kNone && !results.empty() && results[0].is_pointer() && results[0].number == 0) {
    Block& block = memory_[results[0].block];
    if (block.storage == Storage::heap && block.record == kNone) block.record = site.record;
  }
  for (uint32_t i = 0; i < site.results; ++i) register_at(site.result + i) = results[i];
  ++frames_.back().place.pc;
}

void Interpreter::unwind(const Instruction& instruction) {
  const auto anchor = std::ranges::find(locals_, value(instruction.operands[0]).block);
  if (anchor == locals_.end())
    stop(Ending::invalid_call, "the jump leads to no call of 'setjmp' in a function that is running");
  const auto position = static_cast<size_t>(anchor - locals_.begin());
  const int64_t number = integer(instruction.operands[1], "a branch");
  const Word passed = value(instruction.operands[2]);
  const Frame& owner = *std::find_if(frames_.rbegin(), frames_.rend(),
                                     [&](const Frame& frame) { return frame.first_local <= position; });
  const std::vector<Instruction>& code = program_->functions[owner.place.function].code;
  const auto landing =
      std::ranges::find_if(code, [&](const Instruction& one) { return one.op == Op::landing && one.offset == number; });
  if (landing == code.end()) stop(Ending::invalid_call, "the buffer of the jump was overwritten");
  while (&frames_.back() != &owner) leave_frame();
  orders_.abandon(frames_.size());
  register_at(landing->result) = passed;
  frames_.back().place.pc = landing - code.begin() + 1;
}

std::vector<Word> Interpreter::held_values(bool dead_variables) const {
  std::vector<Word> values;
  add_held_values(frames_, registers_, dead_variables, values);
  if (threads_) add_values_of_threads(dead_variables, values);
  return values;
}

void Interpreter::add_held_values(const std::vector<Frame>& frames, const RegisterStack& registers, bool dead_variables,
                                  std::vector<Word>& values, bool plain) const {
  const auto add = [&](size_t index) { values.push_back(plain ? registers[index].plain() : registers[index]); };
  for (const Frame& frame : frames) {
    const program::Function& function = program_->functions[frame.place.function];
    const bool waiting = &frame != &frames.back();
    const Instruction& site = function.code[frame.place.pc];
    const program::Place next{frame.place.function, frame.place.pc + (waiting ? 1 : 0)};
    for (uint32_t reg = 0; reg < count(function.registers); ++reg) {
      const bool live = executable_->flow.live(next, reg) && !(waiting && reg - site.result < site.results);
      // The library holds its arguments until it returns, so that a loss shows in the program's own code.
      const bool holds = !function.registers[reg].name.empty() || (function.is_library() && reg < function.parameters);
      if (live || (dead_variables && holds)) add(frame.first_register + reg);
    }
    const size_t end = waiting ? (&frame + 1)->first_register : registers.size();
    for (size_t extra = frame.first_register + function.registers.size(); dead_variables && extra < end; ++extra)
      add(extra);
  }
}

std::vector<uint32_t> Interpreter::allocated_blocks() const {
  std::vector<uint32_t> blocks;
  for (uint32_t block = 0; block < memory_.size(); ++block) {
    if (memory_[block].alive && memory_[block].storage == Storage::heap) blocks.push_back(block);
  }
  std::ranges::sort(blocks, {}, [&](uint32_t block) { return memory_[block].born; });
  return blocks;
}

std::vector<uint32_t> Interpreter::lost_blocks(bool perhaps) const {
  std::vector<uint32_t> blocks = allocated_blocks();
  if (blocks.empty()) return blocks;
  std::vector<uint32_t> roots;
  for (const Word word : held_values(true)) roots.push_back(word.block);
  const auto add_fragments = [&](const RegisterStack& registers) {
    for (const Word word : registers.all()) {
      if (word.block == Word::kFragment && !perhaps) roots.push_back(word.detail);
    }
  };
  add_fragments(registers_);
  for (size_t i = 0; threads_ && i < threads_->all.size(); ++i) add_fragments(threads_->all[i].registers);
  std::vector<bool> held(memory_.size());
  for (const uint32_t block : memory_.reach(roots, perhaps)) held[block] = true;
  std::erase_if(blocks, [&](uint32_t block) { return held[block]; });
  return blocks;
}

std::vector<int64_t> Interpreter::fingerprint() const {
  if (threads_) return fingerprint_of_threads();
  const std::vector<Word> values = held_values(false);
  std::vector<uint32_t> roots;
  roots.reserve(values.size());
  for (const Word word : values) roots.push_back(word.block);
  std::vector<int64_t> print = memory_.fingerprint(values, memory_.reach(roots));
  for (const Frame& frame : frames_)
    print.insert(print.end(), {frame.place.function, frame.place.pc, static_cast<int64_t>(frame.first_local)});
  print.push_back(count(frames_));
  world_.add_fingerprint(print);
  return print;
}

}  // namespace cairn::machine
