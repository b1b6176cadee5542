// Learns the shape of each struct of a module from the structures that the module has built, and from what its
// destructors have freed. The result is a guess: no proof rests on it, since each contract states what it assumes.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/sampling/evidence.hpp"

namespace cairn::contracts {

/// One for each type. Those of types that are no structs have no variants.
Shapes learn_shapes(const Library& library, const Evidence& evidence);

}  // namespace cairn::contracts
