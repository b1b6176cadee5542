// Which bytes of the running program exist: blocks, globals, literals and locals, whatever their types.
#pragma once

#include <absl/container/btree_map.h>

#include "monitor/registry.hpp"

namespace cairn::monitor {

/// What lies around an address.
struct Extent {
  enum class Kind : uint8_t {
    writable,
    constant,
    freed,
    wild,   ///< nothing is mapped there
    unseen  ///< something is, of which the monitor knows nothing
  };
  Kind kind = Kind::unseen;
  size_t bytes = 0;  ///< from the address to the end

  bool is_seen() const { return kind <= Kind::constant; }
};

class LiveMemory {
 public:
  LiveMemory(const Catalogue& catalogue, Registry& registry) : catalogue_(catalogue), registry_(registry) {}

  const Catalogue& catalogue() const { return catalogue_; }
  Registry& registry() { return registry_; }

  /// Literals may share their ends.
  void add_global(uintptr_t address, size_t size, bool is_constant) { variables_[address] = {size, is_constant}; }
  void add_local(uintptr_t address, size_t size);
  /// Those that start in this range.
  void remove_locals(uintptr_t from, uintptr_t to);

  Extent extent_at(uintptr_t address);
  /// Of the cell that starts there, or kNone.
  uint32_t type_at(uintptr_t address) {
    const Shadow* shadow = address % Registry::kWordBytes == 0 ? registry_.find(address) : nullptr;
    return shadow != nullptr && shadow->state == Shadow::start ? shadow->value : kNone;
  }
  /// Whether it lies in the code of a loaded file.
  bool is_code(uintptr_t address);

 private:
  struct Region {
    size_t size = 0;
    bool is_constant = false;
  };
  struct Segment {
    uintptr_t start = 0;
    size_t size = 0;
    uint32_t flags = 0;
  };

  const Segment* segment_at(uintptr_t address);

  const Catalogue& catalogue_;
  Registry& registry_;
  absl::btree_map<uintptr_t, Region> variables_;
  std::vector<Segment> segments_;
  uint64_t changes_of_files_ = 0;  ///< when the segments were listed
};

}  // namespace cairn::monitor
