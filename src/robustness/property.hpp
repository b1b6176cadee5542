// Properties of unfoldings as users write them (docs/properties.md).
#pragma once

#include <string>

#include "automata/engine.hpp"

namespace cairn::robustness {

struct Property {
  automata::AutomatonPtr automaton;  ///< judges the satisfiable unfoldings; null if they all have the property
  bool of_contradictory = false;     ///< whether a contradictory unfolding has the property
  /// A question ranges over satisfiable unfoldings only, unless its property names `sat` or `unsat`.
  bool names_satisfiability = false;

  /// The unfoldings in range that have the property.
  automata::Language language() const { return {automaton.get(), names_satisfiability && of_contradictory}; }
};

/// Variables are the free ones of `subject`. Throws InputError.
Property parse_property(const std::string& text, const Formula& subject);

Property negated(Property property);

}  // namespace cairn::robustness
