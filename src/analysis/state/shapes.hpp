// What the rest of the analysis needs from a representation of unbounded heaps.
#pragma once

#include <functional>
#include <string>

#include "analysis/state/arrays/elements.hpp"
#include "analysis/state/precision.hpp"
#include "analysis/state/state.hpp"

namespace cairn::analysis {

/// Thrown by shapes that have learned to fold heaps in a better way, so that all their parts are out of date.
struct Relearned {};

/// Shapes number the parts of the heap that they fold. While a state runs, its parts are *open*. Those of a state at a
/// checkpoint are *closed*: they are abstract, finitely many, and can be joined. This class itself folds nothing.
class Shapes {
 public:
  Shapes() : elements([this](std::vector<uint32_t>& parts) { abstract_owned(parts); }) {}
  Shapes(const Shapes&) = delete;
  virtual ~Shapes() = default;

  virtual bool is_exact() const { return true; }

  /// States in which the object, a part's root or an inner one, is a cell, and which together mean the same.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): those that fold anything move the state into a case
  virtual void expose(State /*state*/, uint32_t /*object*/, std::vector<State>& /*cases*/) {}

  /// Folds whatever no variable needs explicit, closes the parts, and numbers the objects. The cases together include
  /// the state, whose symbols they keep. With `owning`, a variable that is null or has a part to itself becomes an
  /// owned value.
  virtual void close(State state, bool owning, std::vector<State>& cases);
  /// Also tells the numbers what is known of the part's length.
  virtual void open(State& /*state*/, Object& /*part*/) {}

  /// Closed parts of one class can be joined. The join is `a` if that includes `b`.
  virtual uint32_t class_of(uint32_t closed) const { return closed; }
  virtual uint32_t join(uint32_t a, uint32_t /*b*/) { return a; }

  /// Which of an open part's ports lie inside it, and which lead to which.
  virtual const forest::Signature& signature(uint32_t part) const;
  /// Whether the field tends to point back to where the cell is reached from.
  virtual bool points_back(const Object& /*cell*/, const Field& /*field*/) const { return false; }
  /// No folded cell has fewer bytes.
  virtual uint32_t least_size() const { return 1; }

  /// The integer in these bytes of a part's root, if that is known without unfolding it.
  virtual std::optional<Term> peek(State& /*state*/, uint32_t /*object*/, int64_t /*offset*/, uint32_t /*size*/) const {
    return std::nullopt;
  }
  /// Adds a part that an element has owned, with a length of its own, and returns its object.
  virtual uint32_t take_out(State& state, uint32_t part);

  Elements elements;
  /// What a kind of folded cell means may grow. The steps that have unfolded one must then be made again.
  struct {
    uint64_t made = 0;
    uint64_t uses = 0;
  } revisions;

 protected:
  virtual void abstract_owned(std::vector<uint32_t>& parts);
  /// Makes the first port the root of the part, and its other inside ports inner.
  void place(State& state, uint32_t part, Ports ports, Term length = {}, Storage storage = Storage::heap) const;
};

}  // namespace cairn::analysis
