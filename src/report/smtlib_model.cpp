#include "report/smtlib_model.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::report {

namespace {

std::string cell_text(const smtlib::Scope& scope, const Heap& heap, uint32_t location) {
  const RecordId record{heap.type_of(location)};
  const auto sorts = std::ranges::find_if(scope.heap, [&](const auto& entry) {
    const auto records = scope.records.find(entry.second);
    return records != scope.records.end() && std::ranges::count(records->second, record) > 0;
  });
  const std::span<const Value> fields = heap.fields(location);
  const auto constructor =
      std::ranges::find_if(scope.functions, [&](const auto& entry) { return entry.second->record == record; });
  std::string content;
  if (constructor == scope.functions.end()) {
    content = smtlib_value(heap, fields[0], sorts->second);
  } else {
    content = smt_symbol(constructor->first);
    for (size_t i = 0; i < fields.size(); ++i)
      content += " " + smtlib_value(heap, fields[i], constructor->second->parameter_sorts[i]);
    if (!fields.empty()) content = "(" + content + ")";
  }
  return fmt::format("(pto {} {})", smtlib_value(heap, Value::location(location), sorts->first), content);
}

}  // namespace

std::string smtlib_value(const Heap& heap, Value value, std::string_view sort) {
  if (value.kind == Value::Kind::integer) return smt_number(value.number);
  return fmt::format("(as {}{} {})", value.is_location() ? "@" : "", heap.describe(value), smt_symbol(sort));
}

std::string smtlib_model(const smtlib::Scope& scope, const Heap& heap) {
  std::string text = "(\n";
  for (const smtlib::TermPtr& constant : scope.constants) {
    const Value* value = heap.find_variable(constant->name);
    if (value == nullptr) continue;
    text += fmt::format("  (define-fun {} () {} {})\n", smt_symbol(constant->name), smt_symbol(constant->sort),
                        smtlib_value(heap, *value, constant->sort));
  }
  std::string cells;
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (heap.allocated(location)) cells += "\n    " + cell_text(scope, heap, location);
  }
  if (heap.cell_count() > 1) cells = " (sep" + cells + ")";
  if (heap.cell_count() == 0 && !scope.heap.empty()) {
    cells =
        fmt::format(" (_ emp {} {})", smt_symbol(scope.heap.begin()->first), smt_symbol(scope.heap.begin()->second));
  }
  return text + (cells.empty() ? "" : "  (heap" + cells + ")\n") + ")\n";
}

}  // namespace cairn::report
