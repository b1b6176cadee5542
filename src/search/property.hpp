// Properties by name, and from SV-COMP's `.prp` files.
#pragma once

#include <string>

#include "program/semantics.hpp"
#include "support/source.hpp"

namespace cairn::search {

enum class Property : uint8_t {
  memsafety,
  memcleanup,
  unreach_call,
  termination,
  initialised,
  no_overflow,
  no_data_race
};

/// How a run breaks a property.
enum class Violation : uint8_t {
  none,
  valid_deref,
  valid_free,
  valid_memtrack,
  valid_call,
  valid_memcleanup,
  unreach_call,
  termination,
  valid_init,
  no_overflow,
  no_data_race,
  formula
};

inline bool is_leak(Violation violation) {
  return violation == Violation::valid_memtrack || violation == Violation::valid_memcleanup;
}

struct Specification {
  Property property = Property::memsafety;
  // A file also names these.
  std::string entry;
  std::string error_function;

  bool is_from_file() const { return !entry.empty(); }
};

/// Throws InputError.
Specification read_specification(const std::string& name_or_file, Budget& budget);
Specification read_property_file(const Source& source);

/// The semantics with which a program has to be compiled for this question.
program::Semantics semantics_for(const Specification& specification, program::Rules rules);

std::string_view name_of(Property property);
/// As SV-COMP names it, if it does.
std::string_view name_of(Violation violation);

}  // namespace cairn::search
