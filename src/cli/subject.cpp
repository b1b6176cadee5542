#include "cli/subject.hpp"

#include <fmt/core.h>

namespace cairn::cli {

Subject subject_of(DefinitionFile& file, const Options& options, const std::string& path) {
  const Document& document = file.document();
  Subject subject;
  if (options.formula) {
    subject.formula = file.read_formula(*options.formula);
  } else {
    subject.predicate =
        options.predicate ? document.definitions.find_predicate(*options.predicate) : document.first_predicate;
    if (!subject.predicate.valid() && !options.predicate)
      throw InputError(kUsageError, "the file defines no predicate", path);
    if (!subject.predicate.valid()) {
      const std::string hint = suggestion(*options.predicate, document.definitions.predicate_names());
      throw InputError(kUsageError, fmt::format("the file defines no predicate '{}'{}", *options.predicate, hint),
                       path);
    }
    subject.formula = document.definitions.call_of(subject.predicate);
  }
  document.require_defined(subject.formula);
  return subject;
}

void warn_of_undefined(const Document& document, Results& results) {
  for (const UndefinedCall& call : document.undefined_calls) results.warn(call.diagnostic);
}

}  // namespace cairn::cli
