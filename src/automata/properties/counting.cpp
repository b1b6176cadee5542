// The state is the number of points-to atoms, as far as it matters.
#include <numeric>

#include "automata/properties.hpp"

namespace cairn::automata {

namespace {

uint64_t total(const Step& step) {
  return std::accumulate(step.children.begin(), step.children.end(), uint64_t{step.rule.cells.size()});
}

class Nonempty : public Automaton {
 public:
  State transition(const Step& step) override { return total(step) > 0 ? 1 : 0; }
  bool accepts(State state, const Step& /*step*/) override { return state > 0; }
};

class CellsModulo : public Automaton {
 public:
  CellsModulo(uint32_t remainder, uint32_t modulus) : remainder_(remainder), modulus_(modulus) {}
  State transition(const Step& step) override { return static_cast<State>(total(step) % modulus_); }
  bool accepts(State state, const Step& /*step*/) override { return state == remainder_ % modulus_; }

 private:
  uint32_t remainder_;
  uint32_t modulus_;
};

}  // namespace

AutomatonPtr nonempty() { return std::make_unique<Nonempty>(); }

AutomatonPtr cells_modulo(uint32_t remainder, uint32_t modulus) {
  return std::make_unique<CellsModulo>(remainder, modulus);
}

}  // namespace cairn::automata
