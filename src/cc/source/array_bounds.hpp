// Member arrays and rows have bounds of their own. A last member may extend to the end of its block.
#pragma once

#include "cc/source/marks.hpp"

namespace cairn::cc {

/// Checks each index into such an array whose element is used. Where the array becomes a pointer, that gets its bounds,
/// for the functions on strings.
void mark_array_bounds(Marks& marks, clang::Stmt*& statement);

}  // namespace cairn::cc
