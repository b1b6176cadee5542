// Folding and unfolding: operations that move the borders between the parts of a forest, and lose nothing.
#pragma once

#include "forest/draft.hpp"

namespace cairn::forest {

/// Changes to a state. Names below its arity are its ports; guest(i) is port i of the scion.
struct Edit {
  StateId state;
  Mask ports = 0;      ///< the names that stay ports; those that are left out lie inside, or are forgotten
  Mask forgotten = 0;  ///< outside ports: pointers to them turn into the data `dangling`
  StateId scion;       ///< a state to graft on, if valid; its root is an outside port of `state`
  Variables wiring;    ///< the names of the scion's ports
};

/// A piece in two: what is left, and the subtree that was cut off.
struct Halves {
  Instance context;
  Instance subtree;
};

/// Each operation returns alternatives that together accept exactly the right pieces, and remembers them.
class Surgery {
 public:
  Surgery(Automata& automata, uint32_t dangling, Budget& budget)
      : automata_(automata), dangling_(dangling), budget_(budget) {}

  /// The state of one cell, which is variable 0. The other variables, fewer than kMaxPorts, are outside.
  const Instance& cell(uint32_t kind, const std::vector<Slot>& slots);

  /// A scion is grafted on as high up as the pointers to it allow: at the first cell that points to it, or where the
  /// paths to it fork. Back pointers count only if there are no others.
  const std::vector<Instance>& edit(const Edit& edit);

  /// Cuts off the subtree whose root is an inside port. Cells that both halves know, and that were no ports, are named
  /// as guests after the subtree's ports.
  const std::vector<Halves>& split(StateId state, Variable port);

 private:
  Automata& automata_;
  uint32_t dangling_;
  Budget& budget_;
  Interner cell_numbers_;
  Interner edit_numbers_;
  Interner split_numbers_;
  std::deque<std::vector<Instance>> cells_;
  std::deque<std::vector<Instance>> edits_;
  std::deque<std::vector<Halves>> splits_;
  Words scratch_;
};

}  // namespace cairn::forest
