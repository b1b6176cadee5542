// Attestor's heaps: graphs with typed nodes, selector edges and hyperedges. They serve as inputs and as rules.
#pragma once

#include <string>
#include <vector>

#include "logic/definitions.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::frontend {

struct HeapGraph {
  /// A stack of symbols. The last one is its bottom, such as `Z`, or stands for any rest: `()` in a rule, `_X` in an
  /// input. Empty if there is no index.
  using Index = std::vector<std::string>;

  struct Selector {
    uint32_t origin;
    std::string label;
    uint32_t target;
  };
  struct Hyperedge {
    std::string label;
    std::vector<uint32_t> tentacles;
    Index index;
  };

  std::string file;
  std::string head;                ///< the nonterminal of a rule; empty for an input
  std::vector<std::string> types;  ///< of the nodes; that of null is NULL
  std::vector<uint32_t> externals;
  std::vector<std::pair<std::string, uint32_t>> variables;
  std::vector<Selector> selectors;
  std::vector<Hyperedge> hyperedges;
  Index index;  ///< of the head
};

/// A grammar's rules, or with `as_input` one heap.
std::vector<HeapGraph> read_json_graphs(const Source& source, bool as_input, Budget& budget);
/// Inductive definitions, or with `as_input` one symbolic heap.
std::vector<HeapGraph> read_symbolic_graphs(const Source& source, bool as_input, Budget& budget);
/// Nothing if there is no such grammar.
std::vector<HeapGraph> predefined_grammar(std::string_view name);

/// Whether all indices repeat one symbol above one bottom, so that each is a natural number.
bool indices_are_numbers(const std::vector<HeapGraph>& graphs);

/// A type's record has the selectors that any of the graphs uses on it. A nonterminal with an index has the length of
/// that as its last parameter. Returns the inputs.
std::vector<Formula> define_graphs(const std::vector<HeapGraph>& graphs, Definitions& definitions, Budget& budget);

}  // namespace cairn::frontend
