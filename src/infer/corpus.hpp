// All samples as one graph, without their data.
#pragma once

#include <ranges>

#include "infer/inference.hpp"

namespace cairn::infer {

/// What a pointer holds.
struct Address {
  static constexpr uint32_t kNull = kNone;
  static constexpr uint32_t kWild = kNone - 1;     ///< no cell is there, and no variable points there
  static constexpr uint32_t kOutside = kNone - 2;  ///< no cell is there; `port` is the first variable that points there

  uint32_t cell = kNull;
  uint32_t port = 0;  ///< an index into Layout::ports

  bool is_cell() const { return cell < kOutside; }
  bool operator==(const Address&) const = default;
};

/// A place that holds a pointer: a field of a record, or a stack variable.
struct Role {
  std::string name;
  RecordId record;
  bool is_back = false;  ///< It is known to answer another field, so it owns only what nothing else reaches.
};

struct Layout {
  Vars ports{0};  ///< the fields whose address some pointer holds, the first field first
  Vars links;     ///< the fields that make up the shape
  Vars numbers;   ///< the integer fields that are not ignored
  uint32_t first_role = 0;
};

/// The samples that one predicate will describe.
struct Group {
  std::string place;
  Vars variables;  ///< their roles
};

struct Snapshot {
  uint32_t group = 0;
  uint32_t first_cell = 0;
  uint32_t end_cell = 0;
  std::vector<Address> variables;
};

/// The location of each cell, in the order of their numbers in a corpus.
std::vector<uint32_t> cell_locations(const Heap& heap);

struct Corpus {
  /// The `known` records keep their numbers and the sorts of their fields.
  Corpus(const std::vector<Sample>& samples, const std::vector<std::string>& ignored, Budget& budget,
         const IdVector<RecordId, Record>& known = {});

  uint32_t cell_count() const { return count(record_of); }
  /// Indices into `edges`: one for each link of the cell's layout.
  auto edges_of(uint32_t cell) const { return std::views::iota(first_edge[cell], first_edge[cell + 1]); }
  uint32_t role_of(uint32_t cell, uint32_t edge) const {
    return layouts[record_of[cell]].first_role + edge - first_edge[cell];
  }

  IdVector<RecordId, Record> records;
  IdVector<RecordId, Layout> layouts;
  std::vector<Role> roles;
  std::vector<Group> groups;
  std::vector<Snapshot> snapshots;

  std::vector<RecordId> record_of;
  std::vector<uint32_t> first_edge;  ///< for each cell, and one more
  std::vector<Address> edges;
};

}  // namespace cairn::infer
