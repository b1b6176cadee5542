// The choices of the environment on the paths that were explored, from which a run can be replayed.
#pragma once

#include <cstddef>
#include <vector>

#include "search/script.hpp"

namespace cairn::analysis {

class Traces {
 public:
  /// Each returns the new last event of the path.
  uint32_t choose(uint32_t last, search::Cue cue) {
    events_.push_back({last, count(events_), cue});
    return count(events_) - 1;
  }
  uint32_t revise(uint32_t last, uint32_t choice, int64_t value) {
    events_.push_back({last, choice, {0, value}});
    return count(events_) - 1;
  }

  /// The choices of a path in order, each as it was last revised.
  search::Script inputs(uint32_t last) const;

 private:
  struct Event {
    uint32_t before;
    uint32_t choice;
    search::Cue cue;
  };

  std::vector<Event> events_;
};

}  // namespace cairn::analysis
