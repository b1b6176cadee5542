#include "machine/addresses.hpp"

namespace cairn::machine {

Addresses::Addresses(Layout layout, unsigned pointer_bits) : layout_(layout) {
  const uint64_t unit = uint64_t{1} << (pointer_bits == 32 ? 27U : 43U);
  regions_ = {{{unit, 4 * unit}, {4 * unit, 24 * unit}, {24 * unit, 31 * unit}}};
}

Addresses::Lot Addresses::take(Storage storage, uint64_t size, uint64_t alignment) {
  constexpr uint64_t kGap = 64;
  Region& region = region_of(storage);
  alignment = std::max<uint64_t>(alignment, 1);
  uint64_t room = std::max<uint64_t>(size, 1);
  if (room > (region.high - region.low) / 4 || alignment > (region.high - region.low) / 4) {
    overlap_ = true;
    return {region.low / alignment * alignment, 0};
  }
  room = (room + (layout_ == Layout::spaced ? kGap : 0) + alignment - 1) / alignment * alignment;
  if (const auto found = region.vacant.find(room);
      found != region.vacant.end() && !found->second.empty() && found->second.back() % alignment == 0) {
    const uint64_t start = found->second.back();
    found->second.pop_back();
    return {start, room};
  }
  if (layout_ == Layout::descending) return {region.high = (region.high - room) / alignment * alignment, room};
  region.low = (region.low + alignment - 1) / alignment * alignment + room;
  return {region.low - room, room};
}

bool Addresses::keeps(Lot& lot, uint64_t size) {
  constexpr uint64_t kAlignment = 16;
  Region& region = region_of(Storage::heap);
  if (layout_ == Layout::ascending && size > lot.room && lot.start + lot.room == region.low &&
      size < (region.high - region.low) / 4) {
    lot.room = (size + kAlignment - 1) / kAlignment * kAlignment;
    region.low = lot.start + lot.room;
  }
  return layout_ != Layout::spaced && size <= lot.room;
}

void Addresses::give_back(Storage storage, Lot lot) {
  if (layout_ != Layout::spaced && lot.room > 0) region_of(storage).vacant[lot.room].push_back(lot.start);
}

}  // namespace cairn::machine
