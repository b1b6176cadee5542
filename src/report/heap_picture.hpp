// Heaps for people: as lines of text, and as Graphviz graphs.
#pragma once

#include <string>
#include <vector>

#include "logic/heap.hpp"

namespace cairn::report {

/// The stack, then a line for each cell. A large heap is cut short.
std::string heap_text(const Heap& heap);

struct Highlight {
  std::vector<uint32_t> locations;
  uint32_t field = kNone;  ///< of the first location
  std::string caption;
};

/// Of a large heap, only the surroundings of the highlight, or of the stack, are drawn.
std::string heap_dot(const Heap& heap, const Highlight& highlight = {});

}  // namespace cairn::report
