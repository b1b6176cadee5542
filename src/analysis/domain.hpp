// What the explorer needs from a representation of unbounded heaps.
#pragma once

#include "analysis/state.hpp"
#include "forest/automata.hpp"

namespace cairn::analysis {

/// Thrown by a domain that has learned to fold heaps in a better way, so that all its parts are out of date.
struct Relearned {};

/// A domain numbers the parts of the heap that it folds. While a state runs, its parts are *open*. Those of a state
/// at a checkpoint are *closed*: they are abstract, finitely many, and can be joined.
class Domain {
 public:
  virtual ~Domain() = default;

  /// States in which the object, a part's root or an inner one, is a cell, and which together mean the same.
  virtual void expose(State state, uint32_t object, std::vector<State>& cases) = 0;

  /// Folds whatever no variable needs explicit, and closes the parts. The cases together include the state.
  virtual void close(State state, std::vector<State>& cases) = 0;
  virtual uint32_t open(uint32_t closed) = 0;

  /// Closed parts of one class can be joined. The join is `a` if that includes `b`.
  virtual uint32_t class_of(uint32_t closed) const = 0;
  virtual uint32_t join(uint32_t a, uint32_t b) = 0;

  /// Which of an open part's ports lie inside it, and which lead to which.
  virtual const forest::Signature& signature(uint32_t part) const = 0;
  /// Whether the field tends to point back to where the cell is reached from.
  virtual bool points_back(const Object& cell, const Field& field) const = 0;
};

}  // namespace cairn::analysis
