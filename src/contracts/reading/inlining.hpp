// Spells out the predicates of a contract that are not recursive.
#pragma once

#include "contracts/reading/clause.hpp"
#include "formats/sl.hpp"
#include "support/budget.hpp"

namespace cairn::contracts {

/// The cases of the predicate. Gives up (GiveUp) if they are too many or too long, or use memory that proofs cannot
/// hand over.
std::vector<Clause> clauses_of(const ProgramDefinitions& file, PredicateId predicate, Budget& budget);

}  // namespace cairn::contracts
