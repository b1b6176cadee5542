// `check`, `refine` and `convert`.
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/subject.hpp"
#include "formats/writers.hpp"
#include "logic/notation.hpp"
#include "report/evidence.hpp"
#include "report/formula_view.hpp"
#include "report/table.hpp"

namespace cairn::cli {

using report::Report;

namespace {

/// A formula becomes a predicate of its free variables.
PredicateId as_predicate(Definitions& definitions, const Subject& subject, std::string_view name) {
  if (subject.predicate.valid()) return subject.predicate;
  const std::span<const Variable> parameters = subject.formula.free_variables();
  return definitions.predicates.add(
      {definitions.unused_name(name), {parameters.begin(), parameters.end()}, {subject.formula}});
}

Report survey(DefinitionFile& file, Results& results, Budget& budget) {
  Document& document = file.document();
  const Subject subject = subject_of(file, results.options(), results.input());
  std::vector<PredicateId> predicates = writing_order(document);
  if (results.options().predicate || results.options().formula)
    predicates = {as_predicate(document.definitions, subject, "formula")};
  for (const PredicateId id : predicates) document.require_defined(document.definitions.call_of(id));
  warn_of_undefined(document, results);
  return report::of_survey(document.definitions, robustness::survey(document.definitions, predicates, budget),
                           results.style());
}

}  // namespace

void check(Results& results) {
  const Options& options = results.options();
  results.add(results.ask([&](Budget& budget) {
    DefinitionFile file(Source::read(results.input(), budget), budget);
    if (!options.some && !options.every) return survey(file, results, budget);
    const Subject subject = subject_of(file, options, results.input());
    warn_of_undefined(file.document(), results);
    const Definitions& definitions = file.document().definitions;
    const auto quantifier = options.some ? robustness::Quantifier::some : robustness::Quantifier::every;
    robustness::Property property =
        robustness::parse_property(options.some ? *options.some : *options.every, subject.formula);
    Report report = report::of_finding(
        definitions, robustness::check(definitions, subject.formula, quantifier, std::move(property), budget),
        results.style());
    if (results.style().html) {
      report.question =
          fmt::format("{} unfolding of {}: {}", options.some ? "some" : "every", to_text(definitions, subject.formula),
                      options.some ? *options.some : *options.every);
      report.page = report::markup("{}{}", report::definitions_used(definitions, {&subject.formula}), report.page);
    }
    return report;
  }));
}

void refine(Results& results) {
  const Options& options = results.options();
  results.add(results.ask([&](Budget& budget) {
    DefinitionFile file(Source::read(results.input(), budget), budget);
    const Subject subject = subject_of(file, options, results.input());
    warn_of_undefined(file.document(), results);
    Definitions& definitions = file.document().definitions;
    const robustness::Property property = robustness::parse_property(options.property, subject.formula);
    const Document refined =
        robustness::refine(definitions, as_predicate(definitions, subject, "refined"), property, budget);
    if (refined.definitions.predicates[refined.first_predicate].rules.empty())
      results.warn("no unfolding has the property, so the result has none");
    return deliver(refined, results, budget);
  }));
}

void convert(Results& results) {
  results.add(results.ask([&](Budget& budget) {
    DefinitionFile file(Source::read(results.input(), budget), budget);
    return deliver(file.document(), results, budget);
  }));
}

}  // namespace cairn::cli
