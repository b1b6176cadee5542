#include "analysis/shapes/layouts.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace cairn::analysis {

namespace {

/// The offset of the struct in which the field has this name, if it has.
std::optional<uint32_t> home_of(const program::Record& record, const program::Record::Field& field,
                                std::string_view name) {
  if (field.name == name) return 0;
  if (field.member != name) return std::nullopt;
  const std::string_view path = std::string_view(field.name).substr(0, field.name.size() - name.size());
  const program::Record::Field* first = &field;
  while (first != record.fields.data() && std::prev(first)->name.starts_with(path)) --first;
  return first->offset;
}

}  // namespace

std::vector<Layout> layouts_of(const Definitions& definitions, const program::Program& program) {
  std::vector<Layout> layouts;
  for (const Record& record : definitions.records) {
    Layout& layout = layouts.emplace_back();
    const auto found = std::ranges::find(program.records, record.name, &program::Record::name);
    if (record.is_tuple() || found == program.records.end()) continue;
    layout.record = found - program.records.begin();
    for (const Variable& field : record.fields) {
      std::string name = field.name;
      std::ranges::replace(name, '.', '_');
      const auto own = std::ranges::find(found->fields, name, &program::Record::Field::name);
      if (own == found->fields.end() || own->pointer != (field.sort == Sort::pointer)) {
        throw InputError(kTypeError, "the program's '" + record.name + "' has no " +
                                         (field.sort == Sort::pointer ? "pointer" : "integer") + " field '" +
                                         field.name + "', which the definitions give it");
      }
      layout.fields.push_back(*own);
    }
  }
  return layouts;
}

const program::Record::Field* field_named(const program::Record& record, int64_t offset, std::string_view name) {
  const program::Record::Field* embedded = nullptr;
  for (const program::Record::Field& field : record.fields) {
    if (home_of(record, field, name) == offset) return &field;
    if (embedded == nullptr && field.offset >= offset && field.member == name) embedded = &field;
  }
  return embedded;
}

bool is_ambiguous(const program::Record& record, std::string_view name) {
  std::map<uint32_t, uint32_t> offsets;
  return std::ranges::any_of(record.fields, [&](const program::Record::Field& field) {
    const std::optional<uint32_t> home = home_of(record, field, name);
    return home && offsets.try_emplace(*home, field.offset).first->second != field.offset;
  });
}

bool is_among(const program::Record::Field& field, const std::vector<std::string>& names) {
  return names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
           return field.name == name || field.member == name;
         });
}

}  // namespace cairn::analysis
