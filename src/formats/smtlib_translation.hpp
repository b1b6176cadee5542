// From SMT-LIB terms to symbolic heaps.
//
// In SMT-LIB a pure formula holds on any heap, while a symbolic heap describes all of its heap. So a pure formula
// that stands where a spatial one is expected gets a call of a generated predicate that every heap satisfies.
#pragma once

#include "formats/smtlib_terms.hpp"

namespace cairn::smtlib {

/// These throw GiveUp, with the reason, for a term outside the logic of symbolic heaps.

/// The rules of a predicate with this body.
std::vector<Formula> translate_rules(Definitions& definitions, const Scope& scope,
                                     const std::vector<TermPtr>& parameters, const TermPtr& body);

/// A formula whose free variables are the constants that the term mentions.
Formula translate_formula(Definitions& definitions, const Scope& scope, const TermPtr& term);

/// The question whether the assertions in force can hold. Negated spatial ones make it an entailment.
/// It is marked as unsupported if need be.
Query translate_assertions(Definitions& definitions, const Scope& scope);

Variable to_variable(const Scope& scope, std::string_view name, std::string_view sort);

}  // namespace cairn::smtlib
