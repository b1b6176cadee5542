// Entailment between pointer definitions, by a heap automaton.
//
// The state of an unfolding of the left side is its profile: the set of all ways to read it as pieces of derivations
// of the right side (Katelaan, Matheja and Zuleger, TACAS 2019; Pagel and Zuleger, TOCL 2022). A cell outside a part
// can name only the part's parameters, so for connected definitions every piece hangs on a parameter and there are
// finitely many profiles. The engine then either shows that every unfolding has a complete reading, or finds
// one that has none.
//
// Instead of guessing how parameters alias, a reading carries the equalities and disequalities that it needs. So a
// reading holds in every model of the unfolding, and the left side need not be established. If the right side has
// no disequalities, an unfolding without a reading has a countermodel. If it has, different models of one unfolding may
// need different readings; the automaton then finds none, and aliasing_cases.hpp takes over.
#pragma once

#include <optional>

#include "logic/derivation.hpp"
#include "support/budget.hpp"

namespace cairn::solver::profile {

/// Whether both sides have whole records only, and no arithmetic.
bool applies(const Definitions& definitions, const Formula& left, const Formula& right);

/// A satisfiable unfolding of `left` that has no reading as `right`. If there is none, the entailment is valid.
std::optional<Derivation> find_unread_unfolding(const Definitions& definitions, const Formula& left,
                                                const Formula& right, Budget& budget);

}  // namespace cairn::solver::profile
