// How much an exploration keeps apart.
#pragma once

#include "forest/abstraction.hpp"

namespace cairn::analysis {

struct Precision {
  /// Heaps are folded by the user's definitions. Of `trees`, only `top` then counts: variables keep their cells
  /// explicit.
  bool grammar = false;
  forest::Distinctions trees;
  bool data = true;             ///< Folded cells keep their integers.
  int64_t counters = 0;         ///< Counters stay exact up to this number.
  bool sites = false;           ///< Cells from different allocations are of different kinds.
  bool ranges = false;          ///< States whose integers have different bounds are not joined.
  bool dead_variables = false;  ///< A variable that is never read again still holds its block.
  bool whole_heap = false;      ///< A recursive function gets the cells behind back pointers too.
};

}  // namespace cairn::analysis
