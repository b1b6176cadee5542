// From SMT-LIB terms to symbolic heaps.
//
// In SMT-LIB a pure formula holds on any heap, while a symbolic heap describes all of its heap. So a pure formula
// that stands where a spatial one is expected gets a call of a generated predicate that every heap satisfies.
#pragma once

#include "formats/linker.hpp"
#include "formats/smtlib/terms.hpp"

namespace cairn::smtlib {

/// A formula is multiplied out into at most this many symbolic heaps.
inline constexpr size_t kMaxCases = 4096;

/// Where a translation adds the predicates that it makes up, and what it works under.
struct Workspace {
  Definitions& definitions;
  PredicateNames& names;
  const Scope& scope;
  Budget& budget;
};

/// These throw GiveUp, with the reason, for a term outside the logic of symbolic heaps.

/// The rules of a predicate with this body.
std::vector<Formula> translate_rules(const Workspace& work, const std::vector<TermPtr>& parameters,
                                     const TermPtr& body);

/// A formula whose free variables are the constants that the term mentions.
Formula translate_formula(const Workspace& work, const TermPtr& term);

/// The question whether the assertions can hold. Negated spatial ones make it an entailment. It is marked as
/// unsupported if need be, and also if a side has more cases than `most_cases`.
Query translate_assertions(const Workspace& work, const std::vector<TermPtr>& assertions, size_t most_cases);

Variable to_variable(const Scope& scope, std::string_view name, std::string_view sort);

}  // namespace cairn::smtlib
