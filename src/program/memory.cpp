#include "program/memory.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "program/arithmetic.hpp"

namespace cairn::program {

Memory::Memory(const Program& program) : program_(&program) {
  blocks_.resize(program.functions.size(), {.storage = Storage::function});
  for (const Global& global : program.globals) {
    const uint32_t block = add({.storage = global.constant ? Storage::constant : Storage::global,
                                .size = global.size,
                                .record = global.record,
                                .rest = {global.external ? Word::kOpaque : Word::kInteger}});
    for (const Initializer& item : global.content) write({item.offset, block}, item.bits, address_of(item.value));
  }
}

Word Memory::address_of(const Operand& operand) const {
  if (operand.kind == Operand::Kind::function) return {0, operand.index};
  if (operand.kind == Operand::Kind::global) return {operand.number, count(program_->functions) + operand.index};
  return {operand.number};
}

uint32_t Memory::add(Block block) {
  blocks_.push_back(std::move(block));
  return size() - 1;
}

Word Memory::peek(Word address, unsigned bits) const {
  const Block& block = blocks_[address.block];
  const uint32_t first = settled(block.at(address.number)).block;
  bool uniform = true;
  uint64_t number = 0;
  for (unsigned i = 0; i < bits / 8; ++i) {
    const Block::Byte byte = settled(block.at(address.number + i));
    if (byte.block == Word::kUndefined) return {0, Word::kUndefined};
    const bool in_place = byte.block >= Word::kOpaque || (byte.part == i && bits == program_->pointer_bits);
    uniform = uniform && byte.block == first && in_place;
    number |= uint64_t{byte.value} << (8 * i);
  }
  return uniform ? Word{wrapped(number, bits), first} : Word{0, Word::kOpaque};
}

Word Memory::read(Word address, unsigned bits) {
  const Word word = peek(address, bits);
  if (word.block != Word::kOpaque) return word;
  const Block& block = blocks_[address.block];
  for (unsigned i = 0; i < bits / 8; ++i) {
    const uint32_t target = block.at(address.number + i).block;
    if (target < Word::kOpaque) blocks_[target].escaped = true;
  }
  return {0, Word::kOpaque};
}

Block::Byte Memory::settled(Block::Byte byte) const {
  if (byte.twins >= twin_values_.size()) return byte;
  const std::optional<uint8_t>& value = twin_values_[byte.twins];
  return value ? Block::Byte{Word::kInteger, *value} : byte;
}

void Memory::define(Word address, unsigned bits, int64_t number) {
  Block::Byte* bytes = blocks_[address.block].writable(address.number, bits / 8);
  for (unsigned i = 0; i < bits / 8; ++i) {
    if (settled(bytes[i]).block != Word::kUndefined) continue;
    const auto value = static_cast<uint8_t>(number >> (8 * i));
    if (const size_t twins = bytes[i].twins; twins != 0) {
      twin_values_.resize(std::max(twin_values_.size(), twins + 1));
      twin_values_[twins] = value;
    }
    bytes[i] = {Word::kInteger, value};
  }
}

void Memory::cut(Word address, uint64_t length) {
  for (const uint64_t seam : {static_cast<uint64_t>(address.number), address.number + length}) {
    const Block::Byte byte = blocks_[address.block].at(seam);
    if (byte.block < Word::kOpaque && byte.part != 0) blocks_[byte.block].escaped = true;
  }
}

void Memory::write(Word address, unsigned bits, Word value) {
  cut(address, bits / 8);
  Block::Byte* bytes = blocks_[address.block].writable(address.number, bits / 8);
  for (unsigned i = 0; i < bits / 8; ++i) {
    bytes[i] = {value.block, static_cast<uint8_t>(value.number >> (8 * i)),
                static_cast<uint8_t>(value.is_pointer() ? i : 0)};
  }
}

void Memory::fill(Word address, Word byte, uint64_t length) {
  cut(address, length);
  Block& block = blocks_[address.block];
  const Block::Byte content{byte.is_integer() ? Word::kInteger : Word::kOpaque, static_cast<uint8_t>(byte.number)};
  if (length == block.size) {
    block.bytes.clear();
    block.rest = content;
  } else {
    std::fill_n(block.writable(address.number, length), length, content);
  }
}

void Memory::move(Word to, Word from, uint64_t length) {
  cut(to, length);
  cut(from, length);
  const std::span source(blocks_[from.block].writable(from.number, length), length);
  for (Block::Byte& byte : source) {
    while (byte.block == Word::kUndefined && byte.twins == 0) byte.twins = ++last_twins_;
  }
  const std::vector copy(source.begin(), source.end());
  std::ranges::copy(copy, blocks_[to.block].writable(to.number, length));
}

std::vector<uint32_t> Memory::reach(const std::vector<uint32_t>& roots) const {
  std::vector<bool> seen(blocks_.size());
  std::vector<uint32_t> order;
  const auto visit = [&](uint32_t block) {
    if (block >= Word::kOpaque || seen[block]) return;
    seen[block] = true;
    order.push_back(block);
  };
  for (uint32_t block = 0; block < size(); ++block) {
    if (blocks_[block].alive && (blocks_[block].storage != Storage::heap || blocks_[block].escaped)) visit(block);
  }
  std::ranges::for_each(roots, visit);
  for (size_t next = 0; next < order.size();) {
    for (const Block::Byte& byte : blocks_[order[next++]].bytes) visit(byte.block);
  }
  return order;
}

std::vector<int64_t> Memory::fingerprint(const std::vector<Word>& values, const std::vector<uint32_t>& blocks) const {
  std::vector<uint32_t> rank(size());
  for (uint32_t i = 0; i < count(blocks); ++i) rank[blocks[i]] = i;
  const auto renamed = [&](uint32_t block) { return block < Word::kOpaque ? rank[block] : block; };
  std::map<uint16_t, uint64_t> twins;
  const auto code = [&](const Block::Byte& byte) {
    const uint64_t group = byte.twins == 0 ? 0 : twins.try_emplace(byte.twins, twins.size() + 1).first->second;
    return static_cast<int64_t>(uint64_t{renamed(byte.block)} << 32U | group << 16U | byte.value << 8U | byte.part);
  };
  std::vector<int64_t> print{count(values)};
  for (const Word word : values) print.insert(print.end(), {renamed(word.block), word.number});
  for (const uint32_t number : blocks) {
    const Block& block = blocks_[number];
    if (block.storage <= Storage::constant) continue;
    print.insert(print.end(), {static_cast<int64_t>(block.storage), block.alive ? 1 : 0,
                               static_cast<int64_t>(block.size), code(block.rest), count(block.bytes)});
    for (const Block::Byte& byte : block.bytes) print.push_back(code(settled(byte)));
  }
  return print;
}

}  // namespace cairn::program
