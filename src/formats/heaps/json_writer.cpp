#include <set>

#include "formats/heap_file.hpp"
#include "formats/json_text.hpp"

namespace cairn {

namespace {

/// Cyclist's heaps may give one name to records of several lengths, and JSON may not.
std::vector<std::string> distinct_type_names(const Heap& heap) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const CellType& type : heap.types) {
    const bool is_taken = !type.name.empty() && !seen.insert(type.name).second;
    names.push_back(is_taken ? type.name + "#" + std::to_string(names.size() + 1) : type.name);
  }
  return names;
}

}  // namespace

std::string write_json_value(const Heap& heap, Value value) {
  if (value.kind == Value::Kind::integer) return std::to_string(value.number);
  if (!value.is_location()) return "null";
  const auto location = static_cast<uint32_t>(value.number);
  if (value.offset == 0) return json_string(heap.name_of(location));
  const std::string field = heap.field_name(location, value.offset);
  const bool by_position = field == std::to_string(value.offset + 1);
  return JsonObject()
      .string("cell", heap.name_of(location))
      .raw("field", by_position ? field : json_string(field))
      .text();
}

std::string write_json_heap(const Heap& heap) {
  JsonObject stack;
  for (const StackVariable& variable : heap.stack) stack.raw(variable.name, write_json_value(heap, variable.value));
  const std::vector<std::string> type_names = distinct_type_names(heap);
  std::vector<bool> used(heap.types.size());
  std::vector<std::string> cells;
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (!heap.allocated(location)) continue;
    const CellType& type = heap.types[heap.type_of(location)];
    used[heap.type_of(location)] = true;
    std::vector<std::string> values;
    JsonObject fields;
    for (const Value value : heap.fields(location)) {
      values.push_back(write_json_value(heap, value));
      if (value.kind != Value::Kind::absent) fields.raw(heap.field_name(location, count(values) - 1), values.back());
    }
    JsonObject cell;
    cell.string("at", heap.name_of(location));
    if (!type.name.empty()) cell.string("type", type_names[heap.type_of(location)]);
    cells.push_back(cell.raw("fields", type.name.empty() ? json_array(values) : fields.text()).text());
  }
  JsonObject types;
  for (size_t index = 0; index < heap.types.size(); ++index) {
    const CellType& type = heap.types[index];
    if (!used[index] || type.name.empty()) continue;
    std::vector<std::string> names;
    names.reserve(type.fields.size());
    for (const std::string& field : type.fields)
      names.push_back(json_string(field.empty() ? std::to_string(names.size() + 1) : field));
    types.raw(type_names[index], json_array(names));
  }
  return JsonObject()
      .number("version", kHeapVersion)
      .raw("types", types.text())
      .raw("stack", stack.text())
      .raw("cells", json_array(cells))
      .text();
}

}  // namespace cairn
