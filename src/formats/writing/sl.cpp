#include <fmt/core.h>

#include "formats/writers.hpp"
#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn {

namespace {

std::string struct_text(const Definitions& definitions, const Record& record) {
  std::string text = fmt::format("struct {} {{\n", record.name);
  for (const Variable& field : record.fields) {
    const bool bare = field.sort == Sort::pointer && !field.target.valid();
    text += fmt::format("  {}{};\n", bare ? "void *" : "", declaration(definitions, field, field.name));
  }
  return text + "};\n\n";
}

/// Breaks a long rule between its atoms.
std::string wrapped_rule(std::string text) {
  constexpr size_t kWidth = 112;
  constexpr std::string_view kBreak = "\n      ";
  for (size_t start = 0; text.size() - start > kWidth;) {
    size_t cut = text.rfind(" * ", start + kWidth);
    if (cut == std::string::npos || cut <= start) cut = text.find(" * ", start + 1);
    if (cut == std::string::npos) break;
    text.insert(cut, kBreak);
    start = cut + kBreak.size();
  }
  return text;
}

std::string predicate_text(const Definitions& definitions, const Predicate& predicate) {
  std::vector<std::string> parameters;
  NamePool names(reserved_words());
  parameters.reserve(predicate.parameters.size());
  for (const Variable& parameter : predicate.parameters) {
    parameters.push_back(declaration(definitions, parameter, names.take(parameter.name)));
  }
  std::vector<std::string> rules;
  rules.reserve(predicate.rules.size());
  for (const Formula& rule : predicate.rules) rules.push_back(wrapped_rule(Notation(definitions, rule, true).text()));
  return fmt::format("pred {}({}) =\n     {};\n\n", predicate.name, join(parameters, ", "), join(rules, "\n  || "));
}

std::string query_text(const Definitions& definitions, const Query& query) {
  const std::string title = query.name.empty() ? "" : fmt::format("\"{}\": ", query.name);
  const std::string left = to_text(definitions, query.left);
  if (query.kind == Query::Kind::satisfiability) return fmt::format("sat {}{};\n", title, left);
  const char* keyword = query.kind == Query::Kind::entailment ? "prove"
                        : query.kind == Query::Kind::frame    ? "frame"
                                                              : "abduce";
  return fmt::format("{} {}{}\n   |- {};\n", keyword, title, left, to_text(definitions, query.right));
}

}  // namespace

std::string write_sl(const Document& document) {
  const Document plain = prepared_for_writing(document, reserved_words());
  const Definitions& definitions = plain.definitions;
  std::string text = "version 1;\n\n";
  for (const Record& record : definitions.records) {
    if (!record.is_tuple()) text += struct_text(definitions, record);
  }
  for (const PredicateId id : writing_order(plain)) text += predicate_text(definitions, definitions.predicates[id]);
  for (const Query& query : plain.queries) text += query_text(definitions, query);
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

}  // namespace cairn
