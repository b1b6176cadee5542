#include "support/graph.hpp"

#include <algorithm>

#include "support/ids.hpp"

namespace cairn {

// Tarjan's algorithm (SIAM J. Comput. 1972), with an explicit stack so that long chains are safe.
Components strongly_connected_components(const Graph& graph) {
  Components result{std::vector<uint32_t>(graph.size(), kNone), std::vector<bool>(graph.size())};
  std::vector<uint32_t> order(graph.size(), kNone);
  std::vector<uint32_t> lowest(graph.size());
  std::vector<uint32_t> open;
  std::vector<std::pair<uint32_t, uint32_t>> path;  // A vertex, and how many of its edges were followed.
  uint32_t visited = 0;
  uint32_t finished = 0;
  const auto enter = [&](uint32_t vertex) {
    order[vertex] = lowest[vertex] = visited++;
    open.push_back(vertex);
    path.emplace_back(vertex, 0);
  };
  for (uint32_t start = 0; start < graph.size(); ++start) {
    if (order[start] == kNone) enter(start);
    while (!path.empty()) {
      const uint32_t vertex = path.back().first;
      if (path.back().second < graph[vertex].size()) {
        const uint32_t next = graph[vertex][path.back().second++];
        if (order[next] == kNone) {
          enter(next);
        } else if (result.number[next] == kNone) {
          lowest[vertex] = std::min(lowest[vertex], order[next]);
        }
        continue;
      }
      path.pop_back();
      if (!path.empty()) lowest[path.back().first] = std::min(lowest[path.back().first], lowest[vertex]);
      if (lowest[vertex] != order[vertex]) continue;
      for (; result.number[vertex] == kNone; open.pop_back()) result.number[open.back()] = finished;
      ++finished;
    }
  }
  for (uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
    result.cyclic[vertex] =
        std::ranges::any_of(graph[vertex], [&](uint32_t next) { return result.number[next] == result.number[vertex]; });
  }
  return result;
}

std::vector<bool> reachable(const Graph& graph, std::vector<uint32_t> starts) {
  std::vector<bool> seen(graph.size());
  while (!starts.empty()) {
    const uint32_t vertex = starts.back();
    starts.pop_back();
    if (seen[vertex]) continue;
    seen[vertex] = true;
    starts.insert(starts.end(), graph[vertex].begin(), graph[vertex].end());
  }
  return seen;
}

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
    for (const uint32_t next : graph[vertex]) result[next].push_back(vertex);
  }
  return result;
}

}  // namespace cairn
