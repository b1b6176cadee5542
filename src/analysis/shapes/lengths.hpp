// The least and the greatest number of counted cells in the trees of a state of a forest automaton. A part's length is
// a symbol outside the automaton (Magill, Tsai, Lee and Tsay, POPL 2010), and these bounds tie the two together.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "analysis/shapes/cell_codes.hpp"

namespace cairn::analysis {

class Lengths {
 public:
  /// No heap has more cells than fit the memory, at a word each.
  Lengths(const forest::Automata& automata, const CellCodes& codes, unsigned pointer_bits)
      : automata_(automata), codes_(codes), most_(int64_t{1} << (pointer_bits - (pointer_bits > 32 ? 4 : 2))) {}

  Range of(forest::StateId state);
  int64_t most() const { return most_; }

 private:
  const forest::Automata& automata_;
  const CellCodes& codes_;
  int64_t most_;
  absl::flat_hash_map<forest::StateId, Range> known_;
};

}  // namespace cairn::analysis
