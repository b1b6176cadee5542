#include "analysis/temporal/cycles.hpp"

#include "analysis/temporal/labels.hpp"

namespace cairn::analysis {

void AcceptingCycles::require_end(program::Place place, bool recursion, const State& state) {
  if (!measures_)
    measures_.emplace(unwatched_subject_.emplace(unwatched_ = staged_.unwatched(), subject_.shapes), budget_);
  if (!measures_->ends(place, recursion))
    throw Alarm{Alarm::Kind::endless, "a run that stays here for ever may break the formula", place, state.trace};
}

void AcceptingCycles::require_hidden_calls_to_end(const State& state) {
  const std::vector<bool> called = subject_.flow.callees(state.place().function);
  for (uint32_t function = 0; function < count(called); ++function) {
    if (!called[function] || !subject_.flow.recursive(function)) continue;
    require_end({function, 0}, true, state);
    const std::vector<bool> below = subject_.flow.callees(function);
    for (const program::Loop& loop : subject_.flow.loops()) {
      if (below[loop.head.function]) require_end(loop.head, false, state);
    }
  }
}

void AcceptingCycles::require_none(const Explorer& explorer, const Labeller& labeller, const ltl::Buchi& buchi) {
  Graph graph(explorer.size());
  Graph silent(explorer.size());
  for (const Labeller::Step& step : labeller.steps()) {
    graph[step.from].push_back(step.to);
    if ((step.accepted & Labeller::kMoment) == 0) silent[step.from].push_back(step.to);
  }
  const Components components = strongly_connected_components(graph);
  const std::vector<bool> may_fall_silent = strongly_connected_components(silent).cyclic;
  std::vector<uint32_t> accepted(explorer.size());
  for (const Labeller::Step& step : labeller.steps()) {
    if (components.number[step.from] == components.number[step.to])
      accepted[components.number[step.to]] |= step.accepted;
  }
  std::set<uint32_t> callers;
  for (uint32_t number = 0; number < explorer.size(); ++number) {
    const auto [state, point] = explorer.checkpoint(number);
    if (state->notes[kAutomaton] == kNone || point == Point::exit) continue;
    if (point == Point::call) {
      if (state->notes[kStutters] != 0 && callers.insert(state->place().function).second)
        require_hidden_calls_to_end(*state);
      continue;
    }
    const bool accepting = accepted[components.number[number]] == (buchi.conditions() | Labeller::kMoment);
    if (accepting || (staged_.is_visible(state->place()) ? may_fall_silent[number] : state->notes[kStutters] != 0))
      require_end(state->place(), point == Point::entry, *state);
  }
}

}  // namespace cairn::analysis
