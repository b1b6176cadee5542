// Learns how the integers of a struct are related to what it owns, by fitting a few templates to the samples (as in
// Daikon: Ernst, Cockrell, Griswold and Notkin, TSE 2001).
//
// A relation that holds by chance would make preconditions too strong. So there are only those between a size and a
// block, a counter and a spine, and the bounds of a field that was seen to serve as an index.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/learning/occurrences.hpp"

namespace cairn::contracts {

/// The roles of the fields are known, except that some buffers may turn out to be texts. `type` is the struct.
void learn_relations(Variant& variant, uint32_t type, const Occurrences& cells, const Shapes& shapes,
                     const Library& library, const Evidence& evidence);

}  // namespace cairn::contracts
