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

/// The result of an arithmetic instruction, or nothing where C leaves it undefined.
std::optional<int64_t> calculate(const Instruction& instruction, int64_t a, int64_t b);

/// The result of a truncation or an extension.
int64_t converted(const Instruction& instruction, int64_t a);

bool compare(Op op, int64_t a, int64_t b);
/// The same for the offsets of two pointers into one block.
bool compare_offsets(Op op, int64_t a, int64_t b);

/// The offset after arithmetic on a pointer with a number, if the result points into the same block. Besides sums,
/// that holds for setting and clearing the low bits that alignment leaves free.
std::optional<int64_t> displaced(const Instruction& instruction, int64_t offset, int64_t number, unsigned alignment);

/// The number that arithmetic on a pointer gives whatever the block's address is, as when a tag is read.
std::optional<int64_t> tag_of(const Instruction& instruction, int64_t offset, int64_t number, unsigned alignment);

/// What is known of the address of a block: the allocator aligns it, and so does a pointer in its record.
unsigned alignment_of(bool heap, const Program& program, uint32_t record);

}  // namespace cairn::program
