// The tree of rules that makes one unfolding of a formula, with equal subtrees shared.
#pragma once

#include <span>
#include <vector>

#include "logic/definitions.hpp"

namespace cairn {

/// The size of an unfolding. Fewer points-to atoms make it smaller, then fewer rules. Sums saturate.
struct UnfoldingSize {
  uint64_t cells = 0;
  uint64_t rules = 0;

  UnfoldingSize operator+(const UnfoldingSize& other) const {
    constexpr uint64_t kMost = UINT64_MAX / 2;
    return {std::min(cells + other.cells, kMost), std::min(rules + other.rules, kMost)};
  }
  auto operator<=>(const UnfoldingSize&) const = default;
};

/// Children come before their parents. The last node is the root: it stands for the formula and has no predicate.
class Derivation {
 public:
  /// `children` has a node for each call of the rule, in order.
  uint32_t add(RuleRef rule, std::span<const uint32_t> children) {
    children_.insert(children_.end(), children.begin(), children.end());
    nodes_.push_back({rule, count(children_)});
    return root();
  }
  void reserve_children(size_t number) { children_.reserve(number); }

  uint32_t node_count() const { return count(nodes_); }
  size_t child_count() const { return children_.size(); }
  uint32_t root() const { return node_count() - 1; }
  RuleRef rule(uint32_t node) const { return nodes_[node].rule; }
  std::span<const uint32_t> children(uint32_t node) const {
    const uint32_t start = node == 0 ? 0 : nodes_[node - 1].children_end;
    return {children_.data() + start, nodes_[node].children_end - start};
  }

  /// Of the tree, with shared nodes counted each time they occur.
  UnfoldingSize size(const Definitions& definitions, const Formula& formula) const;

 private:
  struct Node {
    RuleRef rule;
    uint32_t children_end;
  };
  std::vector<Node> nodes_;
  std::vector<uint32_t> children_;
};

/// A derivation written out.
struct Unfolding {
  /// One application of a rule. They are listed in preorder.
  struct Step {
    RuleRef rule;
    Vars arguments;
    uint32_t depth = 0;
  };
  Formula formula;  ///< It has no calls.
  std::vector<Step> steps;
};

/// Takes time and memory in proportion to the size of the tree.
Unfolding unfold(const Definitions& definitions, const Formula& formula, const Derivation& derivation);

}  // namespace cairn
