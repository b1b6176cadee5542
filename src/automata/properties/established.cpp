// No caller can name an existential that differs from all parameters. So if it is not allocated when its rule is
// complete, it dangles for good.
#include <algorithm>

#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

class Established : public Automaton {
 public:
  State transition(const Step& step) override {
    if (std::ranges::count(step.children, kDangling) > 0) return kDangling;
    std::vector<bool> named(step.aliases.variable_count());
    for (Var variable = 0; variable < step.rule.variables.size(); ++variable) {
      const Var cell = step.aliases.cell_of(variable);
      if (!step.rule.is_existential(variable)) named[cell] = true;
      if (step.rule.is_pointer(variable) && !named[cell] && !step.aliases.allocated(cell)) return kDangling;
    }
    return kEstablished;
  }
  bool accepts(State state, const Step& /*step*/) override { return state == kEstablished; }

 private:
  static constexpr State kEstablished = 0;
  static constexpr State kDangling = 1;
};

}  // namespace

AutomatonPtr established() { return std::make_unique<Established>(); }

}  // namespace cairn::automata
