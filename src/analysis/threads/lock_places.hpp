// Where locks lie in the blocks of each type, so that a proof notices when their bytes are read.
//
// A state does not tell a lock from its copy, nor one that has been used from a fresh initialiser. But a copy can only
// come from a place at which some state has a lock, and that is a matter of types and offsets.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "analysis/threads/discipline.hpp"

namespace cairn::analysis {

/// `size` bytes from some offset between the bounds, which differs from `phase` by a multiple of `stride`.
struct Stretch {
  static Stretch of(const Numbers& numbers, const Linear& from, int64_t size);
  bool may_overlap(const Stretch& other) const;

  int64_t lowest = 0;
  int64_t highest = 0;
  int64_t stride = 0;
  int64_t phase = 0;
  int64_t size = 1;

  auto operator<=>(const Stretch&) const = default;
};

/// The first bytes of locks, and the stretches that were taken to have none.
class LockPlaces {
 public:
  /// For a block that may still get any type.
  static constexpr BlockType kAnyHeapBlock{Storage::heap, kNone, kNone};

  /// Tells whether the place is new, and lies in a stretch that has been asked about.
  bool add(const BlockType& type, const Stretch& place);
  /// The places that the stretch may cover.
  std::vector<Stretch> within(const BlockType& type, const Stretch& stretch);

 private:
  std::map<BlockType, std::set<Stretch>> places_;
  std::map<BlockType, std::set<Stretch>> asked_;
};

}  // namespace cairn::analysis
