// A cycle either lies within one callee's unfolding, which has reported it, or shows in the paths between arguments.
#include <algorithm>

#include "automata/paths.hpp"
#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

class Acyclic : public Automaton {
 public:
  State transition(const Step& step) override {
    if (PathStates::inherits_violation(step)) return PathStates::kViolated;
    const Graph graph = paths_.graph_of(step);
    const std::vector<bool> cyclic = strongly_connected_components(graph).cyclic;
    return std::ranges::any_of(cyclic, std::identity()) ? PathStates::kViolated : paths_.state_of(step, graph);
  }
  bool accepts(State state, const Step& /*step*/) override { return state != PathStates::kViolated; }

 private:
  PathStates paths_;
};

}  // namespace

AutomatonPtr acyclic() { return std::make_unique<Acyclic>(); }

}  // namespace cairn::automata
