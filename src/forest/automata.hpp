// Tree automata over boxes: the parts of which a forest is made (Habermehl, Holík, Rogalewicz, Šimáček, Vojnar, CAV
// 2011; Holík, Lengál, Rogalewicz, Šimáček, Vojnar, CAV 2013).
//
// A state accepts pieces of heap, each spanned by a tree. Its ports are the cells that the piece shares with the rest
// of the heap: port 0 is the root, and each other one lies either inside the piece or outside it. A letter is a box:
// one cell, and the wiring of its pointers and its subtrees' ports to each other and to the ports. So a box hides the
// edges that are not the tree's, and with them the cut-points that would repeat without bound.
//
// The papers nest whole automata in a box, and search the heap for knots to make boxes of. Here a nested structure is
// one more subtree, and an edge that spans many cells is handed from box to box. The boxes are thus learned by folding
// itself: each new wiring is a new letter, and needs no restart.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <deque>

#include "support/interner.hpp"

namespace cairn::forest {

inline constexpr unsigned kMaxPorts = 16;
/// A box names its cell 0, then the other ports, then what it hides.
inline constexpr unsigned kMaxVariables = 48;

using Variable = uint8_t;
using Variables = absl::InlinedVector<Variable, kMaxPorts>;
using Mask = uint64_t;

inline constexpr Variable kData = UINT8_MAX;

inline Mask bit(unsigned variable) { return Mask{1} << variable; }
inline bool has(Mask mask, unsigned variable) { return (mask >> variable & 1U) != 0; }

/// A field of a cell.
struct Slot {
  uint32_t offset = 0;
  uint32_t size = 0;
  Variable target = kData;
  bool back = false;   ///< a pointer that the tree should not follow, such as one to a parent
  uint32_t value = 0;  ///< the offset into the target, or a number that stands for the data; 0 for all bits zero
};

struct Box {
  uint32_t kind = 0;  ///< stands for the cell's type
  Variable arity = 1;
  Variable variables = 1;
  std::vector<Slot> slots;
  std::vector<Variables> children;  ///< what each subtree's ports are
};

/// What all pieces of one state agree on.
struct Signature {
  Variable arity = 1;
  bool connected = true;  ///< Pointers lead from the inside ports to every cell.
  Mask inside = 1;
  Mask forward = 0;                         ///< the outside ports with a pointer to them that is no back pointer
  std::array<uint16_t, kMaxPorts> reach{};  ///< for an inside port, the ports that paths within the piece lead to
};

using StateId = Id<struct StateTag>;

struct Transition {
  uint32_t box = 0;
  absl::InlinedVector<StateId, 4> children;

  bool operator==(const Transition&) const = default;
};

struct State {
  uint32_t signature = 0;
  std::vector<Transition> transitions;
};

/// A state whose ports are named.
struct Instance {
  StateId state;
  Variables ports;
};

/// Holds the boxes and states of one analysis. They never change, and references to them stay valid.
class Automata {
 public:
  uint32_t intern(const Box& box);
  uint32_t intern(const Signature& signature);

  /// Adds states that may refer to each other as next_state(), and so on; returns the number of the first. The same
  /// group gets the same numbers again.
  StateId add(std::vector<State> group);
  StateId next_state() const { return {count(states_)}; }

  const Box& box(uint32_t number) const { return boxes_[number]; }
  const State& operator[](StateId state) const { return states_[state.index]; }
  const Signature& signature(uint32_t number) const { return signatures_[number]; }
  const Signature& signature(StateId state) const { return signatures_[states_[state.index].signature]; }
  size_t widest_box() const { return widest_box_; }
  size_t box_count() const { return boxes_.size(); }

 private:
  Interner box_numbers_;
  Interner signature_numbers_;
  Interner group_numbers_;
  std::deque<Box> boxes_;
  std::deque<Signature> signatures_;
  std::deque<State> states_;
  std::vector<StateId> groups_;
  size_t widest_box_ = 0;
  Words scratch_;
};

void append(Words& words, const Slot& slot);

}  // namespace cairn::forest
