// All that matching needs to know of a heap. A view of a running program's memory can serve as well as a stored heap.
#pragma once

#include "logic/heap.hpp"

namespace cairn::match {

class HeapView {
 public:
  virtual ~HeapView() = default;
  virtual std::span<const CellType> types() const = 0;
  /// Every cell has a number below this. Dangling pointers may have any other number.
  virtual uint32_t location_count() const = 0;
  /// An index into types(), or kNone where nothing is allocated.
  virtual uint32_t type_of(uint32_t location) const = 0;
  virtual Value field(uint32_t location, uint32_t index) const = 0;
};

class StoredHeapView final : public HeapView {
 public:
  explicit StoredHeapView(const Heap& heap) : heap_(heap) {}
  std::span<const CellType> types() const override { return heap_.types; }
  uint32_t location_count() const override { return heap_.location_count(); }
  uint32_t type_of(uint32_t location) const override { return heap_.type_of(location); }
  Value field(uint32_t location, uint32_t index) const override { return heap_.fields(location)[index]; }

 private:
  const Heap& heap_;
};

}  // namespace cairn::match
