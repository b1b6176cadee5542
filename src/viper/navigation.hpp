// From a name in a program to its declaration. It goes by the text as it is written, so it finds macros, and works
// while the program has errors.
#pragma once

#include <optional>

#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn::viper {

/// The place of the name in the declaration of what is named at a byte of the source. None for built-in names.
std::optional<Diagnostic> find_declaration(Source source, size_t offset, Budget& budget);

}  // namespace cairn::viper
