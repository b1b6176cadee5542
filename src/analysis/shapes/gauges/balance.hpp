// The balance of AVL trees and red-black trees.
//
// Each cell has a rank and a colour. In an AVL tree the rank is the height that the cell stores. In a red-black tree it
// is the number of black cells on each path down, which no field stores, and the colour is 1 for red. A fact is a
// linear relation between these values of a cell and those of its two children, and says that it holds at every cell of
// the part. The marks of the root are its own values, and those of an exit are the ones that the part has reckoned
// with.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "analysis/shapes/gauges/gauge.hpp"

namespace cairn::analysis {

class BalanceGauge : public Gauge {
 public:
  enum Fact : uint8_t { kEvenRanks = 1, kNoRedPair = 2, kFirstIsBlack = 4, kSecondIsBlack = 8 };

  using Gauge::Gauge;

  Gauging of_cell(State& state, uint32_t cell) const override;
  Gauging of_graft(State& state, const Object& host, const Object& scion) const override;
  Gauging of_unknown(State& state, uint32_t root) const override { return {0, {{root, any_marks(state)}}}; }
  bool unfold(State& state, const Object& whole, const Ports& children) const override;
  bool split(State& state, const Object& whole, uint32_t subtree) const override;
  std::optional<Term> peek(State& state, const Object& part) const override;
  uint8_t facts_at(State& state, uint32_t cell) const override {
    return is_gauged(state.objects[cell]) ? of_cell(state, cell).facts : 0;
  }
  void assume_facts(State& state, uint32_t cell, uint8_t facts) const override;
  std::string name_for(uint8_t facts) const override { return (facts & kEvenRanks) != 0 ? "balanced" : "coloured"; }
  std::array<const char*, 2> names_of_marks(uint8_t facts, bool /*of_root*/) const override {
    return {(facts & kEvenRanks) == 0 ? nullptr
            : has_colours()           ? "black_height"
                                      : "height",
            facts != 0 && has_colours() ? "red" : nullptr};
  }

 protected:
  static constexpr unsigned kDeepestReckoning = 8;

  virtual Marks any_marks(State& state) const;
  Value child_of(const Object& cell, size_t side) const;
  /// The child that is least likely to be in the middle of a change.
  size_t calmer_side(const State& state, const Object& cell) const;
  /// Whether the part has no exit, and no cell of it is shared.
  bool is_whole_tree(uint32_t part) const;
  /// Gives the parts below a root that has been unfolded the facts of the whole. Returns the marks of their ports.
  Gauging hand_down(State& state, const Object& whole, const Ports& children) const;
  /// Those that the gauging has for the object, which it gets if it has none yet.
  Marks marks_in(Gauging& known, State& state, const Object& whole, uint32_t object) const;

 private:
  bool has_colours() const { return choice_.kind == GaugeChoice::Kind::colours; }
  uint8_t all_facts() const {
    return has_colours() ? kEvenRanks | kNoRedPair | kFirstIsBlack | kSecondIsBlack : kEvenRanks;
  }
  /// Expressions that are at least 0 if the fact holds at a cell.
  std::vector<Linear> conditions(uint8_t fact, const Numbers& numbers, const Marks& own,
                                 const std::array<Marks, 2>& children) const;
  /// What the field says of the cell's rank, or of its colour.
  Linear meaning_of(const Numbers& numbers, const Term& datum) const;
  /// The likeliest values of what the pointer leads to. Any would be sound.
  Marks reckon(State& state, const Value& pointer, unsigned depth) const;
  /// How many links down the nearest cell lies that a variable may point to.
  unsigned calm_of(const State& state, const Value& pointer, unsigned depth) const;

  mutable absl::flat_hash_map<uint32_t, bool> whole_trees_;
};

}  // namespace cairn::analysis
