#include "analysis/termination/ranking.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "support/graph.hpp"

namespace cairn::analysis {
namespace {

Change change_in(const Step& step, uint32_t measure) {
  return step.changes.empty() ? Change::never_rises : step.changes[measure];
}

/// Of the measures that no step may raise, the first that falls in most.
std::optional<uint32_t> falling_measure(const std::vector<const Step*>& steps) {
  size_t measures = 0;
  for (const Step* step : steps) measures = std::max(measures, step->changes.size());
  std::optional<uint32_t> best;
  ptrdiff_t most = 0;
  for (uint32_t measure = 0; measure < measures; ++measure) {
    const auto steps_with = [&](Change change) {
      return std::ranges::count_if(steps, [&](const Step* step) { return change_in(*step, measure) == change; });
    };
    if (steps_with(Change::unknown) > 0 || steps_with(Change::falls) <= most) continue;
    best = measure;
    most = steps_with(Change::falls);
  }
  return best;
}

}  // namespace

std::optional<std::vector<uint32_t>> find_ranking(const std::set<Step>& steps) {
  std::vector<const Step*> left;
  uint32_t size = 0;
  for (const Step& step : steps) {
    left.push_back(&step);
    size = std::max({size, step.from + 1, step.to + 1});
  }
  std::vector<uint32_t> measures;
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
      const std::optional<uint32_t> measure = falling_measure(within);
      if (!measure) return std::nullopt;
      if (std::ranges::count(measures, *measure) == 0) measures.push_back(*measure);
      std::ranges::copy_if(within, std::back_inserter(left),
                           [&](const Step* step) { return change_in(*step, *measure) != Change::falls; });
    }
  }
  return measures;
}

}  // namespace cairn::analysis
