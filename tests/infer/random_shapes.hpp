// Random definitions of nested structures, and random models of any definitions.
#pragma once

#include <string>

#include "harness/generator.hpp"

namespace cairn::harness {

/// A .sl file whose first predicate has the one parameter `x`. It nests up to three levels. Each is a list, a ring or a
/// tree, maybe a full one or one with linked leaves, with or without pointers to the parent, the owner and the last
/// cell. The fields come in any order.
std::string random_shape(Generator& random);

/// A model of the file's first predicate, of about that many cells.
Heap random_model(const Document& document, uint32_t cells, Generator& random);

}  // namespace cairn::harness
