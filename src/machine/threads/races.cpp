#include "machine/threads/races.hpp"

#include <bit>

namespace cairn::machine {

namespace {

/// Which bytes of the word lie between the offsets.
uint8_t bytes_of_word(uint64_t word, uint64_t from, uint64_t to) {
  const uint64_t first = std::max(from, 8 * word) - 8 * word;
  const uint64_t end = std::min(to, 8 * word + 8) - 8 * word;
  return (1U << end) - (1U << first);
}

}  // namespace

void OpenAccesses::add(const Access& access, uint32_t block, uint64_t offset, uint64_t length) {
  uint64_t word = offset / 8;
  for (; 8 * word < offset + length; ++word) {
    Use& use = words_[{block, word}];
    (access.writes ? use.written : use.read) |= bytes_of_word(word, offset, offset + length);
    (access.writes ? use.writer : use.reader) = access;
  }
  ends_[block] = std::max(ends_[block], word);
}

std::optional<Race> OpenAccesses::conflict(const Access& access, uint32_t block, uint64_t offset,
                                           uint64_t length) const {
  const auto end = ends_.find(block);
  if (end == ends_.end()) return std::nullopt;
  for (uint64_t word = offset / 8; word < end->second && 8 * word < offset + length; ++word) {
    const auto found = words_.find({block, word});
    if (found == words_.end()) continue;
    const Use& use = found->second;
    const unsigned bytes = bytes_of_word(word, offset, offset + length);
    const unsigned written = bytes & use.written;
    const unsigned common = written != 0 ? written : access.writes ? bytes & use.read : 0;
    if (common != 0)
      return Race{written != 0 ? use.writer : use.reader, access, block, 8 * word + std::countr_zero(common)};
  }
  return std::nullopt;
}

uint64_t OpenAccesses::hash(std::span<const uint32_t> ranks, bool only_library) const {
  uint64_t sum = 0;
  for (const auto& [where, use] : words_) {
    if (where.first >= ranks.size() || ranks[where.first] == kNone ||
        (only_library && !use.reader.by_library && !use.writer.by_library))
      continue;
    uint64_t own = (uint64_t{ranks[where.first]} << 16U | unsigned{use.read} << 8U | use.written) * 0x9E3779B97F4A7C15U;
    own = (own ^ own >> 32U ^ where.second) * 0xD6E8FEB86659FD93U;
    sum += own ^ own >> 29U;
  }
  return sum;
}

}  // namespace cairn::machine
