#include "analysis/state/trace.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace cairn::analysis {

namespace {

constexpr int64_t kLongestLine = 1 << 17;

}  // namespace

void Traces::test(State& state, const Linear& expression) {
  for (const Linear::Monomial& monomial : expression.monomials) {
    const VariableName name = state.numbers.provenance(monomial.symbol).variable;
    add(state, {.cue = {name}});
  }
}

void Traces::settle(State& state) {
  for (const auto& [choice, value] : state.numbers.sample_inputs()) add(state, {.choice = choice, .cue = {0, value}});
}

search::Script Traces::inputs(uint32_t last) const {
  absl::flat_hash_map<uint32_t, int64_t> latest;
  std::vector<search::Cue> cues;
  for (uint32_t number = last; number != kNone; number = events_[number].before) {
    const Event& event = events_[number];
    if (event.choice == kNone) continue;
    const int64_t value = latest.try_emplace(event.choice, event.cue.value).first->second;
    if (event.choice != number) continue;
    if (event.cue.choice != program::Choice::length) {
      cues.push_back({event.cue.channel, value, event.cue.choice});
      continue;
    }
    // A run reads a line of that length, or meets the end.
    const uint64_t bytes = machine::Request::channel_of({}, program::Choice::byte);
    cues.push_back({bytes, value > 0 ? '\n' : -1, program::Choice::byte});
    cues.insert(cues.end(), std::clamp<int64_t>(value - 1, 0, kLongestLine), {bytes, 'a', program::Choice::byte});
  }
  std::ranges::reverse(cues);
  return {cues};
}

std::vector<VariableName> Traces::tested(uint32_t last) const {
  std::vector<VariableName> names;
  for (uint32_t number = last; number != kNone; number = events_[number].before) {
    const auto name = static_cast<VariableName>(events_[number].cue.channel);
    if (events_[number].choice == kNone && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace cairn::analysis
