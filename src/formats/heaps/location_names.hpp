// Gives the names of a heap's locations their numbers.
//
// With a million cells, each look-up of a name misses the processor's caches, and one after the other they would take
// half of the time of reading. So a mention of a name gets a ticket, and the names are looked up at the end, with
// their slots fetched ahead, in a table that need not grow.
#pragma once

#include <string>
#include <vector>

#include "logic/heap.hpp"
#include "support/budget.hpp"

namespace cairn {

class LocationNames {
 public:
  /// Returns a ticket.
  uint32_t mention(std::string_view name) {
    names_ += name;
    ends_.push_back(count(names_));
    return count(ends_) - 1;
  }
  /// Makes the names locations of `heap`, in order of first mention.
  void add_to(Heap& heap, Budget& budget);
  /// Known after add_to().
  uint32_t location(uint32_t ticket) const { return locations_[ticket]; }

 private:
  std::string names_;
  std::vector<uint32_t> ends_;
  std::vector<uint32_t> locations_;
};

}  // namespace cairn
