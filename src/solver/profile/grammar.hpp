// The right side of an entailment as productions that each describe exactly one cell.
//
// A call that holds on the empty heap gives way to what that says about its arguments, a rule's further cells become
// calls of one-cell symbols, and a rule without a cell takes in the productions of its first call. Each step keeps the
// meaning. Only where rules recurse without a cell are productions left out, which can cost a proof but not give one.
#pragma once

#include <vector>

#include "logic/definitions.hpp"
#include "support/budget.hpp"

namespace cairn::solver::profile {

/// Symbols are the predicates, then one for each record, and last the right side itself.
struct Item {
  uint32_t symbol = 0;
  Vars arguments;
  bool operator==(const Item&) const = default;
};

/// Its variables are numbered below `variable_count`, with 0 for nil. Equal ones have been merged.
struct Production {
  Item head;
  PointsTo cell;
  std::vector<Item> calls;
  std::vector<VarPair> distinct;
  uint32_t variable_count = 0;
  bool operator==(const Production&) const = default;
};

struct Grammar {
  /// The formula and its predicates have whole records only, and no arithmetic.
  Grammar(const Definitions& definitions, const Formula& right, Budget& budget);

  struct Symbol {
    /// For each parameter: whether a cell is at it, and whether a cell is at it or holds it.
    struct Demands {
      std::vector<bool> allocated;
      std::vector<bool> mentioned;
    };
    Demands of_first_cell;  ///< by the cell of every production
    Demands of_any_cell;    ///< by some cell of every derivation
    /// For each place that calls the symbol: which arguments the caller's own cell mentions.
    std::vector<std::vector<bool>> callers;
  };

  std::vector<Production> productions;
  std::vector<Symbol> symbols;
  uint32_t start = 0;
  /// The ways in which the right side holds on the empty heap: productions without a cell.
  std::vector<Production> empty_starts;
  uint32_t most_calls = 0;
};

}  // namespace cairn::solver::profile
