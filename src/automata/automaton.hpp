// A heap automaton: a finite summary of an unfolding that can be computed rule by rule, from the leaves up.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "automata/aliasing.hpp"

namespace cairn::automata {

/// An automaton numbers its states as it likes. A state speaks of parameters by their positions.
using State = uint32_t;

/// One rule with an unfolding for each of its calls. It is satisfiable, arithmetic aside.
struct Step {
  const Formula& rule;
  std::span<const State> children;  ///< the state of each call's unfolding
  Aliasing& aliases;                ///< of the whole, over the rule's variables
  bool is_goal = false;             ///< whether the rule is the formula that is asked about

  /// The variable of the rule that a callee knows as parameter `parameter` (from 1), or nil for 0.
  Var argument(size_t call, uint32_t parameter) const {
    return parameter == 0 ? kNil : rule.calls[call].arguments[parameter - 1];
  }
};

class Automaton {
 public:
  virtual ~Automaton() = default;
  virtual State transition(const Step& step) = 0;
  /// Whether the unfolding has the property. `state` is the result of `step`.
  virtual bool accepts(State state, const Step& step) = 0;
};

using AutomatonPtr = std::unique_ptr<Automaton>;

}  // namespace cairn::automata
