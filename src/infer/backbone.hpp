// Spanning forests of the samples. The edge that a cell hangs from owns it, and all other edges are references.
//
// A forest grows from the cells that variables point to, as in Prim's algorithm: it always takes an edge of the most
// preferred field that reaches a new cell. So an order of the fields fixes the forest, and a field that is last in the
// order, such as the link between the leaves of a tree, owns only what nothing else reaches.
#pragma once

#include "infer/corpus.hpp"

namespace cairn::infer {

/// A rule has at most this many calls, so that a word can tell which of them are empty.
inline constexpr uint32_t kMostCalls = 64;

struct Backbone {
  /// `order` lists roles, the most preferred first. Those that it leaves out come before all of them.
  Backbone(const Corpus& corpus, const Vars& order, Budget& budget);

  bool owns(uint32_t edge, Address target) const { return target.is_cell() && owner[target.cell] == edge; }
  bool is_below(Address address, uint32_t cell) const {
    return address.is_cell() && position[address.cell] >= position[cell] && position[address.cell] < end[cell];
  }

  std::vector<uint32_t> owner;  ///< for each cell: an edge, or kNone for a root
  std::vector<uint32_t> preorder;
  std::vector<uint32_t> position;  ///< of each cell in `preorder`
  std::vector<uint32_t> end;       ///< the position after its subtree
  std::vector<Vars> roots;         ///< of each snapshot
  uint32_t referring_roles = 0;    ///< how many fields hold a reference
  bool is_only_one = true;  ///< Every reference leads to an ancestor or a root, so no order gives another forest.
};

/// The orders worth trying. They list the fields that compete for some cell.
std::vector<Vars> field_orders(const Corpus& corpus);

}  // namespace cairn::infer
