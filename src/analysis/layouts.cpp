#include "analysis/layouts.hpp"

#include <algorithm>

namespace cairn::analysis {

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
    if (offset == 0 && field.name == name) return &field;
    if (embedded == nullptr && field.offset >= offset && field.member == name) embedded = &field;
  }
  return embedded;
}

bool is_among(const program::Record::Field& field, const std::vector<std::string>& names) {
  return names.empty() || std::ranges::any_of(names, [&](const std::string& name) {
           return field.name == name || field.member == name;
         });
}

}  // namespace cairn::analysis
