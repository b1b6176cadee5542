#include "machine/memory.hpp"

#include <algorithm>
#include <cstring>

#include "program/arithmetic.hpp"
#include "program/literals.hpp"

namespace cairn::machine {

using program::Operand;

namespace {

/// Each takes five bytes here.
constexpr uint64_t kMostBytes = uint64_t{96} << 20U;
/// What a block costs beside its bytes, in the same unit.
constexpr uint64_t kBlockOverhead = 48;
constexpr uint64_t kSmallBlock = 256;
constexpr uint64_t kBlocksBeforeRecycling = 1U << 14U;

}  // namespace

Memory::Memory(const program::Program& program, Layout layout)
    : program_(&program), addresses_(layout, program.pointer_bits), addresses_at_start_(addresses_) {
  for (size_t i = 0; i < program.functions.size(); ++i) add(Storage::function, 0, 1, kNone, {});
  for (const program::Global& global : program.globals)
    add(global.constant ? Storage::constant : Storage::global, global.size, global.alignment, global.record, {});
  for (uint32_t global = 0; global < count(program.globals); ++global) initialise(global);
  addresses_at_start_ = addresses_;
}

void Memory::initialise(uint32_t global) {
  const program::Global& source = program_->globals[global];
  const uint32_t number = count(program_->functions) + global;
  Block& block = blocks_[number];
  block.bytes.clear();
  block.tags.clear();
  block.rest = source.external ? Word::kOpaque : Word::kInteger;
  // A store to an external variable has to be seen, so it never takes the quick way.
  if (!source.external) spelt_out(number, std::min(block.size, kSmallBlock));
  for (const program::Initializer& item : source.content)
    write({item.offset, number}, item.bits, address_of(item.value));
}

void Memory::restart() {
  const size_t fixed = program_->functions.size() + program_->globals.size();
  vacant_.clear();
  blocks_.resize(fixed);
  for (const auto& [address, block] : std::exchange(exposed_, {})) {
    if (block < fixed) blocks_[block].escaped = false;
  }
  addresses_ = addresses_at_start_;
  made_ = fixed;
  allocations_ = bytes_held_ = next_recycling_ = 0;
  for (uint32_t global = 0; global < count(program_->globals); ++global) {
    if (!program_->globals[global].constant) initialise(global);
  }
}

uint64_t Memory::weight() const { return bytes_held_ + kBlockOverhead * blocks_.size(); }

Word Memory::address_of(const Operand& operand) const {
  if (operand.kind == Operand::Kind::function) return {0, operand.index};
  if (operand.kind == Operand::Kind::global) return {operand.number, count(program_->functions) + operand.index};
  return {operand.number};
}

uint32_t Memory::add(Storage storage, uint64_t size, uint64_t alignment, uint32_t record, program::Place created) {
  bytes_held_ += kBlockOverhead;
  if (bytes_held_ > kMostBytes) throw Full();
  if (vacant_.empty()) {
    vacant_.push_back(count(blocks_));
    blocks_.emplace_back();
  }
  const uint32_t number = vacant_.back();
  vacant_.pop_back();
  Block& block = blocks_[number];
  block = {.bytes = std::move(block.bytes),
           .tags = std::move(block.tags),
           .storage = storage,
           .read_only = storage == Storage::constant,
           .record = record,
           .size = size,
           .lot = addresses_.take(storage, size, alignment),
           .born = made_++,
           .ordinal = storage == Storage::heap ? ++allocations_ : 0,
           .created = created};
  if (storage >= Storage::local) spelt_out(number, std::min(size, kSmallBlock));
  return number;
}

void Memory::end(uint32_t block, program::Place place) {
  Block& ended = blocks_[block];
  bytes_held_ -= ended.bytes.size() + kBlockOverhead;
  if (ended.bytes.size() > kSmallBlock) {
    ended.bytes = std::vector<uint8_t>();
    ended.tags = std::vector<uint32_t>();
  }
  ended.bytes.clear();
  ended.tags.clear();
  ended.alive = false;
  ended.died = made_;
  ended.ended = place;
  addresses_.give_back(ended.storage, ended.lot);
}

bool Memory::resize(uint32_t block, uint64_t size) {
  if (!addresses_.keeps(blocks_[block].lot, size)) return false;
  Block& resized = spelt_out(block, blocks_[block].rest == Word::kUndefined ? 0 : std::min(size, blocks_[block].size));
  const uint64_t kept = std::min<uint64_t>(resized.bytes.size(), size);
  bytes_held_ -= resized.bytes.size() - kept;
  resized.bytes.resize(kept);
  resized.tags.resize(kept);
  resized.rest = Word::kUndefined;
  resized.size = size;
  return true;
}

void Memory::recycle(std::span<const Word> values) {
  if (!vacant_.empty() || blocks_.size() < std::max(next_recycling_, kBlocksBeforeRecycling)) return;
  std::vector<bool> named(blocks_.size());
  const auto name = [&](uint32_t block) {
    if (block < named.size()) named[block] = true;
  };
  for (const Word word : values) name(word.block == Word::kFragment ? word.detail : word.block);
  for (const Block& block : blocks_) std::ranges::for_each(block.tags, name);
  for (uint32_t block = size(); block-- > 0;) {
    if (!blocks_[block].alive && !blocks_[block].escaped && !named[block]) vacant_.push_back(block);
  }
  // The search has to be paid for by the blocks that are made until the next.
  next_recycling_ = 2 * (blocks_.size() - vacant_.size()) + (bytes_held_ + values.size()) / 64;
}

Block& Memory::spelt_out(uint32_t block, uint64_t end) {
  Block& chosen = blocks_[block];
  if (end <= chosen.bytes.size()) return chosen;
  if (end > kMostBytes) throw Full();
  end = std::min(chosen.size, std::max<uint64_t>(end, chosen.bytes.size() + chosen.bytes.size() / 2));
  bytes_held_ += end - chosen.bytes.size();
  if (bytes_held_ > kMostBytes) throw Full();
  chosen.bytes.resize(end);
  chosen.tags.resize(end, chosen.rest);
  return chosen;
}

Word Memory::peek(Word address, unsigned bits) const {
  const Block& block = blocks_[address.block];
  const auto kind = [&](unsigned i) {
    const uint32_t tag = block.tag_at(address.number + i);
    return is_taint(tag) || tag == Word::kSign ? Word::kInteger : tag;
  };
  bool uniform = true;
  uint64_t number = 0;
  for (unsigned i = 0; i < bits / 8; ++i) {
    if (kind(i) == Word::kUndefined) return {0, Word::kUndefined};
    uniform = uniform && kind(i) == kind(0);
    number |= uint64_t{block.byte_at(address.number + i)} << (8 * i);
  }
  if (uniform && kind(0) == Word::kInteger) return {program::wrapped(number, bits)};
  if (!uniform || kind(0) >= Word::kFirstMark || bits != program_->pointer_bits) return {0, Word::kOpaque};
  return {program::wrapped(number - blocks_[kind(0)].lot.start, bits), kind(0)};
}

Word Memory::read(Word address, unsigned bits) {
  const Word word = peek(address, bits);
  if (word.is_pointer() || word.block == Word::kUndefined) return word;
  const Block& block = blocks_[address.block];
  const uint32_t first = block.tag_at(address.number);
  bool uniform = true;
  bool opaque = false;
  uint64_t number = 0;
  uint64_t mask = 0;
  for (unsigned i = 0; i < bits / 8; ++i) {
    const uint32_t tag = block.tag_at(address.number + i);
    uniform = uniform && tag == first;
    opaque = opaque || tag == Word::kOpaque;
    number |= uint64_t{block.byte_at(address.number + i)} << (8 * i);
    if (is_taint(tag)) mask |= uint64_t{tag - kTaint} << (8 * i);
  }
  if (uniform && first < Word::kFirstMark) return {program::wrapped(number, bits), Word::kFragment, first};
  for (unsigned i = 0; i < bits / 8; ++i) {
    if (const uint32_t tag = block.tag_at(address.number + i); tag < Word::kFirstMark) expose({0, tag});
  }
  return opaque ? Word{0, Word::kOpaque} : tainted(program::wrapped(number, bits), program::wrapped(mask, bits));
}

unsigned Memory::bytes_of_signs(Word address, unsigned bits) const {
  unsigned signs = 0;
  for (unsigned i = 0; i < bits / 8; ++i)
    signs += blocks_[address.block].tag_at(address.number + i) == Word::kSign ? 1 : 0;
  return signs;
}

void Memory::define(Word address, unsigned bits, int64_t number) {
  Block& block = spelt_out(address.block, address.number + bits / 8);
  for (unsigned i = 0; i < bits / 8; ++i) {
    if (block.tags[address.number + i] != Word::kUndefined) continue;
    block.bytes[address.number + i] = static_cast<uint8_t>(number >> (8 * i));
    block.tags[address.number + i] = kTaint + UINT8_MAX;
  }
}

void Memory::write(Word address, unsigned bits, Word value) {
  Block& block = spelt_out(address.block, address.number + bits / 8);
  const int64_t number = bits_of(value);
  const uint64_t mask = mask_of(value);
  const uint32_t tag = value.block == Word::kFragment  ? value.detail
                       : value.block == Word::kTainted ? Word::kInteger
                                                       : value.block;
  for (unsigned i = 0; i < bits / 8; ++i) {
    const auto unset = static_cast<uint8_t>(mask >> (8 * i));
    block.bytes[address.number + i] = static_cast<uint8_t>(number >> (8 * i));
    block.tags[address.number + i] = unset != 0 ? kTaint + unset : tag;
  }
}

void Memory::fill(Word address, Word byte, uint64_t length) {
  Block& block = blocks_[address.block];
  const uint64_t start = address.number;
  if (byte.is_integer() && static_cast<uint8_t>(byte.number) == 0 && start + length == block.size) {
    spelt_out(address.block, start);
    block.rest = Word::kInteger;
    length = block.bytes.size() - start;
  }
  if (length == 0) return;
  spelt_out(address.block, start + length);
  write(address, 8, byte);
  std::fill_n(&block.bytes[start], length, block.bytes[start]);
  std::fill_n(&block.tags[start], length, block.tags[start]);
}

void Memory::move(Word to, Word from, uint64_t length) {
  if (length == 0) return;
  spelt_out(from.block, from.number + length);
  Block& target = spelt_out(to.block, to.number + length);
  const Block& source = blocks_[from.block];
  std::memmove(&target.bytes[to.number], &source.bytes[from.number], length);
  std::memmove(&target.tags[to.number], &source.tags[from.number], length * sizeof(uint32_t));
}

Word Memory::tainted(int64_t number, uint64_t mask) {
  if (mask == 0) return {number};
  const auto [entry, added] = mask_numbers_.try_emplace(mask, count(masks_));
  if (added) masks_.push_back(mask);
  return {number, Word::kTainted, entry->second};
}

int64_t Memory::bits_of(Word word) const {
  if (!word.is_pointer()) return word.number;
  return program::wrapped(blocks_[word.block].lot.start + word.number, program_->pointer_bits);
}

int64_t Memory::expose(Word word) {
  const uint32_t block = word.is_pointer() ? word.block : word.detail;
  if (!std::exchange(blocks_[block].escaped, true)) exposed_[blocks_[block].lot.start] = block;
  return bits_of(word);
}

Word Memory::pointer_at(int64_t address) const {
  const uint64_t bits = program::as_unsigned(address, program_->pointer_bits);
  auto found = exposed_.upper_bound(bits);
  if (found == exposed_.begin()) return {address};
  --found;
  if (bits - found->first > blocks_[found->second].size) return {address};
  return {static_cast<int64_t>(bits - found->first), found->second};
}

bool Memory::may_coincide(Word a, Word b) const {
  if (a.number < b.number) std::swap(a, b);
  const Block& first = blocks_[a.block];
  const Block& second = blocks_[b.block];
  if (first.died <= second.born || second.died <= first.born)
    return (first.storage == Storage::local) == (second.storage == Storage::local);
  // The second block would have to start so far behind the start of the first.
  return static_cast<uint64_t>(a.number) - static_cast<uint64_t>(b.number) >= std::max<uint64_t>(first.size, 1);
}

bool Memory::may_be_merged(Word a, Word b) const {
  if (blocks_[a.block].storage != Storage::constant || blocks_[b.block].storage != Storage::constant) return false;
  const size_t first = program_->functions.size();
  return may_share_bytes(program_->globals[a.block - first], program_->globals[b.block - first],
                         static_cast<int64_t>(static_cast<uint64_t>(a.number) - static_cast<uint64_t>(b.number)));
}

std::vector<uint32_t> Memory::reach(const std::vector<uint32_t>& roots, bool certain) const {
  std::vector<bool> seen(blocks_.size());
  std::vector<uint32_t> order;
  const auto visit = [&](uint32_t block) {
    if (block >= Word::kFirstMark || seen[block]) return;
    seen[block] = true;
    order.push_back(block);
  };
  for (uint32_t block = 0; block < size(); ++block) {
    const Block& root = blocks_[block];
    if (root.alive && (root.storage != Storage::heap || (root.escaped && !certain))) visit(block);
  }
  std::ranges::for_each(roots, visit);
  for (size_t next = 0; next < order.size(); ++next) {
    if (blocks_[order[next]].storage <= Storage::constant) continue;
    if (certain) {
      for_pointers(order[next], [&](uint64_t /*offset*/, uint32_t target) { visit(target); });
    } else {
      std::ranges::for_each(blocks_[order[next]].tags, visit);
    }
  }
  return order;
}

std::vector<int64_t> Memory::fingerprint(const std::vector<Word>& values, const std::vector<uint32_t>& blocks) const {
  std::vector<uint32_t> rank(size());
  for (uint32_t i = 0; i < count(blocks); ++i) rank[blocks[i]] = i;
  const auto renamed = [&](uint32_t block) { return block < Word::kFirstMark ? rank[block] : block; };
  std::vector<int64_t> print{count(values)};
  for (const Word word : values) print.insert(print.end(), {renamed(word.block), word.number});
  const unsigned word = program_->pointer_bits / 8;
  for (const uint32_t number : blocks) {
    const Block& block = blocks_[number];
    if (block.storage <= Storage::constant) continue;
    print.insert(print.end(), {static_cast<int64_t>(block.storage), block.alive ? 1 : 0,
                               static_cast<int64_t>(block.size), block.rest, count(block.bytes)});
    for (int64_t offset = 0; offset < std::ssize(block.bytes);) {
      const bool may_be_pointer = block.tags[offset] < Word::kFirstMark && offset + word <= std::ssize(block.bytes);
      const Word whole = may_be_pointer ? peek({offset, number}, 8 * word) : Word();
      print.push_back(int64_t{renamed(block.tags[offset])} << 8U | (whole.is_pointer() ? 0 : block.bytes[offset]));
      if (whole.is_pointer()) print.push_back(whole.number);
      offset += whole.is_pointer() ? word : 1;
    }
  }
  return print;
}

}  // namespace cairn::machine
