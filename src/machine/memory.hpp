// The memory of a concrete run. Blocks have real addresses, and each byte has a tag: the block of the pointer that it
// is a part of, or that it is an integer, or uninitialised. A run thus knows where its pointers came from, and notices
// when it starts to depend on where blocks lie.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "machine/addresses.hpp"
#include "machine/word.hpp"

namespace cairn::machine {

struct Block {
  /// The first bytes of the block, with their tags. Each later byte is 0 and has the tag `rest`.
  std::vector<uint8_t> bytes;
  std::vector<uint32_t> tags;
  uint32_t rest = Word::kUndefined;
  Storage storage = Storage::heap;
  bool alive = true;
  bool read_only = false;
  bool escaped = false;  ///< Its address became a plain number, so it may never be lost.
  uint32_t record = kNone;
  uint64_t size = 0;
  Addresses::Lot lot;
  /// How many blocks had been made before it was, and before it ended; and how many of those were on the heap.
  uint64_t born = 0;
  uint64_t died = UINT64_MAX;
  uint64_t ordinal = 0;
  program::Place created;
  program::Place ended;

  uint32_t tag_at(uint64_t offset) const { return offset < tags.size() ? tags[offset] : rest; }
  uint8_t byte_at(uint64_t offset) const { return offset < bytes.size() ? bytes[offset] : 0; }
};

/// The first blocks are the program's functions, and then come its globals. The callers check the bounds.
class Memory {
 public:
  /// Thrown when a run has touched more bytes than are worth following.
  struct Full {};

  Memory(const program::Program& program, Layout layout);
  /// Forgets all that a run has done.
  void restart();

  Word address_of(const program::Operand& operand) const;
  Block& operator[](uint32_t block) { return blocks_[block]; }
  const Block& operator[](uint32_t block) const { return blocks_[block]; }
  uint32_t size() const { return count(blocks_); }
  uint64_t blocks_made() const { return made_; }
  /// What a copy costs, in bytes of the program.
  uint64_t weight() const;

  uint32_t add(Storage storage, uint64_t size, uint64_t alignment, uint32_t record, program::Place created);
  void end(uint32_t block, program::Place place);
  /// Tells whether the block stays where it is, with the new size.
  bool resize(uint32_t block, uint64_t size);
  /// Once many blocks have ended, frees the numbers of those that neither memory nor these values point to.
  void recycle(std::span<const Word> values);

  /// Whether a byte with this tag has been given a value, and has uninitialised bits all the same.
  static bool is_taint(uint32_t tag) { return tag >= kTaint && tag <= kTaint + UINT8_MAX; }
  /// A plain word, which is undefined if any of the bytes is.
  Word peek(Word address, unsigned bits) const;
  /// Undefined if any of the bytes is.
  Word read(Word address, unsigned bits);
  /// How many of these bytes belong to integers of which only the sign is promised.
  unsigned bytes_of_signs(Word address, unsigned bits) const;
  /// Gives the undefined bytes among these their part of `number`. They stay uninitialised.
  void define(Word address, unsigned bits, int64_t number);
  void write(Word address, unsigned bits, Word value);
  void fill(Word address, Word byte, uint64_t length);
  void move(Word to, Word from, uint64_t length);

  Word tainted(int64_t number, uint64_t mask);
  uint64_t mask_of(Word word) const { return word.block == Word::kTainted ? masks_[word.detail] : 0; }

  /// The bits of a pointer or a fragment.
  int64_t bits_of(Word word) const;
  /// The same, for a run that goes on with them.
  int64_t expose(Word word);
  /// The pointer with these bits, if they lie in a block whose address was exposed; or else the integer.
  Word pointer_at(int64_t address) const;
  /// Whether two pointers into different blocks are equal under some layout.
  bool may_coincide(Word a, Word b) const;
  /// Whether they lead into two literals, and are equal if one is kept in the bytes of the other.
  bool may_be_merged(Word a, Word b) const;
  bool addresses_overlap() const { return addresses_.overlap(); }

  /// Calls `visit(offset, target)` for each whole pointer in the block.
  template <class Visit>
  void for_pointers(uint32_t block, const Visit& visit) const {
    const std::vector<uint32_t>& tags = blocks_[block].tags;
    const size_t word = program_->pointer_bits / 8;
    for (size_t offset = 0, run = 0; offset < tags.size(); ++offset) {
      run = tags[offset] >= Word::kFirstMark ? 0 : run % word != 0 && tags[offset] == tags[offset - 1] ? run + 1 : 1;
      if (run == word) visit(offset + 1 - word, tags[offset]);
    }
  }

  /// The blocks that the roots, the globals and the living locals lead to, in the order of a search. Unless it has to
  /// be `certain`, a part of a pointer counts, and so does a block whose address has escaped.
  std::vector<uint32_t> reach(const std::vector<uint32_t>& roots, bool certain = false) const;

  /// Equal exactly if the values and the contents of the blocks are. A block is known by its place in the list, which
  /// must have each one that they point to.
  std::vector<int64_t> fingerprint(const std::vector<Word>& values, const std::vector<uint32_t>& blocks) const;

 private:
  /// The tag of a byte with uninitialised bits is this plus their mask.
  static constexpr uint32_t kTaint = Word::kFirstMark;

  void initialise(uint32_t global);
  /// Gives the bytes before `end` tags of their own.
  Block& spelt_out(uint32_t block, uint64_t end);

  const program::Program* program_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> vacant_;
  Addresses addresses_;
  Addresses addresses_at_start_;
  std::map<uint64_t, uint32_t> exposed_;
  std::vector<uint64_t> masks_;
  absl::flat_hash_map<uint64_t, uint32_t> mask_numbers_;
  uint64_t made_ = 0;
  uint64_t allocations_ = 0;
  uint64_t bytes_held_ = 0;
  uint64_t next_recycling_ = 0;
};

}  // namespace cairn::machine
