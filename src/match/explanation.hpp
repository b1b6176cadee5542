// The results of matching, in words.
#pragma once

#include <string>
#include <vector>

#include "match/result.hpp"

namespace cairn::match {

/// Why the heap does not satisfy the formula, in a sentence.
std::string mismatch_text(const Definitions& definitions, const Formula& formula, const Heap& heap,
                          const Mismatch& mismatch);
/// The cell and the field to blame.
std::pair<uint32_t, uint32_t> place_of(const Heap& heap, const Mismatch& mismatch);

/// `a1`, or `a1->next`.
std::string name_of(const Heap& heap, const Cover& part);
std::vector<std::string> names_of(const Heap& heap, const std::vector<Cover>& parts);
/// A long list is cut short.
std::string cell_list(const std::vector<std::string>& names);

}  // namespace cairn::match
