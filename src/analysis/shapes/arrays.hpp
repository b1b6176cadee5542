// Keeps the arrays of a state to a few segments each (after Cousot, Cousot and Logozzo, POPL 2011).
//
// Between checkpoints an array is cut wherever it is read or written. At a checkpoint each value becomes a run of one
// element, and neighbouring runs are merged. The borders that stay are those between what a loop has done and what it
// has not, and in a text those of the first zero, and of the last one if a pointer may lie between the two.
#pragma once

#include "analysis/state/arrays/pieces.hpp"
#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

class Arrays {
 public:
  Arrays(const Subject& subject, Shapes& shapes, const Precision& precision)
      : subject_(subject), shapes_(shapes), precision_(precision) {}

  /// Forgets the pointers that were read from an array and now lie elsewhere in the heap, as after a move.
  void forget_stale_pointers(State& state) const;
  /// Makes a run of the zeros that fill a large block, so that blocks of different sizes can be joined.
  void name_zeroed_arrays(State& state) const;
  /// Turns values into runs, with the parts that they own, and merges the runs. Tells whether it took any part.
  bool condense(State& state) const;
  /// Leaves one run of each stretch of plain data that is no text, for places that have too many states.
  void flatten(State& state) const;
  /// Forgets the pointers of an array that still has many. Their blocks may be lost.
  void forget_loose_pointers(State& state) const;
  /// Whether a variable knows something of the cell's size.
  static bool is_measured(const State& state, const Object& cell);

 private:
  struct Merger {
    unsigned cost = 0;
    ElementId element;  ///< none for a blank
  };

  bool gather(State& state, uint32_t cell, Pieces& pieces, const std::vector<uint32_t>& referrers) const;
  std::optional<Member> member_for(const State& state, const Segment& single,
                                   const std::vector<uint32_t>& referrers) const;
  /// Cuts the pieces at the ends of the element that one of them lies in, and gives the first and the end.
  std::pair<size_t, size_t> element_around(State& state, Pieces& pieces, size_t& piece) const;
  void merge(const State& state, uint32_t cell, Pieces& pieces) const;
  /// Whether a pointer may lead into the cell at the byte before this offset, or later.
  static bool is_entered_after(const State& state, uint32_t cell, const Term& offset);
  void merge_stretch(const State& state, uint32_t cell, Pieces& stretch) const;
  std::optional<Merger> merger_of(const State& state, const Segment& a, const Segment& b) const;
  bool is_text(const Pieces& stretch) const;
  bool says_nothing(ElementId element) const;

  const Subject& subject_;
  Shapes& shapes_;
  const Precision& precision_;
};

}  // namespace cairn::analysis
