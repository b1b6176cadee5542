// Writes definitions and queries in each format. The first predicate comes first.
// A document that a format cannot express is refused with an InputError that says why.
#pragma once

#include <string>

#include "logic/definitions.hpp"

namespace cairn {

std::string write_sl(const Document& document);
std::string write_smtlib(const Document& document);
/// These two formats have no queries.
std::string write_cyclist(const Document& document);
std::string write_harrsh_definitions(const Document& document);
/// The document must have one query, an entailment.
std::string write_harrsh_query(const Document& document);

/// A copy that every format can write: names are plain identifiers outside `reserved`, and every predicate has a rule.
Document prepared_for_writing(const Document& document, const std::vector<std::string>& reserved);
/// The first predicate, then the others.
std::vector<PredicateId> writing_order(const Document& document);

}  // namespace cairn
