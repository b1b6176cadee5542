// The few cells that one call has looked at, and what it has found out about their pointers.
#pragma once

#include <set>

#include "contracts/language/shape.hpp"
#include "contracts/sampling/caller/observation.hpp"
#include "contracts/sampling/caller/snapshot.hpp"

namespace cairn::contracts {

/// It says nothing of a pointer that is only copied, so it fits every input on which the call takes the same path.
struct Sketch {
  /// A counter is told apart from larger ones below this.
  static constexpr int64_t kMany = 2;

  struct Pointer {
    uint32_t field;
    uint32_t cell;  ///< none for null, and for a payload
    int64_t offset = 0;
    bool is_payload = false;
    auto operator<=>(const Pointer&) const = default;
  };
  struct Node {
    uint32_t shape;
    std::vector<Pointer> pointers;
    std::vector<std::pair<uint32_t, int64_t>> counters;  ///< those that were read, by field
    bool is_freed = false;
    auto operator<=>(const Node&) const = default;
  };
  /// What a field of a node holds. Without a field it is the node's address, and without a node it is null.
  struct Operand {
    uint32_t node = kNone;
    uint32_t field = kNone;
    auto operator<=>(const Operand&) const = default;
  };
  /// The outcome of a comparison that the nodes do not settle.
  struct Test {
    Operand left;
    Operand right;
    bool are_equal = false;
    auto operator<=>(const Test&) const = default;
  };

  std::vector<Node> nodes;
  std::vector<uint32_t> arguments;  ///< the node of each, or kNone
  std::set<Test> tests;
  auto operator<=>(const Sketch&) const = default;
};

/// What comes of a call if its tests of pointers go the other way.
struct Variations {
  std::set<Sketch> sketches;
  std::string problem;  ///< a fault of the function's own on one of them, if there is one
};

bool has_loose_pointers(const Shape& shape);

/// Whether a call reads a buffer may depend on numbers, of which a sketch says nothing. So a buffer that one of them
/// has is added to the same struct in all others.
std::set<Sketch> with_common_buffers(const std::set<Sketch>& sketches, const Shapes& shapes);

/// `cells` are those of the arguments, or kNone.
Sketch sketch_of(const Snapshot& before, const std::vector<uint32_t>& cells, const Library& library,
                 const Shapes& shapes, const Observation& seen);

}  // namespace cairn::contracts
