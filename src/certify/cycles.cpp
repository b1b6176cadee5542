#include "certify/cycles.hpp"

#include <algorithm>
#include <set>

#include "support/graph.hpp"

namespace cairn::certify {

namespace {

Use compose(const Use& first, const Use& second) {
  Use both{first.from, second.to};
  for (const auto& [left, left_strict] : first.descents) {
    for (const auto& [right, right_strict] : second.descents) {
      if (left.second == right.first) both.descents[{left.first, right.second}] |= left_strict || right_strict;
    }
  }
  return both;
}

}  // namespace

bool every_cycle_descends(std::vector<Use> uses, size_t lemma_count, Budget& budget) {
  if (uses.empty()) return true;
  Graph graph(lemma_count);
  for (const Use& use : uses) graph[use.from].push_back(use.to);
  const std::vector<uint32_t> component = strongly_connected_components(graph).number;
  std::erase_if(uses, [&](const Use& use) { return component[use.from] != component[use.to]; });
  const std::set<Use> single(uses.begin(), uses.end());

  std::set<Use> chains = single;
  for (std::vector<Use> open(single.begin(), single.end()); !open.empty();) {
    const Use chain = std::move(open.back());
    open.pop_back();
    const auto shrinks = [](const auto& descent) {
      return descent.first.first == descent.first.second && descent.second;
    };
    if (chain.from == chain.to && compose(chain, chain) == chain && std::ranges::none_of(chain.descents, shrinks))
      return false;
    for (const Use& next : single) {
      if (next.from != chain.to) continue;
      budget.tick(8 + chain.descents.size() * next.descents.size());
      if (const auto [longer, is_new] = chains.insert(compose(chain, next)); is_new) open.push_back(*longer);
    }
  }
  return true;
}

}  // namespace cairn::certify
