// The IR's operations on integers.
#pragma once

#include <optional>

#include "program/program.hpp"

namespace cairn::program {

/// Addresses this near to 0 belong to no block: they come from a null pointer.
inline constexpr int64_t kNullPage = 4096;
inline bool is_near_null(int64_t address) { return -kNullPage < address && address < kNullPage; }

inline int64_t lowest(unsigned bits) { return bits == 1 ? 0 : INT64_MIN >> (64 - bits); }
inline int64_t highest(unsigned bits) { return bits == 1 ? 1 : INT64_MAX >> (64 - bits); }
inline uint64_t as_unsigned(int64_t value, unsigned bits) {
  return static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - bits));
}

/// The low `bits` of the value, as a register holds them.
inline int64_t wrapped(uint64_t value, unsigned bits) {
  if (bits == 1) return static_cast<int64_t>(value & 1U);
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

__extension__ using Wide = __int128;

/// The wrapped result of arithmetic; nothing for a division by 0, a quotient that does not fit, or a shift too far.
std::optional<int64_t> calculate(Op op, unsigned bits, int64_t a, int64_t b);

/// Whether the exact result, with signs, does not fit.
bool overflows(Op op, unsigned bits, int64_t a, int64_t b);

/// The offset of an element. One that does not fit an address stays far from every block, and does not wrap back.
inline int64_t indexed(int64_t offset, int64_t index, int64_t scale, unsigned bits) {
  const Wide exact = Wide{offset} + Wide{index} * scale;
  return exact < lowest(bits) || exact > highest(bits) ? lowest(bits) / 2 : static_cast<int64_t>(exact);
}

/// The result of a truncation or an extension.
int64_t converted(const Instruction& instruction, int64_t a);

inline bool compare(Op op, int64_t a, int64_t b) {
  // Sign extension keeps the unsigned order too.
  switch (op) {
    case Op::equal: return a == b;
    case Op::unequal: return a != b;
    case Op::less: return a < b;
    case Op::at_most: return a <= b;
    case Op::less_unsigned: return static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
    default: return static_cast<uint64_t>(a) <= static_cast<uint64_t>(b);
  }
}

/// The same for the offsets of two pointers into one block.
inline bool compare_offsets(Op op, int64_t a, int64_t b) {
  // Blocks lie far from both ends of the address space.
  return compare(op == Op::less_unsigned ? Op::less : op == Op::at_most_unsigned ? Op::at_most : op, a, b);
}

/// The offset after arithmetic on a pointer with a number, if the result points into the same block. Besides sums,
/// that holds for setting and clearing the low bits that alignment leaves free.
std::optional<int64_t> displaced(const Instruction& instruction, int64_t offset, int64_t number, unsigned alignment);

/// The number that arithmetic on a pointer gives whatever the block's address is, as when a tag is read.
std::optional<int64_t> tag_of(const Instruction& instruction, int64_t offset, int64_t number, unsigned alignment);

/// What is known of the address of a block: the allocator aligns it, and so does a pointer in its record.
unsigned alignment_of(bool heap, const Program& program, uint32_t record);

}  // namespace cairn::program
