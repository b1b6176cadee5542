// The engine tracks aliasing and allocation anyway, so these automata need no state of their own.
#include <functional>

#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

class Tracked : public Automaton {
 public:
  explicit Tracked(std::function<bool(Aliasing&)> test) : test_(std::move(test)) {}
  State transition(const Step& /*step*/) override { return 0; }
  bool accepts(State /*state*/, const Step& step) override { return test_(step.aliases); }

 private:
  std::function<bool(Aliasing&)> test_;
};

}  // namespace

AutomatonPtr allocated(Var variable) {
  return std::make_unique<Tracked>([=](Aliasing& aliases) { return aliases.allocated(variable); });
}

AutomatonPtr equal(Var a, Var b) {
  return std::make_unique<Tracked>([=](Aliasing& aliases) { return aliases.equal(a, b); });
}

AutomatonPtr distinct(Var a, Var b) {
  return std::make_unique<Tracked>([=](Aliasing& aliases) { return aliases.distinct(a, b); });
}

}  // namespace cairn::automata
