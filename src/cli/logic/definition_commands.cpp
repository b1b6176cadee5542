// `check`, `refine` and `convert`.
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/logic/delivery.hpp"
#include "cli/logic/subject.hpp"
#include "formats/writers.hpp"
#include "logic/notation.hpp"
#include "report/drawing/formula_view.hpp"
#include "report/logic/evidence.hpp"
#include "report/logic/table.hpp"

namespace cairn::cli {

using report::Report;

namespace {

struct CheckOptions : CommonOptions, SubjectOptions {
  std::optional<std::string> some;
  std::optional<std::string> every;
};

struct RefineOptions : CommonOptions, SubjectOptions, DeliveryOptions {
  std::string property;
};

struct ConvertOptions : CommonOptions, DeliveryOptions {};

/// A formula becomes a predicate of its free variables.
PredicateId as_predicate(Definitions& definitions, const Subject& subject, std::string_view name) {
  if (subject.predicate.valid()) return subject.predicate;
  const std::span<const Variable> parameters = subject.formula.free_variables();
  return definitions.predicates.add(
      {definitions.unused_name(name), {parameters.begin(), parameters.end()}, {subject.formula}});
}

Report survey(DefinitionFile& file, const CheckOptions& options, Results& results, Budget& budget) {
  Document& document = file.document();
  const Subject subject = subject_of(file, options, results.input());
  std::vector<PredicateId> predicates = writing_order(document);
  if (options.predicate || options.formula) predicates = {as_predicate(document.definitions, subject, "formula")};
  for (const PredicateId id : predicates) document.require_defined(document.definitions.call_of(id));
  warn_of_undefined(document, results);
  return report::of_survey(document.definitions, robustness::survey(document.definitions, predicates, budget),
                           results.style());
}

void check(Results& results, const CheckOptions& options) {
  results.add(results.ask([&](Budget& budget) {
    DefinitionFile file(Source::read(results.input(), budget), budget);
    if (!options.some && !options.every) return survey(file, options, results, budget);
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

void refine(Results& results, const RefineOptions& options) {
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
    return deliver(refined, options, results, budget);
  }));
}

void convert(Results& results, const ConvertOptions& options) {
  results.add(results.ask([&](Budget& budget) {
    DefinitionFile file(Source::read(results.input(), budget), budget);
    return deliver(file.document(), options, results, budget);
  }));
}

}  // namespace

Command check_command(Declarations& declare) {
  auto& options = declare.options<CheckOptions>();
  declare.inputs("DEFS", "Files of definitions; - is standard input");
  const Declared some = declare.value("--some", "PROP", options.some, "Does some unfolding have the property?");
  declare.value("--every", "PROP", options.every, "Does every unfolding have the property?").excludes(some);
  declare_subject(declare, options);
  declare.dot();
  declare.html();
  return [&] { return run_inputs(options, [&](Results& results) { check(results, options); }); };
}

Command refine_command(Declarations& declare) {
  auto& options = declare.options<RefineOptions>();
  declare.single_input("DEFS", "A file of definitions; - is standard input");
  declare.value("--prop", "PROP", options.property, "The property of the unfoldings to keep").required();
  declare_subject(declare, options);
  declare_delivery(declare, options);
  return [&] { return run_inputs(options, [&](Results& results) { refine(results, options); }); };
}

Command convert_command(Declarations& declare) {
  auto& options = declare.options<ConvertOptions>();
  declare.single_input("FILE", "A file of definitions; - is standard input");
  declare_delivery(declare, options);
  return [&] { return run_inputs(options, [&](Results& results) { convert(results, options); }); };
}

}  // namespace cairn::cli
