// Paths and cycles in a symbolic heap, without unfolding it. Each part is summarised once, by which of its ports lead
// to which in all of its heaps, and in some. That is its label if it has one, or else two fixed points over its
// unfoldings.
#pragma once

#include <map>

#include "analysis/numeric/truth.hpp"
#include "analysis/shapes/domain.hpp"
#include "support/budget.hpp"
#include "support/graph.hpp"

namespace cairn::analysis {

class Paths {
 public:
  /// Along these fields, or along all if there are none.
  Paths(const program::Program& program, Domain& domain, std::vector<std::string> fields, Budget& budget)
      : program_(program), domain_(domain), fields_(std::move(fields)), budget_(budget) {}

  /// By one edge or more. `to` is an object, or kNone for null.
  Truth leads(const State& state, uint32_t from, uint32_t to);
  /// Among the heap's cells.
  Truth has_cycle(const State& state);

 private:
  enum Certainty : uint8_t { must, may };

  void summarise(const State& state);
  /// Its last vertex is null.
  Graph graph_of(const State& state, Certainty certainty) const;
  void add_cell(const Object& cell, Certainty certainty, std::vector<uint32_t>& edges, uint32_t null) const;
  bool cycle_in(const State& state, const Graph& graph, Certainty certainty) const;

  const program::Program& program_;
  Domain& domain_;
  std::vector<std::string> fields_;
  Budget& budget_;
  std::map<uint32_t, PathSummaries> summaries_;
};

}  // namespace cairn::analysis
