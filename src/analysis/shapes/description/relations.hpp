// The relations between a state's integers, as constraints on the variables of a formula.
#pragma once

#include "analysis/numeric/numbers.hpp"
#include "logic/formula.hpp"

namespace cairn::analysis {

/// A variable of a formula, and the integer that it stands for.
struct NamedInteger {
  Var variable;
  Term term;
};

/// Adds the equations and the inequalities between several of them. The earlier variables are preferred in saying so.
void add_relations(Formula& formula, Numbers numbers, std::vector<NamedInteger> integers);

}  // namespace cairn::analysis
