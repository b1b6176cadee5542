// Strongly connected components of a directed graph.
#pragma once

#include <cstdint>
#include <vector>

namespace cairn {

/// The successors of each vertex.
using Graph = std::vector<std::vector<uint32_t>>;

struct Components {
  /// For each vertex. An edge never leads to a component with a higher number.
  std::vector<uint32_t> number;
  /// For each vertex, whether a cycle passes through it.
  std::vector<bool> cyclic;
};

Components strongly_connected_components(const Graph& graph);

/// For each vertex, whether a path of any length, 0 too, leads to it from one of `starts`.
std::vector<bool> reachable(const Graph& graph, std::vector<uint32_t> starts);

Graph reversed(const Graph& graph);

}  // namespace cairn
