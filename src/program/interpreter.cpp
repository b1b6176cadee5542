#include "program/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "program/arithmetic.hpp"
#include "support/diagnostic.hpp"

namespace cairn::program {

namespace {

constexpr const char* kOpaqueAddress = "an address comes from a value that is not modelled";

}  // namespace

Interpreter::Interpreter(const Program& program, const Flow& flow, Chooser chooser)
    : program_(&program), flow_(&flow), chooser_(std::move(chooser)), memory_(program) {
  enter(program.start, {});
}

bool Interpreter::step() {
  if (ending_ != Ending::running) return false;
  try {
    execute(instruction_at(*program_, place()));
  } catch (const Stop&) {
    return false;
  }
  return ending_ == Ending::running;
}

void Interpreter::stop(Ending ending, std::string problem, uint32_t culprit) {
  ending_ = ending;
  problem_ = std::move(problem);
  culprit_ = culprit;
  throw Stop();
}

void Interpreter::execute(const Instruction& instruction) {
  const auto operand = [&](size_t index) { return value(instruction.operands[index]); };
  const auto length = [&](size_t index) {
    return as_unsigned(integer(instruction.operands[index]), program_->pointer_bits);
  };
  const Op op = instruction.op;
  Word result;
  switch (op) {
    case Op::copy: result = operand(0); break;
    case Op::truncate:
    case Op::zero_extend: {
      const Word a = operand(0);
      result = a.is_integer() ? Word{converted(instruction, a.number)} : obscured(a, {});
      break;
    }
    case Op::input: result = {choose(instruction.operands[0].number, instruction.operands[1].number, false)}; break;
    case Op::opaque:
      for (const Operand& used : instruction.operands) obscured(value(used), {});
      result = {0, Word::kOpaque};
      break;
    case Op::undefine: result = {0, Word::kUndefined}; break;
    case Op::load:
      result = load(accessed(operand(0), instruction.offset, instruction.bits / 8, false), instruction.bits);
      break;
    case Op::store: {
      const Word address = accessed(operand(0), instruction.offset, instruction.bits / 8, true);
      // The library may change an external variable, such as errno, at any time.
      const bool external =
          memory_[address.block].storage == Storage::global && memory_[address.block].rest.block == Word::kOpaque;
      memory_.write(address, instruction.bits, external ? obscured(operand(1), {}) : operand(1));
      break;
    }
    case Op::local:
    case Op::allocate:
      result = {0, memory_.add({.storage = op == Op::local ? Storage::local : Storage::heap,
                                .size = length(0),
                                .record = instruction.record,
                                .created = place()})};
      if (op == Op::local) locals_.push_back(result.block);
      break;
    case Op::release: {
      const Word address = operand(0);
      const auto own = locals_.begin() + static_cast<ptrdiff_t>(frames_.back().first_local);
      const auto found = std::find(own, locals_.end(), address.block);
      if (found == locals_.end()) stop(Ending::inconclusive, "a scope ends that has not begun");
      locals_.erase(found);
      if (instruction.text == kPerhaps) {
        for (const Block::Byte& byte : memory_[address.block].bytes) obscured({0, byte.block}, {});
      }
      end_block(address.block);
      break;
    }
    case Op::free: {
      const Word address = operand(0);
      if (!address.is_integer() || address.number != 0) end_block(heap_block(address));
      break;
    }
    case Op::move_block: {
      const Word to = {0, heap_block(operand(0))};
      const Word from = {0, heap_block(operand(1))};
      const uint64_t size = std::min(memory_[to.block].size, memory_[from.block].size);
      memory_.move(accessed(to, 0, size, true), from, size);
      break;
    }
    case Op::fill:
    case Op::move: {
      const Word to = operand(0);
      const Word from = operand(1);
      const uint64_t size = length(2);
      if (size == 0) break;
      if (op == Op::move) accessed(from, 0, size, false);
      accessed(to, 0, size, true);
      op == Op::move ? memory_.move(to, from, size) : memory_.fill(to, from, size);
      break;
    }
    case Op::read_string: {
      const Word start = operand(0);
      for (int64_t i = 0;; ++i) {
        const Word byte = load(accessed(start, i, 1, false), 8);
        if (!byte.is_integer()) stop(Ending::inconclusive, "a string holds bytes that are not modelled");
        if (byte.number == 0) break;
      }
      break;
    }
    case Op::observe: break;
    case Op::member:
    case Op::heap_block: result = inspect(instruction, operand(0)); break;
    case Op::call: call(instruction); return;
    case Op::ret: return_from(instruction); return;
    case Op::jump: frames_.back().place.pc = instruction.target; return;
    case Op::branch:
      frames_.back().place.pc =
          operand(0).is_pointer() || integer(instruction.operands[0]) != 0 ? instruction.target : instruction.otherwise;
      return;
    case Op::cut: ending_ = Ending::cut; return;
    case Op::error: ending_ = Ending::error; return;
    case Op::exit: ending_ = Ending::exited; return;
    case Op::unsupported: stop(Ending::inconclusive, instruction.text + " is not supported");
    default: {
      const Word a = operand(0);
      const Word b = operand(1);
      result = is_comparison(op) ? comparison(op, a, b) : arithmetic(instruction, a, b);
    }
  }
  if (instruction.results > 0) registers_[frames_.back().first_register + instruction.result] = result;
  ++frames_.back().place.pc;
}

Word Interpreter::value(const Operand& operand) {
  if (!operand.is_register()) return memory_.address_of(operand);
  Word& word = registers_[frames_.back().first_register + operand.index];
  if (word.block == Word::kUndefined) {
    const unsigned bits = program_->functions[place().function].registers[operand.index].bits;
    word = {choose(lowest(bits), highest(bits), true)};
  }
  return word;
}

int64_t Interpreter::integer(const Operand& operand) {
  const Word word = value(operand);
  if (!word.is_integer())
    stop(Ending::inconclusive, "the run depends on an address, a floating-point number or a result of the library");
  return word.number;
}

int64_t Interpreter::choose(int64_t low, int64_t high, bool uninitialised) {
  return std::clamp(chooser_({place(), low, high, uninitialised}), low, high);
}

Word Interpreter::obscured(Word a, Word b) {
  for (const Word word : {a, b}) {
    if (word.is_pointer()) memory_[word.block].escaped = true;
  }
  return {0, Word::kOpaque};
}

Word Interpreter::arithmetic(const Instruction& instruction, Word a, Word b) {
  const Op op = instruction.op;
  if (a.is_integer() && b.is_integer()) {
    const std::optional<int64_t> result = calculate(instruction, a.number, b.number);
    if (!result) stop(Ending::undefined, "the arithmetic overflows, divides by 0 or shifts too far");
    return {*result};
  }
  if (op == Op::subtract && a.is_pointer() && a.block == b.block)
    return {wrapped(static_cast<uint64_t>(a.number) - static_cast<uint64_t>(b.number), instruction.bits)};
  if (a.is_integer() && (op == Op::add || op >= Op::bit_and)) std::swap(a, b);
  if (a.is_pointer() && b.is_integer()) {
    const Block& block = memory_[a.block];
    const unsigned alignment = alignment_of(block.storage == Storage::heap, *program_, block.record);
    if (const auto offset = displaced(instruction, a.number, b.number, alignment)) return {*offset, a.block};
    if (const auto tag = tag_of(instruction, a.number, b.number, alignment)) return {*tag};
  }
  return obscured(a, b);
}

Word Interpreter::comparison(Op op, Word a, Word b) {
  if (a.block == Word::kOpaque || b.block == Word::kOpaque) return {0, Word::kOpaque};
  if (a.block == b.block) return {(a.is_pointer() ? compare_offsets : compare)(op, a.number, b.number) ? 1 : 0};
  const auto far = [](Word word) { return word.is_integer() && !is_near_null(word.number); };
  if ((op != Op::equal && op != Op::unequal) || far(a) || far(b)) return {0, Word::kOpaque};
  if (a.is_pointer() && b.is_pointer() && !memory_[std::min(a.block, b.block)].alive) met_stale_address_ = true;
  return {op == Op::unequal ? 1 : 0};
}

Word Interpreter::accessed(Word address, int64_t offset, uint64_t length, bool writing) {
  const auto fail = [&](std::string_view what) {
    stop(Ending::invalid_deref, fmt::format("{} {}", writing ? "a write" : "a read", what),
         address.is_pointer() ? address.block : kNone);
  };
  if (address.block == Word::kOpaque) stop(Ending::inconclusive, kOpaqueAddress);
  if (address.is_integer())
    fail(is_near_null(address.number) ? "through a null pointer" : "through an uninitialised or wild pointer");
  address.number = wrapped(static_cast<uint64_t>(address.number) + offset, program_->pointer_bits);
  const Block& block = memory_[address.block];
  if (!block.alive && instruction_at(*program_, block.ended).text == kPerhaps)
    stop(Ending::inconclusive, "an object is used that may have ended with its expression or block");
  if (!block.alive)
    fail(block.storage == Storage::heap ? "in a block that was freed" : "in a local that is out of scope");
  const auto start = static_cast<uint64_t>(address.number);
  if (start > block.size || length > block.size - start) {
    if (program_->garbage_collected) stop(Ending::inconclusive, "the input does not say what this object holds");
    if (block.rest.block == Word::kOpaque) stop(Ending::inconclusive, "the size of an external variable is not known");
    fail(fmt::format("of {} at offset {} of a block of {}", counted(length, "byte"), address.number,
                     counted(block.size, "byte")));
  }
  if (writing && block.storage == Storage::constant) fail("to a constant");
  if (start + length > kMaxOffset) stop(Ending::inconclusive, "a block is too large to follow");
  effort_ += length / 8 + (writing && start > block.bytes.size() ? (start - block.bytes.size()) / 8 : 0) +
             (length == 1 ? 1 : 0);
  return address;
}

Word Interpreter::load(Word address, unsigned bits) {
  const Word word = memory_.read(address, bits);
  if (word.block != Word::kUndefined) return word;
  memory_.define(address, bits, choose(lowest(bits), highest(bits), true));
  return memory_.read(address, bits);
}

Word Interpreter::inspect(const Instruction& instruction, Word address) {
  if (!address.is_pointer() || !memory_[address.block].alive || memory_[address.block].size == 0) return {};
  const Block& block = memory_[address.block];
  if (instruction.op == Op::heap_block)
    return block.storage == Storage::heap && (instruction.record == kNone || instruction.record == block.record)
               ? Word{0, address.block}
               : Word();
  const Record::Field* field =
      block.record != kNone ? program_->records[block.record].pointer_field(instruction.offset) : nullptr;
  if (field == nullptr || field->offset + field->size > block.size) return {};
  return load({field->offset, address.block}, program_->pointer_bits);
}

uint32_t Interpreter::heap_block(Word address) {
  if (address.block == Word::kOpaque) stop(Ending::inconclusive, kOpaqueAddress);
  if (address.is_integer()) stop(Ending::invalid_free, "an uninitialised or wild pointer is freed");
  const Block& block = memory_[address.block];
  if (block.storage != Storage::heap)
    stop(Ending::invalid_free, "memory that is not on the heap is freed", address.block);
  if (!block.alive) stop(Ending::invalid_free, "a block is freed twice", address.block);
  if (address.number != 0)
    stop(Ending::invalid_free, fmt::format("a pointer to offset {} of a block is freed", address.number),
         address.block);
  return address.block;
}

void Interpreter::end_block(uint32_t block) {
  memory_[block].alive = false;
  memory_[block].ended = place();
  memory_[block].bytes = {};
}

void Interpreter::call(const Instruction& instruction) {
  const Word callee = value(instruction.operands[0]);
  if (callee.block == Word::kOpaque) stop(Ending::inconclusive, "a function's address is not modelled");
  if (callee.block >= program_->functions.size() || callee.number != 0)
    stop(Ending::invalid_deref, "a call through a pointer to no function");
  if (frames_.size() >= kMaxDepth) stop(Ending::inconclusive, "the calls are nested too deeply");
  if (instruction.operands.size() - 1 < program_->functions[callee.block].parameters)
    stop(Ending::inconclusive, "a call with too few arguments is not supported");
  std::vector<Word> arguments;
  for (size_t i = 1; i < instruction.operands.size(); ++i) arguments.push_back(value(instruction.operands[i]));
  enter(callee.block, arguments);
}

void Interpreter::enter(uint32_t function, const std::vector<Word>& arguments) {
  const Function& callee = program_->functions[function];
  frames_.push_back({{function, 0}, registers_.size(), locals_.size()});
  registers_.insert(registers_.end(), arguments.begin(), arguments.begin() + callee.parameters);
  registers_.resize(frames_.back().first_register + callee.registers.size(), {0, Word::kUndefined});
  registers_.insert(registers_.end(), arguments.begin() + callee.parameters, arguments.end());
}

void Interpreter::return_from(const Instruction& instruction) {
  std::vector<Word> results;
  results.reserve(instruction.operands.size());
  for (const Operand& operand : instruction.operands) results.push_back(value(operand));
  for (; locals_.size() > frames_.back().first_local; locals_.pop_back()) end_block(locals_.back());
  registers_.resize(frames_.back().first_register);
  frames_.pop_back();
  const Instruction& site = instruction_at(*program_, place());
  results.resize(site.results, {0, Word::kUndefined});
  if (!results.empty() && results[0].is_pointer() && results[0].number == 0) {
    Block& block = memory_[results[0].block];
    if (block.storage == Storage::heap && block.record == kNone) block.record = site.record;
  }
  for (uint32_t i = 0; i < site.results; ++i) registers_[frames_.back().first_register + site.result + i] = results[i];
  ++frames_.back().place.pc;
}

std::vector<Word> Interpreter::held_values(bool dead_variables) const {
  std::vector<Word> values;
  for (const Frame& frame : frames_) {
    const Function& function = program_->functions[frame.place.function];
    const bool waiting = &frame != &frames_.back();
    const Instruction& site = function.code[frame.place.pc];
    const Place next{frame.place.function, frame.place.pc + (waiting ? 1 : 0)};
    for (uint32_t reg = 0; reg < count(function.registers); ++reg) {
      const bool live = flow_->live(next, reg) && !(waiting && reg - site.result < site.results);
      if (live || (dead_variables && !function.registers[reg].name.empty())) values.push_back(register_of(frame, reg));
    }
    const size_t end = waiting ? (&frame + 1)->first_register : registers_.size();
    for (size_t extra = frame.first_register + function.registers.size(); dead_variables && extra < end; ++extra)
      values.push_back(registers_[extra]);
  }
  return values;
}

std::vector<uint32_t> Interpreter::allocated_blocks() const {
  std::vector<uint32_t> blocks;
  for (uint32_t block = 0; block < memory_.size(); ++block) {
    if (memory_[block].alive && memory_[block].storage == Storage::heap) blocks.push_back(block);
  }
  return blocks;
}

std::vector<uint32_t> Interpreter::lost_blocks() const {
  std::vector<uint32_t> blocks = allocated_blocks();
  if (blocks.empty()) return blocks;
  std::vector<uint32_t> roots;
  for (const Word word : held_values(true)) roots.push_back(word.block);
  std::vector<bool> held(memory_.size());
  for (const uint32_t block : memory_.reach(roots)) held[block] = true;
  std::erase_if(blocks, [&](uint32_t block) { return held[block]; });
  return blocks;
}

std::vector<int64_t> Interpreter::fingerprint() const {
  const std::vector<Word> values = held_values(false);
  std::vector<uint32_t> roots;
  roots.reserve(values.size());
  for (const Word word : values) roots.push_back(word.block);
  std::vector<int64_t> print = memory_.fingerprint(values, memory_.reach(roots));
  for (const Frame& frame : frames_)
    print.insert(print.end(), {frame.place.function, frame.place.pc, static_cast<int64_t>(frame.first_local)});
  print.push_back(count(frames_));
  return print;
}

}  // namespace cairn::program
