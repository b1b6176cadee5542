// The search for a lexicographic order of measures in which every cycle among some steps descends (Lee, Jones and
// Ben-Amram, POPL 2001, for one measure at a time). Each measure has finitely many values.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace cairn::analysis {

enum class Change : uint8_t { falls, never_rises, unknown };

struct Step {
  uint32_t from = 0;
  uint32_t to = 0;
  std::vector<Change> changes;  ///< of each measure; empty within an iteration

  auto operator<=>(const Step&) const = default;
};

/// Measures which show that no path has infinitely many steps that end an iteration; nothing if there are none.
std::optional<std::vector<uint32_t>> find_ranking(const std::set<Step>& steps);

}  // namespace cairn::analysis
