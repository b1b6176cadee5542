// What a question is about: `--pred`, `--formula`, or the file's first predicate.
#pragma once

#include "cli/options/declarations.hpp"
#include "cli/session/session.hpp"
#include "formats/definition_file.hpp"

namespace cairn::cli {

struct SubjectOptions {
  std::optional<std::string> predicate;
  std::optional<std::string> formula;
};

void declare_subject(Declarations& declare, SubjectOptions& options);

struct Subject {
  Formula formula;
  PredicateId predicate;  ///< unless it was given as a formula
};

/// Throws InputError if there is none, or if it can reach an undefined predicate.
Subject subject_of(DefinitionFile& file, const SubjectOptions& options, const std::string& path);

/// The monitor saves an assertion that no predicate can express as a query. Null for any other file.
const Query* saved_assertion(const Document& document);

/// The subject as the question whether it can hold. It need not be a symbolic heap.
Query subject_query(DefinitionFile& file, const SubjectOptions& options, const std::string& path, Budget& budget);

/// For a document whose undefined predicates the question cannot reach.
void warn_of_undefined(const Document& document, Results& results);

}  // namespace cairn::cli
