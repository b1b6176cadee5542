// The interpreter's operations on memory.
#include <fmt/core.h>

#include <algorithm>

#include "machine/interpreter.hpp"
#include "program/arithmetic.hpp"
#include "support/diagnostic.hpp"

namespace cairn::machine {

using program::Instruction;
using program::Op;
using program::Role;

namespace {

/// A copy gives so many of its uninitialised words values of their own. The others repeat the last.
constexpr unsigned kMostGarbageWords = 16;
/// Locks and open accesses know a block by its number, so none is used twice.
constexpr uint32_t kMostBlocksWithThreads = 1U << 21U;

const char* name_of_access(bool writing) { return writing ? "a write" : "a read"; }

}  // namespace

Word Interpreter::pointer(Word word) {
  const bool was_set = word.block != Word::kTainted;
  word = decisive(word, "an address");
  return word.is_integer() && was_set ? memory_.pointer_at(word.number) : word;
}

Word Interpreter::accessed(Word address, int64_t offset, uint64_t length, bool writing) {
  const auto fail = [&](std::string_view what) {
    stop(Ending::invalid_deref, fmt::format("{} {}", name_of_access(writing), what),
         address.is_pointer() ? address.block : kNone);
  };
  const bool was_set = address.block != Word::kTainted;
  address = pointer(address);
  if (address.is_integer())
    fail(!was_set                                ? "through an uninitialised pointer"
         : program::is_near_null(address.number) ? "through a null pointer"
                                                 : "through a wild pointer");
  address.number = program::wrapped(static_cast<uint64_t>(address.number) + offset, program_->pointer_bits);
  const Block& block = memory_[address.block];
  const auto start = static_cast<uint64_t>(address.number);
  const bool outside = start > block.size || length > block.size - start;
  if (outside && block.escaped) {
    const Word other = memory_.pointer_at(memory_.bits_of(address));
    if (other.is_pointer() && other.block != address.block)
      stop(Ending::inconclusive, "a pointer is moved from one block to another by the difference of their addresses");
  }
  if (!block.alive && instruction_at(*program_, block.ended).role == Role::perhaps)
    stop(Ending::inconclusive, "an object is used that may have ended with its expression or block");
  if (!block.alive)
    fail(block.storage == Storage::local                                    ? "in a local that is out of scope"
         : block.record != kNone && block.record == program_->stream_record ? "in a stream that was closed"
                                                                            : "in a block that was freed");
  if (outside) {
    if (program_->garbage_collected) stop(Ending::inconclusive, "the input does not say what this object holds");
    if (block.rest == Word::kOpaque) stop(Ending::inconclusive, "the size of an external variable is not known");
    if (address.number == program::lowest(program_->pointer_bits) / 2)
      fail("at an index whose offset does not fit an address");
    fail(fmt::format("of {} at offset {} of a block of {}", counted(length, "byte"), address.number,
                     counted(block.size, "byte")));
  }
  if (writing && block.read_only) fail("to a constant");
  if (orders_.is_active()) orders_.note(block.born + 1, start, length, writing);
  if (threads_) watch_access(address.block, start, length, writing);
  return address;
}

void Interpreter::check_member(Word address, uint64_t length, bool writing) {
  const uint64_t room = address.detail - static_cast<uint64_t>(address.number);
  if (!address.is_pointer() || address.detail == 0 || address.number > address.detail || length <= room) return;
  stop(Ending::invalid_deref,
       fmt::format("{} of {} where a member array or row has {} left", name_of_access(writing), counted(length, "byte"),
                   room),
       address.block);
}

void Interpreter::define(Word address, unsigned bits, int64_t number) {
  const Block& block = memory_[address.block];
  for (unsigned i = 0; testimony_ != nullptr && i < bits / 8; ++i) {
    const auto byte = static_cast<uint8_t>(number >> (8 * i));
    if (block.tag_at(address.number + i) == Word::kUndefined && byte != 0)
      testimony_->garbage[{block.born, address.number + i}] = byte;
  }
  memory_.define(address, bits, number);
}

Word Interpreter::load(Word address, unsigned bits) {
  if (const Block& block = memory_[address.block]; bits == 8 && block.tag_at(address.number) == Word::kInteger)
    return {program::wrapped(block.byte_at(address.number), bits)};
  if (memory_.peek(address, bits).block == Word::kUndefined)
    define(address, bits, choose(program::Choice::garbage, program::lowest(bits), program::highest(bits)));
  const bool mixed = memory_.peek(address, bits).block == Word::kOpaque;
  const Word word = memory_.read(address, bits);
  if (mixed && word.plain().is_integer()) dependence_.on_addresses = true;
  const unsigned signs = memory_.bytes_of_signs(address, bits);
  if (signs == 0) return word;
  const Word sign{word.number, Word::kSign};
  const bool is_whole = signs == bits / 8 && bits >= 32 && address.number % 4 == 0 && word.number != 0 &&
                        word.number >= -INT32_MAX && word.number <= INT32_MAX;
  if (!is_whole) numeric(sign);
  return is_whole ? sign : word;
}

void Interpreter::store(const Instruction& instruction) {
  const Word address = accessed(value(instruction.operands[0]), instruction.offset, instruction.bits / 8, true);
  const Word stored = value(instruction.operands[1]);
  if (threads_ && !program_->functions[place().function].is_library()) watch_overwriting(address, instruction.bits / 8);
  // Code outside the program may change an external variable at any time.
  if (memory_[address.block].rest == Word::kOpaque) {
    numeric(stored);
  } else {
    memory_.write(address, instruction.bits, stored);
  }
}

Word Interpreter::create(const Instruction& instruction) {
  const uint64_t size = length(instruction.operands[0]);
  // SV-COMP's rules grant any size, but an offset is a number with a sign.
  if (size > static_cast<uint64_t>(program::highest(program_->pointer_bits)))
    stop(Ending::inconclusive, "a block of more than PTRDIFF_MAX bytes is not supported");
  const bool local = instruction.op == Op::local;
  const bool given = instruction.record != kNone && instruction.record == program_->environment_record;
  if (!threads_) memory_.recycle(registers_.all());
  if (threads_ && memory_.size() >= kMostBlocksWithThreads) throw Memory::Full();
  const uint32_t block =
      memory_.add(local   ? Storage::local
                  : given ? Storage::environment
                          : Storage::heap,
                  size, std::max<int64_t>(instruction.offset, local ? 1 : program_->pointer_bits / 4),
                  instruction.record, local ? place() : own_frame().place);
  if (local) locals_.push_back(block);
  if (testimony_ != nullptr) testimony_->addresses.push_back(memory_[block].lot.start);
  effort_ += 4;
  return {0, block};
}

void Interpreter::release(const Instruction& instruction) {
  const uint32_t block = value(instruction.operands[0]).block;
  const auto found =
      std::find(locals_.begin() + static_cast<ptrdiff_t>(frames_.back().first_local), locals_.end(), block);
  if (found == locals_.end()) stop(Ending::inconclusive, "a scope ends that has not begun");
  if (instruction.role == Role::perhaps)
    memory_.for_pointers(block, [&](uint64_t /*offset*/, uint32_t target) { memory_.expose({0, target}); });
  const auto ends = [&](uint32_t local) {
    const bool later =
        instruction.role == Role::onwards && instruction_at(*program_, memory_[local].created).role == Role::dynamic;
    if (local != block && !later) return false;
    end_block(local);
    return true;
  };
  locals_.erase(std::remove_if(found, locals_.end(), ends), locals_.end());
}

uint32_t Interpreter::heap_block(Word address, Role role) {
  if (address.is_integer()) stop(Ending::invalid_free, "an uninitialised or wild pointer is freed");
  const Block& block = memory_[address.block];
  if (block.storage < Storage::heap)
    stop(Ending::invalid_free, "memory that is not on the heap is freed", address.block);
  if (program_->is_library_record(block.record) && role != Role::closing)
    stop(Ending::invalid_free, "memory that belongs to the library is freed", address.block);
  if (!block.alive) stop(Ending::invalid_free, "a block is freed twice", address.block);
  if (address.number != 0)
    stop(Ending::invalid_free, fmt::format("a pointer to offset {} of a block is freed", address.number),
         address.block);
  return address.block;
}

void Interpreter::end_block(uint32_t block) {
  if (threads_) watch_end_of(block);
  if (orders_.is_active()) orders_.note(memory_[block].born + 1, 0, UINT32_MAX, true);
  memory_.end(block, memory_[block].storage == Storage::local ? place() : own_frame().place);
}

void Interpreter::transfer(const Instruction& instruction) {
  Word to = value(instruction.operands[0]);
  Word from = value(instruction.operands[1]);
  if (instruction.op == Op::move_block) {
    from = {0, heap_block(pointer(from), Role::none)};
    const Block& source = memory_[from.block];
    uint64_t size = std::min(memory_[to.block].size, source.size);
    if (source.rest == Word::kUndefined) size = std::min<uint64_t>(size, source.bytes.size());
    memory_.move(to, from, size);
    effort_ += size / 32;
    return;
  }
  const uint64_t unit = instruction.op == Op::fill ? instruction.bits / 8 : 1;
  const uint64_t size = std::min(length(instruction.operands[2]), UINT64_MAX / unit) * unit;
  if (size == 0) return;
  if (instruction.op == Op::move) from = accessed(from, 0, size, false);
  to = accessed(to, 0, size, true);
  if (memory_[to.block].rest == Word::kOpaque)
    stop(Ending::inconclusive, "a copy into an external variable is not supported");
  if (threads_) watch_overwriting(to, size);
  if (instruction.op == Op::fill) {
    if (unit == 1) memory_.fill(to, numeric(from), size);
    for (uint64_t done = 0; unit > 1 && done < size; done += unit)
      memory_.write({to.number + static_cast<int64_t>(done), to.block}, instruction.bits, from);
    effort_ += std::min<uint64_t>(size, memory_[to.block].bytes.size()) / 32;
    return;
  }
  const auto distance = static_cast<uint64_t>(std::abs(to.number - from.number));
  if (instruction.role == Role::apart && to.block == from.block && distance != 0 && distance < size)
    stop(Ending::invalid_call, "the source and the destination overlap", to.block);
  // A copy has to go on agreeing with its source, so what was never written gets its value now.
  memory_.move(from, from, size);
  const std::vector<uint32_t>& tags = memory_[from.block].tags;
  const auto end = tags.begin() + from.number + static_cast<ptrdiff_t>(size);
  int64_t garbage = 0;
  unsigned words = 0;
  for (auto next = tags.begin() + from.number; (next = std::find(next, end, Word::kUndefined)) != end;) {
    if (words++ < kMostGarbageWords) garbage = choose(program::Choice::garbage, INT32_MIN, INT32_MAX);
    define({next - tags.begin(), from.block}, 8 * std::min<unsigned>(end - next, 4), garbage);
  }
  memory_.move(to, from, size);
  effort_ += size / 32 + words;
}

void Interpreter::probe(const Instruction& instruction) {
  if (instruction.role == Role::literal) return;
  const Word given = value(instruction.operands[0]);
  const uint64_t size = length(instruction.operands[1]);
  if (size == 0) return;
  const Role role = instruction.role;
  const Word address =
      accessed(given, 0, size, role == Role::writing || role == Role::text || role == Role::as_written);
  if (instruction.role == Role::text) check_member(address, size, true);
  if (instruction.role != Role::output || !program_->semantics.checks_initialisation) return;
  for (uint64_t i = 0; i < size; ++i, ++effort_) {
    const Word byte = load({address.number + static_cast<int64_t>(i), address.block}, 8);
    if (byte.block == Word::kTainted) decisive(byte, "the output");
  }
}

Word Interpreter::scan(const Instruction& instruction) {
  const Word start = value(instruction.operands[0]);
  const uint64_t limit = length(instruction.operands[1]);
  const int64_t wanted = program::wrapped(integer(instruction.operands[2], "a branch"), instruction.bits);
  const uint64_t unit = instruction.bits / 8;
  uint64_t passed = 0;
  for (; passed < limit; ++passed, ++effort_) {
    const Word address = accessed(start, static_cast<int64_t>(passed * unit), unit, false);
    if (instruction.role == Role::text) check_member(start, (passed + 1) * unit, false);
    const int64_t found = decisive(load(address, instruction.bits), "the search in a string").number;
    if (found == wanted) break;
    if (coverage_ != nullptr && wanted != 0)
      coverage_->compare(executable_->number_of(own_frame().place), found, wanted);
  }
  return {static_cast<int64_t>(passed)};
}

Word Interpreter::compare_bytes(const Instruction& instruction) {
  const uint64_t size = length(instruction.operands[2]);
  const bool is_text = instruction.role == Role::text;
  const Word a = value(instruction.operands[0]);
  const Word b = value(instruction.operands[1]);
  if (!is_text && size > 0) {
    accessed(a, 0, size, false);
    accessed(b, 0, size, false);
  }
  const uint32_t site = executable_->number_of(own_frame().place);
  for (uint64_t i = 0; i < size; ++i, effort_ += 2) {
    const auto byte_of = [&](Word start) {
      const Word address = accessed(start, static_cast<int64_t>(i), 1, false);
      if (is_text) check_member(start, i + 1, false);
      return load(address, 8);
    };
    const Word first = byte_of(a);
    const Word second = byte_of(b);
    // The same byte of pointers into one block is the same wherever that lies.
    if (first.block == Word::kFragment && second.block == first.block && first.detail == second.detail &&
        first.number == second.number)
      continue;
    const auto x = static_cast<uint8_t>(decisive(first, "a comparison of memory").number);
    const auto y = static_cast<uint8_t>(decisive(second, "a comparison of memory").number);
    if (x == y && x == 0 && is_text) break;
    if (x == y) continue;
    if (coverage_ != nullptr) coverage_->mismatch(site, i, x, y);
    return {x - y, Word::kSign};
  }
  return {};
}

Word Interpreter::inspect(const Instruction& instruction, Word address) {
  if (!address.is_pointer() || !memory_[address.block].alive || memory_[address.block].size == 0) return {};
  const Block& block = memory_[address.block];
  if (instruction.op == Op::heap_block) {
    const bool fits = instruction.record == kNone
                          ? block.storage == Storage::heap && !program_->is_library_record(block.record)
                          : block.storage >= Storage::heap && instruction.record == block.record;
    return fits ? Word{0, address.block} : Word();
  }
  const program::Record::Field* field =
      block.record != kNone ? program_->records[block.record].pointer_field(instruction.offset) : nullptr;
  if (field == nullptr || field->offset + field->size > block.size) return {};
  return load({field->offset, address.block}, program_->pointer_bits);
}

}  // namespace cairn::machine
