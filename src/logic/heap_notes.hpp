// What a picture of a heap shows beyond its values.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/ids.hpp"

namespace cairn {

struct HeapNotes {
  /// A location, or one of its fields. Without a location, `field` is the position of a stack variable.
  struct Spot {
    uint32_t location = kNone;
    uint32_t field = kNone;

    auto operator<=>(const Spot&) const = default;
  };

  std::vector<Spot> faults;
  std::vector<Spot> changes;
  /// Shown in place of a location's type, or of a value; or beside a pointer.
  std::map<Spot, std::string> remarks;
  std::set<uint32_t> named_storage;  ///< the cells that are variables of a program
};

}  // namespace cairn
