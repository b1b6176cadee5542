// Where the fields of the records of inductive definitions lie in the structs or classes of a program.
#pragma once

#include "logic/definitions.hpp"
#include "program/program.hpp"

namespace cairn::analysis {

struct Layout {
  uint32_t record = kNone;  ///< of the program; kNone if it has none of that name
  std::vector<program::Record::Field> fields;
};

/// For each record of the definitions, by name; it may leave fields out. Throws InputError for a field that the
/// program's struct lacks.
std::vector<Layout> layouts_of(const Definitions& definitions, const program::Program& program);

/// The field that `name` means, after a pointer to this offset of the record; or null.
const program::Record::Field* field_named(const program::Record& record, int64_t offset, std::string_view name);

/// Whether a pointer to one place of the record could mean two fields by the name.
bool is_ambiguous(const program::Record& record, std::string_view name);

/// Whether one of the names means the field; no names mean all fields.
bool is_among(const program::Record::Field& field, const std::vector<std::string>& names);

/// The record of a variable that is no struct or array.
inline bool is_scalar(const program::Record& record) {
  return record.fields.size() == 1 && record.fields[0].name.empty();
}

}  // namespace cairn::analysis
