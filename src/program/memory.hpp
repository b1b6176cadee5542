// The memory of a concrete run. Each byte remembers the block of the pointer that it is a part of.
#pragma once

#include <optional>
#include <vector>

#include "program/program.hpp"

namespace cairn::program {

struct Word {
  static constexpr uint32_t kInteger = kNone;
  static constexpr uint32_t kUndefined = kNone - 1;  ///< never assigned
  static constexpr uint32_t kOpaque = kNone - 2;     ///< not modelled; a run that depends on it proves nothing

  int64_t number = 0;  ///< the integer, or the offset
  uint32_t block = kInteger;

  bool is_integer() const { return block == kInteger; }
  bool is_pointer() const { return block < kOpaque; }
};

enum class Storage : uint8_t { function, constant, global, local, heap };

struct Block {
  struct Byte {
    uint32_t block = Word::kUndefined;
    uint8_t value = 0;
    uint8_t part = 0;  ///< which byte of a pointer this is
    /// Undefined bytes that are copies of each other share a number other than 0, and will get the same value. The
    /// numbers may wrap around: bytes that may hold anything may also hold the same.
    uint16_t twins = 0;

    bool operator==(const Byte&) const = default;
  };

  Storage storage = Storage::heap;
  bool alive = true;
  bool escaped = false;  ///< Its address went into a value that is not modelled, so it may never be lost.
  uint64_t size = 0;
  uint32_t record = kNone;
  Place created;
  Place ended;
  Byte rest;  ///< stands for each byte after those of `bytes`
  std::vector<Byte> bytes;

  Byte at(uint64_t offset) const { return offset < bytes.size() ? bytes[offset] : rest; }
  Byte* writable(uint64_t offset, uint64_t length) {
    if (bytes.size() < offset + length) bytes.resize(offset + length, rest);
    return bytes.data() + offset;
  }
};

/// The first blocks are the program's functions, and then come its globals. The callers check the bounds.
class Memory {
 public:
  explicit Memory(const Program& program);

  Word address_of(const Operand& operand) const;
  uint32_t add(Block block);
  Block& operator[](uint32_t block) { return blocks_[block]; }
  const Block& operator[](uint32_t block) const { return blocks_[block]; }
  uint32_t size() const { return count(blocks_); }

  /// Undefined if any of the bytes is.
  Word peek(Word address, unsigned bits) const;
  /// The same, and pointers that are read in pieces escape.
  Word read(Word address, unsigned bits);
  /// Gives the undefined bytes among these, and their twins, their part of `number`.
  void define(Word address, unsigned bits, int64_t number);
  void write(Word address, unsigned bits, Word value);
  void fill(Word address, Word byte, uint64_t length);
  void move(Word to, Word from, uint64_t length);

  /// The blocks that the roots, the globals, the living locals and escaped blocks lead to, in the order of a search.
  std::vector<uint32_t> reach(const std::vector<uint32_t>& roots) const;

  /// Equal exactly if the values and the contents of the blocks are. A block is known by its place in the list, which
  /// must have each one that they point to.
  std::vector<int64_t> fingerprint(const std::vector<Word>& values, const std::vector<uint32_t>& blocks) const;

 private:
  /// With the value that one of its twins was given, if any was.
  Block::Byte settled(Block::Byte byte) const;
  /// A pointer that an end of this range cuts through escapes.
  void cut(Word address, uint64_t length);

  const Program* program_;
  std::vector<Block> blocks_;
  uint16_t last_twins_ = 0;
  std::vector<std::optional<uint8_t>> twin_values_;
};

}  // namespace cairn::program
