// A variable that no parameter of its own rule reaches is garbage for good. One that is reached stays reachable if the
// arguments are, and those are variables of the caller, which checks them in turn.
#include "automata/paths.hpp"
#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

class GarbageFree : public Automaton {
 public:
  State transition(const Step& step) override {
    if (PathStates::inherits_violation(step)) return PathStates::kViolated;
    const Graph graph = paths_.graph_of(step);
    return PathStates::has_garbage(step, graph) ? PathStates::kViolated : paths_.state_of(step, graph);
  }
  bool accepts(State state, const Step& /*step*/) override { return state != PathStates::kViolated; }

 private:
  PathStates paths_;
};

}  // namespace

AutomatonPtr garbage_free() { return std::make_unique<GarbageFree>(); }

}  // namespace cairn::automata
