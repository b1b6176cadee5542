#include "grammar/labels.hpp"

#include <algorithm>

namespace cairn::grammar {

Labels::Labels(const std::vector<automata::PathStates::Filter>& views) : views_(1) {
  for (const automata::PathStates::Filter& view : views) views_.emplace_back(view);
}

automata::State Labels::transition(const automata::Step& step) {
  Words words(kFirstView);
  for (const automata::State child : step.children) {
    for (const Word flag : {kCycle, kGarbage}) words[flag] |= states_[child][flag];
  }
  for (size_t view = 0; view < views_.size(); ++view) {
    Vars children;
    for (const automata::State child : step.children) children.push_back(states_[child][kFirstView + view]);
    const automata::Step projected{step.rule, children, step.aliases};
    const Graph graph = views_[view].graph_of(projected);
    words.push_back(views_[view].state_of(projected, graph));
    if (view > 0) continue;
    if (std::ranges::any_of(strongly_connected_components(graph).cyclic, std::identity())) words[kCycle] = 1;
    if (automata::PathStates::has_garbage(step, graph)) words[kGarbage] = 1;
  }
  return states_.intern(words);
}

automata::State Labels::of(const Formula& formula, std::span<const automata::State> children) {
  automata::Aliasing aliases;
  aliases.assume(formula);
  return transition({formula, children, aliases});
}

}  // namespace cairn::grammar
