// Names the predicates of a module after its types and its functions, as in `slist` for the `SListEntry` of
// `slist_free`.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/sampling/caller/library.hpp"

namespace cairn::contracts {

void name_shapes(Shapes& shapes, const Library& library);

}  // namespace cairn::contracts
