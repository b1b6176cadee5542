// Hands out the addresses of blocks.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <vector>

#include "machine/choices.hpp"

namespace cairn::machine {

enum class Storage : uint8_t { function, constant, global, local, heap, environment };

class Addresses {
 public:
  struct Lot {
    uint64_t start = 0;
    uint64_t room = 0;  ///< up to which size the block may grow
  };

  Addresses(Layout layout, unsigned pointer_bits);

  Lot take(Storage storage, uint64_t size, uint64_t alignment);
  /// Whether a heap block may get this size where it lies. With gaps none does, which shows every stale pointer.
  bool keeps(Lot& lot, uint64_t size);
  void give_back(Storage storage, Lot lot);
  /// Whether some block has got less room than it has bytes, so that no real machine has these addresses.
  bool overlap() const { return overlap_; }

 private:
  struct Region {
    uint64_t low = 0;
    uint64_t high = 0;
    absl::flat_hash_map<uint64_t, std::vector<uint64_t>> vacant;  ///< by their room
  };

  Region& region_of(Storage storage) {
    return regions_[storage < Storage::local ? 0 : storage == Storage::local ? 2 : 1];
  }

  Layout layout_;
  std::array<Region, 3> regions_;
  bool overlap_ = false;
};

}  // namespace cairn::machine
