#include "analysis/trace.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace cairn::analysis {

search::Script Traces::inputs(uint32_t last) const {
  absl::flat_hash_map<uint32_t, int64_t> latest;
  std::vector<search::Cue> values;
  for (uint32_t number = last; number != kNone; number = events_[number].before) {
    const Event& event = events_[number];
    const int64_t value = latest.try_emplace(event.choice, event.cue.value).first->second;
    if (event.choice == number) values.push_back({event.cue.channel, value, event.cue.choice});
  }
  std::ranges::reverse(values);
  return {values};
}

}  // namespace cairn::analysis
