// Works out which structures a caller holds after a call: one may have been freed, or taken in by another, and a cell
// may have come loose.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/sampling/caller/world.hpp"
#include "contracts/sampling/evidence.hpp"

namespace cairn::contracts {

struct Regrouping {
  bool absorbs = false;  ///< One structure has become a part of another.
  bool adds_root = false;
  bool overlaps = false;  ///< Two structures share a cell, and neither is a cursor.
  bool makes_cursor = false;
  std::vector<Evidence::Member> shared;  ///< the members by which a new cursor points into another structure
};

/// `candidates` may be new roots. `shapes` is empty while they are not known. Takes a snapshot.
Regrouping regroup(World& world, const Library& library, const Shapes& shapes, const std::vector<Root>& candidates,
                   const Observation& seen);

}  // namespace cairn::contracts
