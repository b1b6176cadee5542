#include "automata/paths.hpp"

#include <algorithm>

namespace cairn::automata {

bool PathStates::inherits_violation(const Step& step) { return std::ranges::count(step.children, kViolated) > 0; }

bool PathStates::has_garbage(const Step& step, const Graph& graph) {
  std::vector<uint32_t> roots;
  for (Var parameter = 0; parameter <= step.rule.free_count; ++parameter)
    roots.push_back(step.aliases.cell_of(parameter));
  const std::vector<bool> reached = reachable(graph, std::move(roots));
  for (Var variable = step.rule.free_count + 1; variable < step.rule.variables.size(); ++variable) {
    if (step.rule.is_pointer(variable) && !reached[step.aliases.cell_of(variable)]) return true;
  }
  return false;
}

Graph PathStates::graph_of(const Step& step) const {
  Graph graph(step.aliases.variable_count());
  const auto add_edge = [&](Var from, Var to) {
    graph[step.aliases.cell_of(from)].push_back(step.aliases.cell_of(to));
  };
  for (const PointsTo& cell : step.rule.cells) {
    for (uint32_t i = 0; i < count(cell.values); ++i) {
      if (step.rule.is_pointer(cell.values[i]) && (!follows_ || follows_(cell.record, cell.field_of(i))))
        add_edge(cell.source, cell.values[i]);
    }
  }
  for (size_t call = 0; call < step.children.size(); ++call) {
    const WordSpan pairs = states_[step.children[call]];
    for (size_t i = 0; i < pairs.size(); i += 2)
      add_edge(step.argument(call, pairs[i]), step.argument(call, pairs[i + 1]));
  }
  return graph;
}

State PathStates::state_of(const Step& step, const Graph& graph) {
  Words pairs;
  for (Var from = 1; from <= step.rule.free_count; ++from) {
    const std::vector<uint32_t>& successors = graph[step.aliases.cell_of(from)];
    if (successors.empty()) continue;
    const std::vector<bool> reached = reachable(graph, successors);
    for (Var to = 0; to <= step.rule.free_count; ++to) {
      if (reached[step.aliases.cell_of(to)]) pairs.insert(pairs.end(), {from, to});
    }
  }
  return states_.intern(pairs);
}

bool PathStates::has_path(State state, Var from, Var to) const {
  const WordSpan pairs = states_[state];
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (pairs[i] == from && pairs[i + 1] == to) return true;
  }
  return false;
}

}  // namespace cairn::automata
