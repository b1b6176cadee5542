// Spells out the aliasing cases of a formula, for a right side that reads different cases differently.
//
// The free variables are handed to every predicate, and each rule chooses for each of its existentials whether it
// equals nil or one of them. That keeps the meaning. If the definitions are established, only free variables can
// dangle, so each unfolding of the result has one model up to isomorphism, and the profile automaton decides.
#pragma once

#include "logic/definitions.hpp"

namespace cairn::solver::profile {

struct AliasingCases {
  /// The given predicates keep their ids and their meaning.
  AliasingCases(const Definitions& given, const Formula& formula);

  Definitions definitions;
  Formula left;
};

}  // namespace cairn::solver::profile
