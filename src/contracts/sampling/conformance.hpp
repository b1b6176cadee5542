// Whether the cells of a snapshot are well formed. The proofs' folding shares no code with this.
#pragma once

#include "contracts/language/shape.hpp"
#include "contracts/sampling/caller/snapshot.hpp"

namespace cairn::contracts {

/// Nothing if it reads a field that holds no number, or does not fit.
std::optional<int64_t> value_of(const LinearTerm& term, const std::vector<Field>& fields, const Cell& cell);

/// The first whose facts hold of the cell; or null.
const Variant* variant_of(const Shape& shape, const Cell& cell);

/// The cell, and those that its links lead to, in the order of a search. A list comes in its own order.
std::vector<uint32_t> spine_of(const Snapshot& snapshot, const Shape& shape, uint32_t cell);

/// Checks structures one after the other, each against its shape and for cells that an earlier one has.
class Conformance {
 public:
  Conformance(const Snapshot& snapshot, const Shapes& shapes, uint32_t word)
      : snapshot_(snapshot), shapes_(shapes), word_(word), is_taken_(snapshot.cells.size()) {}

  bool holds_at(uint32_t root);

 private:
  bool take(uint32_t cell) { return !is_taken_[cell] && (is_taken_[cell] = true); }
  bool spine(uint32_t first, uint32_t shape, const Content& top);
  bool node(uint32_t number, uint32_t shape);
  bool structure(const Field& field, const Content& content, uint32_t owner);
  bool payload(const Field& field, const Content& content, const Variant& variant, uint32_t owner);
  bool bytes(const Field& field, uint32_t cell, int64_t start, const Variant& variant, uint32_t owner);

  const Snapshot& snapshot_;
  const Shapes& shapes_;
  uint32_t word_;
  std::vector<bool> is_taken_;
};

}  // namespace cairn::contracts
