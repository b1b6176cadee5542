#include "analysis/trace.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace cairn::analysis {

std::vector<int64_t> Traces::inputs(uint32_t last) const {
  absl::flat_hash_map<uint32_t, int64_t> latest;
  std::vector<int64_t> values;
  for (uint32_t number = last; number != kNone; number = events_[number].before) {
    const Event& event = events_[number];
    const int64_t value = latest.try_emplace(event.choice, event.value).first->second;
    if (event.choice == number) values.push_back(value);
  }
  std::ranges::reverse(values);
  return values;
}

}  // namespace cairn::analysis
