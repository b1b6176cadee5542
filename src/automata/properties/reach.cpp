#include "automata/paths.hpp"
#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

class Reach : public Automaton {
 public:
  Reach(Var from, Var to) : from_(from), to_(to) {}
  State transition(const Step& step) override { return paths_.state_of(step, paths_.graph_of(step)); }
  bool accepts(State state, const Step& /*step*/) override { return paths_.has_path(state, from_, to_); }

 private:
  Var from_;
  Var to_;
  PathStates paths_;
};

}  // namespace

AutomatonPtr reaches(Var from, Var to) { return std::make_unique<Reach>(from, to); }

}  // namespace cairn::automata
