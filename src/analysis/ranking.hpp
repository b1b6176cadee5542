// Termination arguments: the steps between checkpoints, each with what it does to some measures, and the search for a
// lexicographic order of the measures in which every cycle descends (Lee, Jones, Ben-Amram, POPL 2001, for one
// measure at a time).
#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "analysis/state.hpp"

namespace cairn::analysis {

enum class Change : uint8_t { none, down, up, unknown };

/// Measure 0 counts the visits that the old cells of the heap have left. Measures 1 + 2r and 2 + 2r are register r,
/// with and without sign. All have finitely many values, so that rising is as good as falling.
struct Step {
  uint32_t from = 0;
  uint32_t to = 0;
  std::vector<Change> changes;  ///< empty within an iteration; a missing one is unknown
  uint32_t accepted = 0;        ///< for a temporal formula

  auto operator<=>(const Step&) const = default;
};

/// From the state's snapshot to these registers.
std::vector<Change> changes_since_snapshot(const State& state, std::span<const Value> registers);

struct Measure {
  uint32_t number = 0;
  Change direction = Change::down;

  bool operator==(const Measure&) const = default;
};

/// Measures which show that no path has infinitely many steps that end an iteration; nothing if there are none.
std::optional<std::vector<Measure>> find_ranking(const std::set<Step>& steps);

}  // namespace cairn::analysis
