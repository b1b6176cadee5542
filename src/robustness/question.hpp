// The questions of `check` and `refine`. They give up (GiveUp) when they do not know.
#pragma once

#include "robustness/property.hpp"
#include "solver/model.hpp"

namespace cairn::robustness {

enum class Quantifier { some, every };

struct Finding {
  bool holds = false;
  /// A smallest unfolding that has the property, for `some`, or that lacks it, for `every`.
  std::optional<solver::Witness> evidence;
  bool vacuous = false;  ///< The question ranges over no unfolding at all.
};

Finding check(const Definitions& definitions, const Formula& subject, Quantifier quantifier, Property property,
              Budget& budget);

/// Definitions whose first predicate has exactly the unfoldings of `subject` with the property.
/// Unfoldings that only their arithmetic makes contradictory stay; they have no model.
Document refine(const Definitions& definitions, PredicateId subject, const Property& property, Budget& budget);

}  // namespace cairn::robustness
