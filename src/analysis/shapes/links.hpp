// Learns which types form chains, and which fields point back: to a parent, or to the previous cell of a list.
//
// Where two cells point to each other, folding must always follow the same one of the two pointers, or equal heaps
// would be folded in ever new ways. The other is the one through which several cells point to the same cell, as
// children do to a parent; failing such evidence, it is the later field. No verdict depends on the choice.
#pragma once

#include <map>
#include <set>

#include "analysis/state/state.hpp"

namespace cairn::analysis {

class Links {
 public:
  /// Looks at the explicit cells.
  void observe(const State& state);
  bool agrees_with(const Links& other) const { return back_ == other.back_ && recursive_ == other.recursive_; }
  /// The same of the cells of some records only.
  bool agrees_with(const Links& other, const std::set<uint32_t>& records) const;
  /// Whether some cell of its type was seen to lead to another.
  bool is_recursive(const Object& cell) const { return recursive_.contains(name_of(cell, {})); }

  bool points_back(const Object& cell, const Field& field) const { return back_.contains(name_of(cell, field)); }

 private:
  struct Name {
    uint32_t size;
    uint32_t record;
    uint32_t offset;

    auto operator<=>(const Name&) const = default;
  };
  /// Two fields that point at each other's cells, and how far each lies from where the other points.
  struct Pair {
    Name first;
    Name second;
    int64_t first_distance;
    int64_t second_distance;

    auto operator<=>(const Pair&) const = default;
  };

  /// After so many changes, and one more for each type that forms chains, the choice stays, so that the analysis ends.
  static constexpr unsigned kMaxChanges = 12;

  static Name name_of(const Object& cell, const Field& field) {
    return {cell.segments.empty() ? cell.size() : Object::kVariableSize, cell.record, field.offset};
  }
  void find_chains(const State& state);
  std::set<Name> choose() const;

  std::set<Pair> pairs_;
  std::set<Name> shared_;
  std::set<Name> back_;
  std::set<Name> recursive_;
  unsigned changes_ = 0;
};

}  // namespace cairn::analysis
