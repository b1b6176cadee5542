// Cairn's own .sl files (docs/sl-format.md).
#pragma once

#include <string>

#include "logic/definitions.hpp"
#include "support/source.hpp"

namespace cairn {

/// Imports are found relative to the source's name.
Document read_sl(const Source& source);

/// A variable is free unless `exists` declares it.
Formula read_sl_formula(const Source& source, Document& document);

/// The names of the files that `import <name>;` finds.
std::vector<std::string> library_names();

}  // namespace cairn
