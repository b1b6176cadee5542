// The automata for the properties of docs/properties.md. Each is defined in a file of its own under properties/.
// Variables are free ones of the formula that is asked about.
#pragma once

#include "automata/automaton.hpp"

namespace cairn::automata {

AutomatonPtr established();
AutomatonPtr garbage_free();
AutomatonPtr acyclic();
AutomatonPtr reaches(Var from, Var to);
AutomatonPtr determined();

AutomatonPtr nonempty();
AutomatonPtr cells_modulo(uint32_t remainder, uint32_t modulus);

AutomatonPtr allocated(Var variable);
AutomatonPtr equal(Var a, Var b);
AutomatonPtr distinct(Var a, Var b);

/// With no parts, all_of accepts everything and any_of nothing.
AutomatonPtr all_of(std::vector<AutomatonPtr> parts);
AutomatonPtr any_of(std::vector<AutomatonPtr> parts);
AutomatonPtr negation(AutomatonPtr part);

}  // namespace cairn::automata
