#include "program/literals.hpp"

#include <algorithm>
#include <optional>

namespace cairn::program {

namespace {

/// Nothing for a part of an address.
std::optional<uint8_t> initial_byte(const Global& global, int64_t offset) {
  const auto next = std::ranges::upper_bound(global.content, offset, {}, &Initializer::offset);
  if (next == global.content.begin()) return 0;
  const Initializer& item = next[-1];
  const int64_t bit = 8 * (offset - item.offset);
  if (bit >= item.bits) return 0;
  if (item.value.kind != Operand::Kind::integer) return std::nullopt;
  return static_cast<uint8_t>(item.value.number >> bit);
}

}  // namespace

bool may_share_bytes(const Global& first, const Global& second, int64_t shift) {
  if (!first.mergeable || !second.mergeable || shift >= first.size || shift <= -int64_t{second.size}) return false;
  for (int64_t offset = std::max<int64_t>(shift, 0); offset < first.size && offset - shift < second.size; ++offset) {
    const std::optional<uint8_t> a = initial_byte(first, offset);
    const std::optional<uint8_t> b = initial_byte(second, offset - shift);
    if (a && b && a != b) return false;
  }
  return true;
}

}  // namespace cairn::program
