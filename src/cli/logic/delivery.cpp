#include "cli/logic/delivery.hpp"

#include <fmt/core.h>

#include <sstream>

#include "formats/definition_file.hpp"
#include "formats/exports.hpp"
#include "infer/segments.hpp"
#include "support/system/writing.hpp"

namespace cairn::cli {

namespace {

std::string commented(const std::string& remarks) {
  std::string text = remarks.empty() ? "" : "\n";
  std::istringstream lines(remarks);
  for (std::string line; std::getline(lines, line);) text += line.empty() ? "//\n" : "// " + line + "\n";
  return text;
}

}  // namespace

std::string format_to_deliver(const DeliveryOptions& options) {
  if (!options.format.empty()) return options.format;
  const std::string extension = extension_of(options.output);
  if (extension == "json") return "attestor";
  return extension == "vpr" || format_named(extension) ? extension : "sl";
}

void declare_delivery(Declarations& declare, DeliveryOptions& options) {
  declare
      .value("--to", "sl|smt2|defs|sid|hrs|vpr|attestor", options.format,
             "The format to write (default: by the name of OUT, or sl)")
      .choice();
  declare.flag("--segments", options.segments, "Add predicates with a hole, and proved rules that fold them");
  declare.file_or_standard_output("-o,--output", options.output, Content::definitions, "Write to this file");
}

report::Report deliver(Document document, const DeliveryOptions& options, Results& results, Budget& budget,
                       const std::string& remarks) {
  const std::string format = format_to_deliver(options);
  const bool has_queries = format == "sl" || format == "smt2" || format == "hrs";
  if (!has_queries && !document.queries.empty())
    results.warn("that format has no queries, so only the definitions are written");
  infer::Segments segments;
  if ((options.segments || format == "attestor") && document.undefined_calls.empty()) {
    segments = infer::derive_segments(document.definitions, budget);
    for (const std::string& name : segments.unproved)
      results.warn(fmt::format("no proof was found for the folding rule '{}', so it is left out", name));
    if (has_queries && format != "hrs")
      document.queries.insert(document.queries.end(), segments.foldings.begin(), segments.foldings.end());
  }
  std::string text = format == "vpr"        ? write_viper_predicates(document)
                     : format == "attestor" ? write_attestor_grammar(document, segments.foldings, budget)
                                            : write(document, *format_named(format));
  if (format == "sl") text += commented(remarks);

  report::Report report{"written"};
  if (options.output.empty() || options.output == "-") {
    report.output = text;
    if (results.options().json) report.fields.string("definitions", text);
  } else {
    write_file(options.output, text);
    report.output = fmt::format("wrote {} to {}\n{}", counted(document.definitions.predicates.size(), "predicate"),
                                options.output, remarks);
    report.fields.string("output", options.output);
  }
  return report;
}

}  // namespace cairn::cli
