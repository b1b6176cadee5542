// Spells out the predicates of a contract that are not recursive.
#pragma once

#include "contracts/reading/clause.hpp"
#include "formats/sl.hpp"

namespace cairn::contracts {

/// The cases of the predicate. Gives up (GiveUp) if they are too many, or use memory that proofs cannot hand over.
std::vector<Clause> clauses_of(const ProgramDefinitions& file, PredicateId predicate);

}  // namespace cairn::contracts
