// Copies the cells that some variables reach into a Heap.
#pragma once

#include <span>

#include "logic/heap.hpp"
#include "monitor/registry.hpp"

namespace cairn::monitor {

/// How the cells of one of the program's types appear in a heap.
struct TypeView {
  CellType type;
  std::vector<const Slot*> fields;
  RecordId record;  ///< that describes them, if one does
};

/// Each type under its own name, with all its fields.
std::vector<TypeView> plain_views(const Catalogue& catalogue);

struct BoundVariable {
  const Slot* slot;
  uint64_t value;
};

enum class CellNames {
  by_address,
  by_order,  ///< Heaps of the same shape and data then have the same text.
};

Heap capture(Registry& registry, const std::vector<TypeView>& views, std::span<const BoundVariable> variables,
             CellNames names);

}  // namespace cairn::monitor
