// Properties by name, and from SV-COMP's `.prp` files.
#pragma once

#include <string>

#include "analysis/subject.hpp"
#include "support/source.hpp"

namespace cairn::analysis {

struct Specification {
  Property property = Property::memsafety;
  std::string entry;  ///< the function that a file names; empty otherwise
};

/// Throws InputError.
Specification read_specification(const std::string& name_or_file, Budget& budget);
Specification read_property_file(const Source& source);

std::string_view name_of(Property property);

}  // namespace cairn::analysis
