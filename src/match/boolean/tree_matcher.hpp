// Decides whether concrete heaps satisfy a formula with `and`, `or`, `not` or `-*`.
#pragma once

#include "match/search.hpp"
#include "tree/problem.hpp"

namespace cairn::match {

struct TreeResult {
  bool holds = false;
  std::string reason;  ///< otherwise, in a sentence
};

/// The free variables are the stack variables of the same names. Throws InputError if one is missing, or if the heap's
/// types contradict the records. Gives up (GiveUp) if the answer would take too many parts or extensions of the heap.
TreeResult match_tree(const tree::Problem& problem, const Heap& heap, Extent extent, Budget& budget);

/// Whether it may matter to the formula that there are cells which none of its atoms describes.
bool speaks_of_other_cells(const tree::Problem& problem);

}  // namespace cairn::match
