#include "cli/native/contract_report.hpp"

namespace cairn::cli {

namespace {

std::string side_json(const tally::FunctionTally& function, tally::Side side) {
  using tally::Outcome;
  static const std::vector<std::pair<Outcome, const char*>> kNames{{Outcome::held, "held"},
                                                                   {Outcome::failed, "failed"},
                                                                   {Outcome::undecided, "not_decided"},
                                                                   {Outcome::inside, "not_met_inside"},
                                                                   {Outcome::skipped, "skipped"},
                                                                   {Outcome::incomplete, "left_memory_out"}};
  JsonObject object;
  std::vector<std::string> findings;
  for (const auto& [outcome, name] : kNames) {
    if (outcome > Outcome::undecided && (outcome == Outcome::incomplete) != (side == tally::Side::exit)) continue;
    object.number(name, static_cast<int64_t>(function.count(side, outcome)));
    for (const tally::Row& row : function.rows) {
      if (row.side != side || row.outcome != outcome || !row.is_finding()) continue;
      JsonObject finding;
      finding.string("outcome", name).number("calls", static_cast<int64_t>(row.calls)).string("reason", row.reason);
      if (!row.file.empty())
        finding.merge(report::place_as_json({.file = row.file, .line = row.line, .column = row.column}));
      findings.push_back(finding.text());
    }
  }
  return object.raw("findings", json_array(findings)).text();
}

}  // namespace

std::string contracts_text(const std::vector<tally::FunctionTally>& functions) {
  std::string text;
  for (const tally::FunctionTally& function : functions) {
    for (const tally::Row& row : function.rows) text += row.is_finding() ? finding_text(row) : "";
  }
  return text + table_text(functions);
}

std::string contracts_json(const std::vector<tally::FunctionTally>& functions) {
  std::vector<std::string> items;
  for (const tally::FunctionTally& function : functions) {
    JsonObject item;
    item.string("function", function.name).boolean("in_program", !function.is_absent());
    item.number("calls", static_cast<int64_t>(function.calls()));
    for (const tally::Side side : {tally::Side::entry, tally::Side::exit})
      item.raw(name_of(side), side_json(function, side));
    items.push_back(item.text());
  }
  return json_array(items);
}

}  // namespace cairn::cli
