// What several methods of the solver want to know about a formula, or to do with one.
#pragma once

#include "logic/definitions.hpp"
#include "support/partition.hpp"

namespace cairn::solver {

Vars integer_variables(const Formula& formula);

/// The variables, as the formula's own equalities join them.
Partition equality_classes(const Formula& formula);

/// Whether an integer occurs in the formula or in a rule that it can reach.
bool has_integers(const Definitions& definitions, const Formula& formula);

/// Whether the formula, or a rule that it can reach, has a disequality between pointers other than with nil, or one
/// with nil that a cell does not imply. The address of a field counts as one: its record is not nil.
bool has_disequalities(const Definitions& definitions, const Formula& formula);

/// Solves for the existential integers that only arithmetic mentions, which unfolding leaves behind.
void eliminate_integers(Formula& formula);

/// Adds a nameless predicate with the formula as its one rule, so that Engine::saturate() lists its transitions too.
PredicateId add_as_predicate(Definitions& definitions, const Formula& formula);

}  // namespace cairn::solver
