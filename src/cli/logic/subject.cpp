#include "cli/logic/subject.hpp"

namespace cairn::cli {

void declare_subject(Declarations& declare, SubjectOptions& options) {
  const Declared predicate =
      declare.value("--pred", "NAME", options.predicate, "The predicate to ask about (default: the file's first)");
  declare.value("--formula", "F", options.formula, "A formula to ask about, in the syntax of DEFS").excludes(predicate);
}

Subject subject_of(DefinitionFile& file, const SubjectOptions& options, const std::string& path) {
  const Document& document = file.document();
  Subject subject;
  if (options.formula) {
    subject.formula = file.read_formula(*options.formula);
  } else {
    subject.predicate = file.predicate(options.predicate, path);
    subject.formula = document.definitions.call_of(subject.predicate);
  }
  document.require_defined(subject.formula);
  return subject;
}

const Query* saved_assertion(const Document& document) {
  const std::vector<Query>& queries = document.queries;
  return queries.size() == 1 && queries[0].name == "assertion" && queries[0].problem ? queries.data() : nullptr;
}

Query subject_query(DefinitionFile& file, const SubjectOptions& options, const std::string& path, Budget& budget) {
  if (const Query* saved = options.formula || options.predicate ? nullptr : saved_assertion(file.document()))
    return *saved;
  if (!options.formula) return {.left = subject_of(file, options, path).formula};
  Query query = file.read_subject(Source("--formula", *options.formula), budget);
  file.document().require_defined(query.left);
  return query;
}

void warn_of_undefined(const Document& document, Results& results) {
  for (const UndefinedCall& call : document.undefined_calls) results.warn(call.diagnostic);
}

}  // namespace cairn::cli
