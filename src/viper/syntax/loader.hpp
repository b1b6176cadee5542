// From a file to a program: imports, macros, and the built-in text that the program needs.
#pragma once

#include "support/budget.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

/// Parses the source and what it imports, and expands macros. Throws InputError.
void load(Program& program, Source source, Budget& budget);

/// Parses text of Cairn's own into the program.
void load_built_in(Program& program, std::string name, std::string text, Budget& budget);

}  // namespace cairn::viper
