// Marks and blocks at the level of statements.
#pragma once

#include "cc/source/marks.hpp"

namespace cairn::cc {

/// A mark before each statement, condition and declaration that does something, and at the end of the function.
void mark_statements(Marks& marks, clang::Stmt*& body);

/// In C a selection or a loop is a block, and so is each of its branches. Clang knows that only where there are braces,
/// so a statement with a compound literal gets them. Tells whether there is one.
bool enclose_compound_literals(Marks& marks, clang::Stmt*& statement);

}  // namespace cairn::cc
