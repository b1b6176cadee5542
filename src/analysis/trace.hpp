// The choices of the environment on the paths that were explored, from which a run can be replayed.
#pragma once

#include <cstddef>
#include <vector>

#include "support/ids.hpp"

namespace cairn::analysis {

class Traces {
 public:
  /// Each returns the new last event of the path.
  uint32_t choose(uint32_t last, int64_t value) { return revise(last, count(events_), value); }
  uint32_t revise(uint32_t last, uint32_t choice, int64_t value) {
    events_.push_back({last, choice, value});
    return count(events_) - 1;
  }

  /// The choices of a path in order, each as it was last revised.
  std::vector<int64_t> inputs(uint32_t last) const;

 private:
  struct Event {
    uint32_t before;
    uint32_t choice;
    int64_t value;
  };

  std::vector<Event> events_;
};

}  // namespace cairn::analysis
