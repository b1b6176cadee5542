// Concrete heaps: cells with values in their fields, and stack variables.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "logic/definitions.hpp"

namespace cairn {

struct Value {
  /// A field is `absent` when the heap holds only other fields of its record.
  enum class Kind : uint8_t { nil, location, integer, absent };

  int64_t number = 0;   ///< the integer, or the location's number
  uint32_t offset = 0;  ///< of a location: how many fields into its record it points
  Kind kind = Kind::nil;

  static Value location(uint32_t number, uint32_t offset = 0) { return {number, offset, Kind::location}; }
  static Value integer(int64_t number) { return {number, 0, Kind::integer}; }
  static Value absent() { return {0, 0, Kind::absent}; }

  bool is_location() const { return kind == Kind::location; }
  /// Whether a record can start here.
  bool is_record_start() const { return is_location() && offset == 0; }
  auto operator<=>(const Value&) const = default;
};

/// The layout of cells. Formats that do not name types or fields leave those names empty.
struct CellType {
  std::string name;
  std::vector<std::string> fields;
  bool operator==(const CellType&) const = default;
};

struct StackVariable {
  std::string name;
  Value value;
};

/// Locations are numbered from 0. One that is not allocated is the target of dangling pointers.
class Heap {
 public:
  std::vector<CellType> types;
  std::vector<StackVariable> stack;

  uint32_t add_location(std::string_view name);
  /// Makes room for cells with that many fields in all.
  void reserve_fields(size_t number) { values_.reserve(number); }
  /// Gives the location a cell whose fields are all absent.
  void allocate(uint32_t location, uint32_t type);

  uint32_t location_count() const { return count(locations_); }
  uint32_t cell_count() const { return cell_count_; }
  /// The cell's index in `types`, or kNone if the location is not allocated.
  uint32_t type_of(uint32_t location) const { return locations_[location].type; }
  bool allocated(uint32_t location) const { return type_of(location) != kNone; }
  std::string_view name_of(uint32_t location) const;

  std::span<Value> fields(uint32_t location) {
    return {values_.data() + locations_[location].first_value, types[type_of(location)].fields.size()};
  }
  std::span<const Value> fields(uint32_t location) const {
    return {values_.data() + locations_[location].first_value, types[type_of(location)].fields.size()};
  }

  const Value* find_variable(std::string_view name) const;

  /// `nil`, `7`, `a1` or `&a1->link`.
  std::string describe(Value value) const;
  /// The field's name, or its position (from 1) if it has none.
  std::string field_name(uint32_t location, uint32_t field) const;

 private:
  struct Location {
    uint32_t type = kNone;
    uint32_t first_value = 0;
    uint32_t name_end = 0;
  };
  std::vector<Location> locations_;
  std::vector<Value> values_;
  std::string names_;
  uint32_t cell_count_ = 0;
};

/// One type for each record, in order, so that a record's id is its type's index.
std::vector<CellType> cell_types(const Definitions& definitions);

}  // namespace cairn
