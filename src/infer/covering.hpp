// Subsumption of clauses: one covers another if it has an instance that is the other, but for calls that are empty.
#pragma once

#include <optional>

#include "infer/grammar.hpp"

namespace cairn::infer {

/// In the head of a covered clause: an inward parameter that no caller looks at.
inline constexpr Var kUnobserved = kNone - 1;

struct Covering {
  Vars values;   ///< for each variable of the general clause: one of the special clause, or kNone
  Vars partner;  ///< for each of its calls: a call of the special clause, or kNone if it is empty
};

enum class EmptyCalls {
  as_defined,  ///< by an empty case of the grammar
  any,         ///< to find out which empty cases are missing
};

std::optional<Covering> find_covering(const Grammar& grammar, const Clause& general, const Clause& special,
                                      EmptyCalls empty_calls, Budget& budget);

/// Lets `general` derive the cells of `special`, if it covers it.
bool take_over(const Grammar& grammar, Clause& general, const Clause& special, Budget& budget);

/// Whether the head `special` is an instance of `general`.
bool is_instance(const Vars& general, const Vars& special);

/// Makes `known` the more general of the two heads, and tells whether either is.
bool admit_empty_case(std::optional<Vars>& known, const Vars& head);

/// Removes the clauses of the nonterminal that others cover.
void remove_covered(Grammar& grammar, PredicateId id, Budget& budget);

}  // namespace cairn::infer
