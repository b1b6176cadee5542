// Expansion of `define`.
#pragma once

#include "support/budget.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

/// Replaces each use of a macro by its body, which takes the place of the use. The variables and labels that a body
/// declares get new names where theirs are taken; its other names mean what they mean where it is used.
void expand_macros(Program& program, Budget& budget);

}  // namespace cairn::viper
