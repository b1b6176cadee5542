// Checks that a derivation's unfolding is satisfiable, without writing it out.
//
// Each node is looked at once, after its children: the rule's atoms and what the children say of their arguments must
// be consistent. It shares no code with the automata that find derivations.
#pragma once

#include <optional>

#include "logic/derivation.hpp"
#include "support/budget.hpp"

namespace cairn::match {

/// For each free variable, the least one that it must equal (nil is the least of all). Nothing if the derivation is
/// malformed or contradictory. Gives up on arithmetic, single fields and their addresses.
std::optional<Vars> check_derivation(const Definitions& definitions, const Formula& formula,
                                     const Derivation& derivation, Budget& budget);

}  // namespace cairn::match
