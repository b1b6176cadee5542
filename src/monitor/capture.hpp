// Copies the cells that some variables reach into a Heap.
#pragma once

#include <set>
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

enum class Purpose {
  assertion,  ///< Cells are named by their addresses.
  snapshot,   ///< Cells are numbered, so heaps of the same shape and data have the same text.
};

/// A pointer that leads to no cell of its declared type.
struct Stray {
  const Slot* slot;
  uintptr_t address;
  Value value;
};

struct Captured {
  Heap heap;
  std::set<const Slot*> inexact;  ///< the fields and variables that held an integer for which a heap has no room
  std::vector<Stray> strays;      ///< for an assertion only
};

/// The cells at `further` addresses are copied too.
Captured capture(Registry& registry, const std::vector<TypeView>& views, std::span<const BoundVariable> variables,
                 Purpose purpose, std::span<const uintptr_t> further = {});

}  // namespace cairn::monitor
