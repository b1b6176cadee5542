#include "formats/heaps/location_names.hpp"

#include <array>

namespace cairn {

namespace {

constexpr uint32_t kLookAhead = 16;

struct Slot {
  uint32_t hash = 0;
  uint32_t location = kNone;
};

}  // namespace

// The table uses linear probing, so a hash tells which memory to fetch ahead. Abseil's tables do not offer that.
void LocationNames::add_to(Heap& heap, Budget& budget) {
  const std::string names = std::move(names_);
  locations_ = std::move(ends_);  // Each end is read for the last time before a location takes its place.
  const uint32_t tickets = count(locations_);
  budget.make_room(sizeof(Slot) * tickets);
  std::vector<Slot> table(tickets + tickets / 4 + 1);
  const auto home = [&](uint32_t hash) { return uint64_t{hash} * table.size() >> 32U; };
  std::array<std::pair<uint32_t, std::string_view>, kLookAhead> waiting;
  uint32_t start = 0;
  for (uint32_t ahead = 0; ahead < tickets + kLookAhead; ++ahead) {
    budget.tick();
    auto& [hash, name] = waiting[ahead % kLookAhead];
    if (ahead >= kLookAhead) {
      size_t at = home(hash);
      while (table[at].location != kNone && (table[at].hash != hash || heap.name_of(table[at].location) != name)) {
        at = at + 1 == table.size() ? 0 : at + 1;
      }
      if (table[at].location == kNone) table[at] = {hash, heap.add_location(name)};
      locations_[ahead - kLookAhead] = table[at].location;
    }
    if (ahead >= tickets) continue;
    name = {names.data() + start, locations_[ahead] - start};
    start = locations_[ahead];
    hash = static_cast<uint32_t>(std::hash<std::string_view>()(name));
    __builtin_prefetch(&table[home(hash)]);
  }
}

}  // namespace cairn
