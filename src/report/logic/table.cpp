#include "report/logic/table.hpp"

#include <fmt/core.h>

#include "logic/notation.hpp"
#include "report/drawing/formula_view.hpp"

namespace cairn::report {

namespace {

using robustness::kSurveyed;
using robustness::SurveyRow;
using Row = std::vector<std::string>;

std::string_view word(robustness::Frequency frequency) {
  constexpr std::array<std::string_view, 7> kWords = {"always",        "sometimes",  "never",  "-",
                                                      "at least once", "not always", "unknown"};
  return kWords[static_cast<size_t>(frequency)];
}

std::vector<std::string> notes(const Definitions& definitions, const SurveyRow& row) {
  const Predicate& predicate = definitions.predicates[row.predicate];
  const match::Fragment& fragment = row.fragment;
  std::vector<std::string> lines;
  if (row.cells[0] == robustness::Frequency::vacuous)
    lines.emplace_back("it has no unfolding: its recursion never ends");
  if (!row.invariants.empty()) lines.push_back("always " + join(row.invariants, ", "));
  for (const uint32_t index : row.unused_rules)
    lines.push_back(fmt::format("no satisfiable unfolding uses rule {}", index + 1));
  if (fragment.consumes_nothing) {
    lines.push_back(
        fmt::format("not MEM: rule {} has a call but no cell, so match must guard against endless unfolding",
                    *fragment.consumes_nothing + 1));
  }
  if (fragment.leaves_unknown) {
    const auto [index, variable] = *fragment.leaves_unknown;
    lines.push_back(fmt::format("not CV: rule {} does not fix '{}', so match must search for its value", index + 1,
                                Notation(definitions, predicate.rules[index], true).name(variable)));
  }
  if (fragment.overlap) {
    lines.push_back(fmt::format("not DET: rules {} and {} may fit the same arguments, so match must backtrack",
                                fragment.overlap->first + 1, fragment.overlap->second + 1));
  }
  if (!fragment.linear && !fragment.consumes_nothing && !fragment.leaves_unknown && !fragment.overlap) {
    lines.emplace_back("match must search, because a predicate that it calls is not MEM, CV and DET");
  }
  for (const std::string& reason : row.unknown_reasons) lines.push_back("unknown: " + reason);
  return lines;
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t column = 0; column + 1 < row.size(); ++column)
      text += fmt::format("{:{}}  ", row[column], widths[column]);
    text += row.back() + "\n";
  }
  return text;
}

/// The titles, and then a row for each predicate.
std::vector<Row> entries(const Definitions& definitions, const std::vector<SurveyRow>& rows) {
  std::vector<Row> table{{"predicate"}};
  table[0].insert(table[0].end(), kSurveyed.begin(), kSurveyed.end());
  table[0].insert(table[0].end(), {"MEM", "CV", "DET"});
  for (const SurveyRow& row : rows) {
    Row& line = table.emplace_back(Row{definitions.predicates[row.predicate].name});
    for (const robustness::Frequency cell : row.cells) line.emplace_back(word(cell));
    const match::Fragment& fragment = row.fragment;
    for (const bool met : {!fragment.consumes_nothing, !fragment.leaves_unknown, !fragment.overlap})
      line.emplace_back(met ? "yes" : "no");
  }
  return table;
}

std::string remarks_on(const Definitions& definitions, const std::vector<SurveyRow>& rows) {
  std::string remarks;
  bool all_linear = true;
  for (const SurveyRow& row : rows) {
    for (const std::string& note : notes(definitions, row))
      remarks += fmt::format("{}: {}\n", definitions.predicates[row.predicate].name, note);
    all_linear &= row.fragment.linear;
  }
  if (!all_linear)
    remarks += "Matching takes linear time with MEM, CV and DET, and may take exponential time without.\n";
  return remarks;
}

std::string table_text(const Definitions& definitions, const std::vector<SurveyRow>& rows) {
  const std::string remarks = remarks_on(definitions, rows);
  return aligned(entries(definitions, rows)) + (remarks.empty() ? "" : "\n" + remarks);
}

Html table_view(const Definitions& definitions, const std::vector<SurveyRow>& rows) {
  Html table;
  for (const Row& row : entries(definitions, rows)) {
    Html cells = markup("<th>{}</th>", row[0]);
    for (const std::string& entry : std::span(row).subspan(1))
      cells += table.empty() ? markup("<th>{}</th>", entry) : markup(R"(<td data-entry="{}">{}</td>)", entry, entry);
    table += markup("<tr>{}</tr>\n", cells);
  }
  std::vector<PredicateId> predicates;
  predicates.reserve(rows.size());
  for (const SurveyRow& row : rows) predicates.push_back(row.predicate);
  return markup("<div class=wide><table class=survey>{}</table></div>{}<h3>Predicates</h3>{}", table,
                plain_text(remarks_on(definitions, rows)), predicates_view(definitions, predicates));
}

std::string row_json(const Definitions& definitions, const SurveyRow& row) {
  JsonObject object;
  object.string("name", definitions.predicates[row.predicate].name);
  for (size_t column = 0; column < kSurveyed.size(); ++column) {
    object.string(kSurveyed[column],
                  row.cells[column] == robustness::Frequency::vacuous ? "vacuous" : word(row.cells[column]));
  }
  std::vector<std::string> unused;
  unused.reserve(row.unused_rules.size());
  for (const uint32_t index : row.unused_rules) unused.push_back(std::to_string(index + 1));
  const match::Fragment& fragment = row.fragment;
  object.boolean("MEM", !fragment.consumes_nothing)
      .boolean("CV", !fragment.leaves_unknown)
      .boolean("DET", !fragment.overlap);
  object.boolean("linear_match", fragment.linear)
      .raw("invariants", json_strings(row.invariants))
      .raw("unused_rules", json_array(unused));
  return object.raw("notes", json_strings(notes(definitions, row))).text();
}

}  // namespace

Report of_survey(const Definitions& definitions, const std::vector<SurveyRow>& rows, Style style) {
  Report report{"report"};
  if (style.html) report.page = table_view(definitions, rows);
  if (!style.json) {
    report.output = table_text(definitions, rows);
    return report;
  }
  std::vector<std::string> items;
  items.reserve(rows.size());
  for (const SurveyRow& row : rows) items.push_back(row_json(definitions, row));
  report.fields.raw("predicates", json_array(items));
  return report;
}

}  // namespace cairn::report
