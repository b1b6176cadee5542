// Formulas, predicates and loop invariants as text and drawings. A cell is a box with its fields, and a call is a box
// of another colour with its parameters.
#pragma once

#include <string>

#include "logic/definitions.hpp"
#include "report/page/html.hpp"

namespace cairn::report {

/// Each rule with its drawing.
Html predicates_view(const Definitions& definitions, const std::vector<PredicateId>& predicates);

/// The predicates that the formulas can reach, as text that is folded away at first.
Html definitions_used(const Definitions& definitions, std::initializer_list<const Formula*> formulas);

/// One graph, with a frame for each rule of each predicate.
std::string predicates_dot(const Definitions& definitions, const std::vector<PredicateId>& predicates);

}  // namespace cairn::report
