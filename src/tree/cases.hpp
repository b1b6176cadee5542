// Multiplies a formula out.
#pragma once

#include "tree/problem.hpp"

namespace cairn::tree {

/// There are values for the existentials such that the conditions hold, and the heap splits into the other parts.
struct Case {
  TermList existentials;
  TermList conditions;  ///< pure atoms, or their negations
  TermList cells;
  TermList calls;
  TermList others;     ///< wands, negations, and conjunctions of spatial formulas
  bool loose = false;  ///< whether the heap may have further cells

  TermList spatial_parts() const;
  Term formula(Terms& terms) const;
};

/// No atom of the cases has a choice in it, or an argument that is a compound formula. Gives up (GiveUp) on too many.
std::vector<Case> cases_of(Problem& problem, Term formula, Budget& budget);

}  // namespace cairn::tree
