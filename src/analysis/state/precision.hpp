// How much an exploration keeps apart.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "forest/abstraction.hpp"

namespace cairn::analysis {

/// Stands for a register, or for a field of all blocks of one type. Two may get the same name by chance.
using VariableName = uint32_t;

/// The integer field of one record that folded parts keep facts about, and which facts. See shapes/gauges.
struct GaugeChoice {
  enum class Kind : uint8_t { order, heights, colours, factors };

  Kind kind = Kind::order;
  uint32_t record = kNone;
  uint32_t offset = 0;
  uint32_t size = 0;
  /// The offsets of the links along which keys may rise, and of those along which they may fall.
  std::vector<uint32_t> rising;
  std::vector<uint32_t> falling;
  std::array<uint32_t, 2> children{};  ///< the offsets of the links of a balanced tree
  int64_t value = 0;                   ///< the height of the empty tree, or what a red cell stores
  /// For each balance factor that a cell may store, by how much its two subtrees are lower than it is.
  std::map<int64_t, std::array<int64_t, 2>> drops;
};

struct Precision {
  /// Heaps are folded by the user's definitions. Of `trees`, only `top` then counts: variables keep their cells
  /// explicit.
  bool grammar = false;
  forest::Distinctions trees;
  bool data = true;      ///< Folded cells keep their integers.
  bool lengths = false;  ///< Parts know how many cells they have.
  bool sites = false;    ///< Cells from different allocations are of different kinds.
  bool pinned = false;   ///< The cells that variables point to are never folded.
  /// A write to an array of integers is known apart from its neighbours, and so is what was learned by reading.
  bool fine_arrays = false;
  /// An access to an array of pointers with at most so many places has a case for each, and those places stay fields.
  uint32_t enumerated = 8;
  /// So has an access to a table of so few integers or structs, and its indices in variables are kept apart.
  uint32_t tabulated = 0;
  bool glimpses = false;  ///< What is known of the byte at a cursor passes checkpoints.
  /// States in which one of these has another sign, literal or small value are not joined.
  std::set<VariableName> split;
  bool splits_all = false;
  int64_t counters = 4;         ///< what is small
  bool summaries = true;        ///< Calls that would take long to follow are summarised, and not just recursive ones.
  bool dead_variables = false;  ///< A variable that is never read again still holds its block.
  bool whole_heap = false;      ///< A summarised function gets all globals, and the cells behind back pointers too.
  /// All pointers lie in fields, and all cells are objects or lie in parts, as a temporal formula needs them.
  bool plain = false;
  /// What becomes of signed overflow where the rules assume that there is none. A loop must not seem to end because its
  /// counter would overflow, nor to be endless because it would wrap.
  enum class Overflow : uint8_t { is_excluded, wraps, gives_anything };
  Overflow overflow = Overflow::is_excluded;
  /// Once so many paths from one checkpoint have passed a place, they are joined there.
  unsigned paths = 24;
  bool unrolls = true;  ///< The first rounds of a loop that meets no choice are not joined.
  bool owning = true;   ///< Where there are many states, a list that may be empty is one value.

  std::optional<GaugeChoice> gauge;

  bool splits(VariableName name) const { return splits_all || split.contains(name); }
};

}  // namespace cairn::analysis
