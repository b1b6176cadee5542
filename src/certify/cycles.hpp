// The global soundness condition of proofs whose lemmas use each other.
//
// A countermodel of a lemma yields a countermodel of some lemma that its proof uses, and so on for ever. That is
// impossible if along every endless chain of uses some measure never grows and shrinks infinitely often. The measures
// are the size of the heap and the heights of the derivations of the calls on the left. The condition is decided as
// size-change termination (Lee, Jones and Ben-Amram, POPL 2001).
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "support/budget.hpp"

namespace cairn::certify {

/// One use of lemma `to` in the proof of lemma `from`.
struct Use {
  uint32_t from = 0;
  uint32_t to = 0;
  /// For pairs of a measure of `from` and a measure of `to` that is no greater: whether it is smaller.
  using Descents = std::map<std::pair<uint32_t, uint32_t>, bool>;
  Descents descents;

  auto operator<=>(const Use&) const = default;
};

bool every_cycle_descends(std::vector<Use> uses, size_t lemma_count, Budget& budget);

}  // namespace cairn::certify
