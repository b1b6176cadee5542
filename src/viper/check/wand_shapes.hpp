// Magic wands as resources.
#pragma once

#include "viper/syntax/ast.hpp"

namespace cairn::viper {

/// Splits each wand into a shape and holes: the largest parts that do not depend on the heaps that the wand is about.
/// Each shape becomes a member, with the holes as its parameters.
///
/// An `old` around variables of the wand stands for a function of them. Its hole is a list: the `old`, and then those
/// variables and each `old[lhs]` of the wand in it.
void add_wand_shapes(Program& program);

/// What selects an instance of a field, a predicate or a wand.
inline const Nodes& arguments_of(const Node& location) {
  return location.kind == Kind::wand ? location.holes->children : location.children;
}

}  // namespace cairn::viper
