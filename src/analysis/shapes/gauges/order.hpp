// The order of keys in lists, search trees and heaps (after Abdulla, Holík, Jonsson, Lengál, Trinh and Vojnar, ATVA
// 2013, whose constraints between a root and all of a subtree are here facts about a whole part).
//
// The marks of the root are a lower and an upper bound of all keys in the part. The fact `kRises` says that no key is
// above any of those that a rising link of its cell leads to, by pointers within the part that are no back pointers.
// The first mark of an exit, its floor, is then at least each key whose cell leads there by a rising link; so what is
// grafted on keeps the order if it lies above the floor. Falling links and the second mark mirror that. Each fact also
// says that the root leads to every cell.
#pragma once

#include "analysis/shapes/gauges/gauge.hpp"

namespace cairn::analysis {

class OrderGauge : public Gauge {
 public:
  enum Fact : uint8_t { kRises = 1, kRisesStrictly = 2, kFalls = 4, kFallsStrictly = 8 };

  using Gauge::Gauge;

  Gauging of_cell(State& state, uint32_t cell) const override;
  Gauging of_graft(State& state, const Object& host, const Object& scion) const override;
  Gauging of_unknown(State& /*state*/, uint32_t root) const override {
    return {0, {{root, {below_all(), above_all()}}}};
  }
  bool unfold(State& state, const Object& whole, const Ports& children) const override;
  bool split(State& state, const Object& whole, uint32_t subtree) const override;
  std::string name_for(uint8_t facts) const override;
  std::array<const char*, 2> names_of_marks(uint8_t facts, bool of_root) const override {
    if (of_root) return {"least", "greatest"};
    return {(facts & kRises) != 0 ? "floor" : nullptr, (facts & kFalls) != 0 ? "ceiling" : nullptr};
  }

 private:
  Term below_all() const { return {program::lowest(8 * choice_.size) - (choice_.size < 8 ? 1 : 0)}; }
  Term above_all() const { return {program::highest(8 * choice_.size) + (choice_.size < 8 ? 1 : 0)}; }
  /// The greater of two for the sign 1, and the lesser for -1.
  Term extreme(State& state, const Term& a, const Term& b, int sign) const;
  /// Whether each child is entered at its root, by one pointer of the cell, and leads to the ports of the whole only.
  bool is_tree_like(const Object& cell, const State& state, const Object& whole, const Ports& children) const;
};

}  // namespace cairn::analysis
