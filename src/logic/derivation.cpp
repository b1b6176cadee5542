#include "logic/derivation.hpp"

namespace cairn {

UnfoldingSize Derivation::size(const Definitions& definitions, const Formula& formula) const {
  std::vector<UnfoldingSize> sizes(nodes_.size());
  for (uint32_t node = 0; node < node_count(); ++node) {
    UnfoldingSize sum = node == root() ? UnfoldingSize{formula.cells.size(), 0}
                                       : UnfoldingSize{definitions.rule(rule(node)).cells.size(), 1};
    for (const uint32_t child : children(node)) sum = sum + sizes[child];
    sizes[node] = sum;
  }
  return sizes.back();
}

Unfolding unfold(const Definitions& definitions, const Formula& formula, const Derivation& derivation) {
  struct Pending {
    uint32_t node;
    Vars arguments;
    uint32_t depth;
  };
  Unfolding result{formula};
  std::vector<Pending> pending;
  const auto postpone_calls = [&](uint32_t node, uint32_t depth) {
    std::vector<Call>& calls = result.formula.calls;
    for (; !calls.empty(); calls.pop_back()) {
      pending.push_back({derivation.children(node)[calls.size() - 1], std::move(calls.back().arguments), depth});
    }
  };
  postpone_calls(derivation.root(), 0);
  while (!pending.empty()) {
    Pending next = std::move(pending.back());
    pending.pop_back();
    result.formula.instantiate(definitions.rule(derivation.rule(next.node)), next.arguments);
    result.steps.push_back({derivation.rule(next.node), std::move(next.arguments), next.depth});
    postpone_calls(next.node, next.depth + 1);
  }
  return result;
}

}  // namespace cairn
