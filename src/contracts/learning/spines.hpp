// Learns which pointers of a struct to its own type are links, and which one points back.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/learning/occurrences.hpp"

namespace cairn::contracts {

/// The shape has one variant, whose pointers have no roles yet. Those to its own type that fit no pattern become loose.
void learn_spine(Shape& shape, uint32_t type, const Occurrences& cells, const Library& library,
                 const Evidence& evidence);

}  // namespace cairn::contracts
