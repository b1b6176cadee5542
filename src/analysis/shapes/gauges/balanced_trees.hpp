// Recognises a predicate that describes the binary trees of each height whose balance factors are right, as an indexed
// grammar does. Such a predicate need not be proved by an entailment: it holds of each tree that has the fact of the
// `FactorGauge`.
#pragma once

#include "analysis/shapes/layouts.hpp"
#include "analysis/state/precision.hpp"

namespace cairn::analysis {

struct BalancedTrees {
  GaugeChoice gauge;
  uint32_t parent = kNone;  ///< the offset of the pointer to it, if cells have one
};

/// `root` is the parameter at which the tree starts. The last one must be its height, and the others are nil.
std::optional<BalancedTrees> as_balanced_trees(const Definitions& definitions, PredicateId predicate, Var root,
                                               const std::vector<Layout>& layouts);

}  // namespace cairn::analysis
