#include "logic/heap.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn {

uint32_t Heap::add_location(std::string_view name) {
  constexpr size_t kUsualLocations = 8;
  if (locations_.empty()) {
    locations_.reserve(kUsualLocations);
    values_.reserve(2 * kUsualLocations);
  }
  names_ += name;
  locations_.push_back({.name_end = count(names_)});
  return count(locations_) - 1;
}

void Heap::allocate(uint32_t location, uint32_t type) {
  locations_[location].type = type;
  locations_[location].first_value = count(values_);
  values_.resize(values_.size() + types[type].fields.size(), Value::absent());
  ++cell_count_;
}

std::string_view Heap::name_of(uint32_t location) const {
  const uint32_t start = location == 0 ? 0 : locations_[location - 1].name_end;
  return std::string_view(names_).substr(start, locations_[location].name_end - start);
}

const Value* Heap::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(stack, name, &StackVariable::name);
  return found == stack.end() ? nullptr : &found->value;
}

std::string Heap::describe(Value value) const {
  if (value.kind == Value::Kind::nil) return "nil";
  if (value.kind == Value::Kind::absent) return "nothing";
  if (value.kind == Value::Kind::integer) return std::to_string(value.number);
  const auto location = static_cast<uint32_t>(value.number);
  if (value.offset == 0) return std::string(name_of(location));
  return fmt::format("&{}->{}", name_of(location), field_name(location, value.offset));
}

std::string Heap::field_name(uint32_t location, uint32_t field) const {
  if (allocated(location)) {
    const std::vector<std::string>& names = types[type_of(location)].fields;
    if (field < names.size() && !names[field].empty()) return names[field];
  }
  return std::to_string(field + 1);
}

std::vector<CellType> cell_types(const Definitions& definitions) {
  std::vector<CellType> types;
  types.reserve(definitions.records.size());
  for (const Record& record : definitions.records) {
    CellType& type = types.emplace_back(CellType{record.name});
    type.fields.reserve(record.fields.size());
    for (const Variable& field : record.fields) type.fields.push_back(record.is_tuple() ? "" : field.name);
  }
  return types;
}

}  // namespace cairn
