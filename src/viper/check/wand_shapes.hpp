// Magic wands as resources.
#pragma once

#include "viper/syntax/ast.hpp"

namespace cairn::viper {

/// Splits each wand into a shape and holes: the largest parts that do not depend on the heaps that the wand is about.
/// Each shape becomes a member, with the holes as its parameters. A wand gets none if its meaning would change
/// from place to place: if it has `old`, `perm`, `forperm` or `[a, b]` outside of its holes, or `old[lhs]` on its left.
void add_wand_shapes(Program& program);

}  // namespace cairn::viper
