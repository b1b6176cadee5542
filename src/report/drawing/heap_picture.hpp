// Heaps for people: as lines of text, and as Graphviz graphs.
//
// Of a large heap, a graph shows the surroundings of the faults, the changes and the variables. Each connected part
// of the rest becomes one box with its number of cells.
#pragma once

#include <string>

#include "logic/heap.hpp"
#include "logic/heap_notes.hpp"
#include "report/page/html.hpp"

namespace cairn::report {

/// The stack, then a line for each cell. A large heap is cut short.
std::string heap_text(const Heap& heap);

/// For `--dot`.
std::string heap_dot(const Heap& heap, const HeapNotes& notes = {}, std::string_view caption = "");

/// For a page, which has room for fewer cells.
Html heap_figure(const Heap& heap, const HeapNotes& notes = {});

}  // namespace cairn::report
