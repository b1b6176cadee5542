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
    std::vector<uint32_t> roots;
    for (Var parameter = 0; parameter <= step.rule.free_count; ++parameter)
      roots.push_back(step.aliases.cell_of(parameter));
    const std::vector<bool> reached = reachable(graph, std::move(roots));
    for (Var variable = step.rule.free_count + 1; variable < step.rule.variables.size(); ++variable) {
      if (step.rule.is_pointer(variable) && !reached[step.aliases.cell_of(variable)]) return PathStates::kViolated;
    }
    return paths_.state_of(step, graph);
  }
  bool accepts(State state, const Step& /*step*/) override { return state != PathStates::kViolated; }

 private:
  PathStates paths_;
};

}  // namespace

AutomatonPtr garbage_free() { return std::make_unique<GarbageFree>(); }

}  // namespace cairn::automata
