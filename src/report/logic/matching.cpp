#include "report/logic/matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/heap_file.hpp"
#include "logic/notation.hpp"
#include "match/explanation.hpp"
#include "report/drawing/formula_view.hpp"
#include "report/drawing/heap_picture.hpp"

namespace cairn::report {

namespace {

using match::cell_list;
using match::Mismatch;
using Kind = Mismatch::Kind;

std::string mismatch_json(const Heap& heap, const Mismatch& mismatch, const std::string& message) {
  JsonObject object;
  object.string("message", message);
  const auto [location, field] = place_of(heap, mismatch);
  if (location != kNone) object.string("cell", heap.name_of(location));
  if (location != kNone && field != kNone) object.string("field", heap.field_name(location, field));
  if (mismatch.kind == Kind::wrong_value && mismatch.expected != Value::absent())
    object.raw("expected", write_json_value(heap, mismatch.expected));
  if (mismatch.kind == Kind::wrong_value || mismatch.kind == Kind::not_allocated)
    object.raw("found", write_json_value(heap, mismatch.found));
  if (!mismatch.left_over.empty()) object.raw("left_over", json_strings(names_of(heap, mismatch.left_over)));
  return object.text();
}

void explain_cover(Report& report, const Definitions& definitions, const Heap& heap,
                   const std::vector<match::Cover>& cover) {
  std::map<RuleRef, std::vector<std::string>> parts;
  for (const match::Cover& part : cover) parts[part.rule].push_back(name_of(heap, part));
  std::vector<std::string> items;
  for (auto& [rule, names] : parts) {
    report.details += fmt::format("{} covers {}\n", to_text(definitions, rule), cell_list(names));
    JsonObject item;
    if (rule.predicate.valid())
      item.string("predicate", definitions.predicates[rule.predicate].name).number("rule", rule.index + 1);
    items.push_back(item.raw("cells", json_strings(std::move(names))).text());
  }
  report.fields.raw("cover", json_array(items));
}

}  // namespace

Report of_match(const Definitions& definitions, const Formula& formula, const Heap& heap, const match::Result& result,
                Style style) {
  Report report = verdict(result.holds);
  HeapNotes notes;
  std::string reason;
  if (result.holds) {
    if (style.explain) explain_cover(report, definitions, heap, result.cover);
  } else {
    reason = mismatch_text(definitions, formula, heap, result.mismatch);
    report.details = reason + "\n";
    if (style.json) report.fields.raw("mismatch", mismatch_json(heap, result.mismatch, reason));
    const auto [location, field] = place_of(heap, result.mismatch);
    if (location != kNone) notes.faults.push_back({location, field});
    for (const match::Cover& part : result.mismatch.left_over) notes.faults.push_back({part.location});
  }
  if (style.dot) report.dot = heap_dot(heap, notes, reason);
  if (style.html) {
    report.question = to_text(definitions, formula);
    report.page =
        markup("{}{}{}", result.holds ? plain_text(report.details) : markup("<p class=finding>{}</p>", reason),
               heap_figure(heap, notes), definitions_used(definitions, {&formula}));
  }
  return report;
}

Report of_match(std::string question, const Heap& heap, const match::TreeResult& result, Style style) {
  Report report = verdict(result.holds);
  if (!result.holds) report.details = result.reason + "\n";
  if (!result.holds && style.json) report.fields.raw("mismatch", JsonObject().string("message", result.reason).text());
  if (style.dot) report.dot = heap_dot(heap, {}, result.reason);
  if (style.html) {
    report.question = std::move(question);
    report.page =
        markup("{}{}", result.holds ? Html() : markup("<p class=finding>{}</p>", result.reason), heap_figure(heap));
  }
  return report;
}

}  // namespace cairn::report
