#include "cli/subject.hpp"

namespace cairn::cli {

Subject subject_of(DefinitionFile& file, const Options& options, const std::string& path) {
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

void warn_of_undefined(const Document& document, Results& results) {
  for (const UndefinedCall& call : document.undefined_calls) results.warn(call.diagnostic);
}

}  // namespace cairn::cli
