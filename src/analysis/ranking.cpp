#include "analysis/ranking.hpp"

#include <algorithm>
#include <map>

#include "support/graph.hpp"

namespace cairn::analysis {

namespace {

/// With and without sign.
std::pair<Change, Change> change_of(const State& state, const Value& before, const Value& now) {
  if (!before.is_integer() || !now.is_integer()) return {Change::unknown, Change::unknown};
  const Range old = state.range_of(before);
  const Range fresh = state.range_of(now);
  if (before == now || (old.single() && old == fresh)) return {Change::none, Change::none};
  if (before.is_symbol() && now.is_symbol() && state.symbols[now.id].base == before.id) {
    const Symbol& sum = state.symbols[now.id];
    if (sum.step == 0) return {Change::none, Change::none};
    const Change change = sum.step > 0 ? Change::up : Change::down;
    const bool passes_zero = meet(old, sum.step > 0 ? Range{-sum.step, -1} : Range{0, -sum.step - 1}).has_value();
    return {shifted(old, sum.step, sum.bits) ? change : Change::unknown, passes_zero ? Change::unknown : change};
  }
  const Change change = fresh.high < old.low ? Change::down : fresh.low > old.high ? Change::up : Change::unknown;
  return {change, old.low >= 0 && fresh.low >= 0 ? change : Change::unknown};
}

Change change_in(const Step& step, uint32_t measure) {
  if (step.changes.empty()) return Change::none;
  return measure < step.changes.size() ? step.changes[measure] : Change::unknown;
}

/// A measure that some of the steps move, and none moves the other way.
std::optional<Measure> monotone_measure(const std::vector<const Step*>& steps) {
  size_t measures = 0;
  for (const Step* step : steps) measures = std::max(measures, step->changes.size());
  for (uint32_t number = 0; number < measures; ++number) {
    std::set<Change> seen;
    for (const Step* step : steps) seen.insert(change_in(*step, number));
    seen.erase(Change::none);
    if (seen.size() == 1 && !seen.contains(Change::unknown)) return Measure{number, *seen.begin()};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Change> changes_since_snapshot(const State& state, std::span<const Value> registers) {
  std::vector<Change> changes{state.progress ? Change::down : Change::none};
  for (size_t reg = 0; reg < std::min(registers.size(), state.snapshot.size()); ++reg) {
    const auto [with_sign, without] = change_of(state, state.snapshot[reg], registers[reg]);
    changes.insert(changes.end(), {with_sign, without});
  }
  return changes;
}

std::optional<std::vector<Measure>> find_ranking(const std::set<Step>& steps) {
  std::vector<const Step*> left;
  uint32_t size = 0;
  for (const Step& step : steps) {
    left.push_back(&step);
    size = std::max({size, step.from + 1, step.to + 1});
  }
  std::vector<Measure> measures;
  while (!left.empty()) {
    Graph graph(size);
    for (const Step* step : left) graph[step->from].push_back(step->to);
    const Components components = strongly_connected_components(graph);
    std::map<uint32_t, std::vector<const Step*>> cycles;
    for (const Step* step : std::exchange(left, {})) {
      if (components.number[step->from] == components.number[step->to])
        cycles[components.number[step->to]].push_back(step);
    }
    for (const auto& [component, within] : cycles) {
      if (std::ranges::all_of(within, [](const Step* step) { return step->changes.empty(); })) continue;
      const std::optional<Measure> measure = monotone_measure(within);
      if (!measure) return std::nullopt;
      if (std::ranges::count(measures, *measure) == 0) measures.push_back(*measure);
      std::ranges::copy_if(within, std::back_inserter(left),
                           [&](const Step* step) { return change_in(*step, measure->number) == Change::none; });
    }
  }
  return measures;
}

}  // namespace cairn::analysis
