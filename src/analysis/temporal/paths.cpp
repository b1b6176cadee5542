#include "analysis/temporal/paths.hpp"

#include "analysis/shapes/layouts.hpp"
#include "analysis/state/fields.hpp"

namespace cairn::analysis {

void Paths::add_cell(const Object& cell, Certainty certainty, std::vector<uint32_t>& edges, uint32_t null) const {
  const bool is_typed = cell.record != kNone && cell.size() <= program_.records[cell.record].size;
  if (!is_typed || fields_.empty()) {
    for (const Field& field : cell.fields) {
      if (field.value.is_pointer() && (fields_.empty() || certainty == may)) edges.push_back(field.value.id);
    }
  }
  if (!is_typed && certainty == may && cell.size() > 0) edges.push_back(null);
  if (cell.record == kNone) return;
  for (const program::Record::Field& field : program_.records[cell.record].fields) {
    if (!field.pointer || !is_among(field, fields_)) continue;
    const Value value = value_at(cell.fields, field.offset, field.size).value_or(Value());
    if (value.is_pointer()) edges.push_back(value.id);
    if (value == Value::of(0) || (certainty == may && (value.is_symbol() || value == Value()))) edges.push_back(null);
  }
}

Graph Paths::graph_of(const State& state, Certainty certainty) const {
  const uint32_t null = count(state.objects);
  Graph graph(null + 1);
  budget_.tick(10 + 4 * graph.size());
  for (uint32_t number = 0; number < null; ++number) {
    const Object& object = state.objects[number];
    if (object.form == Form::cell) add_cell(object, certainty, graph[number], null);
    for (unsigned from = 0; from < object.ports.size(); ++from) {
      for (unsigned to = 0; forest::has(domain_.signature(object.part).inside, from) && to <= object.ports.size();
           ++to) {
        if (forest::has(summaries_.at(object.part)[certainty].leads[from], to))
          graph[object.ports[from]].push_back(to < object.ports.size() ? object.ports[to] : null);
      }
    }
  }
  return graph;
}

bool Paths::cycle_in(const State& state, const Graph& graph, Certainty certainty) const {
  const std::vector<bool> cyclic = strongly_connected_components(graph).cyclic;
  for (size_t number = 0; number < state.objects.size(); ++number) {
    const Object& object = state.objects[number];
    if (cyclic[number] && object.storage == Storage::heap) return true;
    if (object.form == Form::part && summaries_.at(object.part)[certainty].cycle) return true;
  }
  return false;
}

void Paths::summarise(const State& state) {
  PathSummary everything{.cycle = true};
  everything.leads.fill(UINT32_MAX);
  std::map<uint32_t, std::vector<State>> unfoldings;
  for (std::vector<const State*> pending{&state}; !pending.empty();) {
    const State* heap = pending.back();
    pending.pop_back();
    for (const Object& object : heap->objects) {
      if (object.form != Form::part || summaries_.contains(object.part)) continue;
      const std::optional<PathSummaries> label = domain_.label(object.part, fields_);
      summaries_[object.part] = label.value_or(PathSummaries{everything, {}});
      if (label) continue;
      for (const State& below : unfoldings[object.part] = domain_.unfoldings(object.part)) pending.push_back(&below);
    }
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (const auto& [part, heaps] : unfoldings) {
      const unsigned arity = domain_.signature(part).arity;
      PathSummaries next{everything, {}};
      for (const State& heap : heaps) {
        for (const Certainty certainty : {must, may}) {
          const Graph graph = graph_of(heap, certainty);
          PathSummary& summary = next[certainty];
          const bool cycle = cycle_in(heap, graph, certainty);
          summary.cycle = certainty == must ? summary.cycle && cycle : summary.cycle || cycle;
          for (unsigned from = 0; from < arity; ++from) {
            const std::vector<bool> found = reachable(graph, graph[from]);
            uint32_t leads = found.back() ? 1U << arity : 0;
            for (unsigned to = 0; to < arity; ++to) leads |= found[to] ? 1U << to : 0;
            summary.leads[from] = certainty == must ? summary.leads[from] & leads : summary.leads[from] | leads;
          }
        }
      }
      changed = std::exchange(summaries_.at(part), next) != next || changed;
    }
  }
}

Truth Paths::leads(const State& state, uint32_t from, uint32_t to) {
  summarise(state);
  const auto found = [&](Certainty certainty) -> bool {
    const Graph graph = graph_of(state, certainty);
    return reachable(graph, graph[from])[std::min(to, count(state.objects))];
  };
  return found(must) ? Truth::yes : found(may) ? Truth::maybe : Truth::no;
}

Truth Paths::has_cycle(const State& state) {
  summarise(state);
  const auto found = [&](Certainty certainty) { return cycle_in(state, graph_of(state, certainty), certainty); };
  return found(must) ? Truth::yes : found(may) ? Truth::maybe : Truth::no;
}

}  // namespace cairn::analysis
