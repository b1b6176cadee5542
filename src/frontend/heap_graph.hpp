// Attestor's heaps: graphs with typed nodes, selector edges and hyperedges. They serve as inputs and as rules.
#pragma once

#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::frontend {

struct HeapGraph {
  struct Selector {
    uint32_t origin;
    std::string label;
    uint32_t target;
  };
  struct Hyperedge {
    std::string label;
    std::vector<uint32_t> tentacles;
  };

  std::string file;
  std::string head;                ///< the nonterminal of a rule; empty for an input
  std::vector<std::string> types;  ///< of the nodes; that of null is NULL
  std::vector<uint32_t> externals;
  std::vector<std::pair<std::string, uint32_t>> variables;
  std::vector<Selector> selectors;
  std::vector<Hyperedge> hyperedges;
};

/// A grammar's rules, or with `as_input` one heap.
std::vector<HeapGraph> read_json_graphs(const Source& source, bool as_input, Budget& budget);
/// Inductive definitions, or with `as_input` one symbolic heap.
std::vector<HeapGraph> read_symbolic_graphs(const Source& source, bool as_input, Budget& budget);
/// Nothing if there is no such grammar.
std::vector<HeapGraph> predefined_grammar(std::string_view name);

/// A type's record has the selectors that any of the graphs uses on it. Returns the inputs.
std::vector<Formula> define_graphs(const std::vector<HeapGraph>& graphs, Definitions& definitions, Budget& budget);

}  // namespace cairn::frontend
