#include "analysis/threads/lock_places.hpp"

#include <algorithm>
#include <numeric>

namespace cairn::analysis {

Stretch Stretch::of(const Numbers& numbers, const Linear& from, int64_t size) {
  const auto clamped = [](Wide offset) { return static_cast<int64_t>(std::clamp<Wide>(offset, 0, INT64_MAX)); };
  if (from.is_constant()) return {clamped(from.constant), clamped(from.constant), 0, clamped(from.constant), size};
  const int64_t stride = from.content();
  return {clamped(-numbers.maximum(-from)), clamped(numbers.maximum(from)), stride, residue(from.constant, stride),
          size};
}

bool Stretch::may_overlap(const Stretch& other) const {
  if (Wide{highest} + size <= other.lowest || Wide{other.highest} + other.size <= lowest) return false;
  const int64_t common = std::gcd(stride, other.stride);
  return common == 0 || residue(Wide{other.phase} - phase, common) < size ||
         residue(Wide{phase} - other.phase, common) < other.size;
}

bool LockPlaces::add(const BlockType& type, const Stretch& place) {
  if (!places_[type].insert(place).second) return false;
  return std::ranges::any_of(asked_, [&](const auto& asked) {
    return (asked.first == type || (type == kAnyHeapBlock && asked.first.storage == Storage::heap)) &&
           std::ranges::any_of(asked.second, [&](const Stretch& stretch) { return stretch.may_overlap(place); });
  });
}

std::vector<Stretch> LockPlaces::within(const BlockType& type, const Stretch& stretch) {
  asked_[type].insert(stretch);
  std::vector<Stretch> found;
  for (const BlockType& own : {type, type.storage == Storage::heap ? kAnyHeapBlock : type}) {
    const auto known = places_.find(own);
    if (known == places_.end()) continue;
    std::ranges::copy_if(known->second, std::back_inserter(found),
                         [&](const Stretch& place) { return stretch.may_overlap(place); });
  }
  return found;
}

}  // namespace cairn::analysis
