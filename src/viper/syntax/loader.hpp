// From a file to a program: imports, macros, and the built-in text that the program needs.
#pragma once

#include "support/budget.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

/// Parses the source and what it imports, and returns the syntax errors. After one, members may lack parts.
std::vector<Diagnostic> load_as_written(Program& program, Source source, Budget& budget);
/// The same, and without such errors it expands macros too. An error in that is thrown, as InputError.
std::vector<Diagnostic> load(Program& program, Source source, Budget& budget);

/// Parses text of Cairn's own into the program.
void load_built_in(Program& program, std::string name, std::string text, Budget& budget);

}  // namespace cairn::viper
