// Unfolding from any inside parameter, such as the last cell of a doubly linked list.
//
// The rules may hand that cell down through any number of calls. A derivation is then a *context*, which is all that
// lies above the rule that has the cell, with that rule in its hole. Contexts are defined like segments, so the new
// rules mean the same as the old ones by construction. This is the local Greibach normal form of Jansen, Heinen, Katoen
// and Noll (LATA 2011).
#pragma once

#include "grammar/normal_form.hpp"

namespace cairn::grammar {

/// Rules for the nonterminal in each of which the parameter is the source of a cell. They may call new nonterminals.
std::vector<Formula> rules_exposing(NormalForm& form, PredicateId nonterminal, Var parameter, Budget& budget);

}  // namespace cairn::grammar
