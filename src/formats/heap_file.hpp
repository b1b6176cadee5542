// Files of concrete heaps (docs/heap-format.md).
#pragma once

#include <string>
#include <vector>

#include "logic/heap.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace cairn {

inline constexpr int64_t kHeapVersion = 1;

/// Tells Cairn's JSON, Cyclist's .mdl and Harrsh's .amd apart by their first character. There is at least one heap.
std::vector<Heap> read_heaps(const Source& source, Budget& budget);
/// The same, without limits.
std::vector<Heap> read_heaps(const Source& source);

std::vector<Heap> read_json_heaps(const Source& source, Budget& budget);
/// One line, without its end.
std::string write_json_heap(const Heap& heap);
std::string write_json_value(const Heap& heap, Value value);

}  // namespace cairn
