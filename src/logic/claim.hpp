// How much of the record at one address a formula owns.
#pragma once

#include <cstdint>

#include "logic/formula.hpp"

namespace cairn {

/// Fits one word each for the record and the fields. Claims on a whole record are all alike, whatever its type,
/// because each excludes every other claim.
struct Claim {
  uint32_t fields = 0;  ///< a bit for each field
  uint32_t record = 0;

  static Claim whole() { return {UINT32_MAX, 0}; }
  static Claim of(const PointsTo& cell) {
    return cell.whole() ? whole() : Claim{1U << cell.only_field, cell.record.index};
  }

  bool any() const { return fields != 0; }
  /// Whether the two cannot be claims on the same address.
  bool excludes(Claim other) const {
    return any() && other.any() && ((fields & other.fields) != 0 || record != other.record);
  }
  /// Both together. They must not exclude each other.
  Claim operator|(Claim other) const { return {fields | other.fields, any() ? record : other.record}; }
  bool operator==(const Claim&) const = default;
};

}  // namespace cairn
