// What is known of folded cells that a box cannot describe: those with arrays, or of a size that is not known, and
// those that own such a buffer. The relations between a cell's integers, its size and its buffers are kept.
//
// A blueprint is a small state of its own, and there is one for all cells of one skeleton, wherever they are. It grows
// when a cell is folded that it does not yet include. Its arrays may own cells of the same blueprint, as in a trie.
#pragma once

#include <deque>

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

class Blueprints {
 public:
  Blueprints(const Subject& subject, Shapes& shapes, const Precision& precision, Budget& budget)
      : subject_(subject), shapes_(shapes), precision_(precision), budget_(budget) {}

  /// The first object is the cell, and the others are its buffers. Their pointers lead to each other only.
  uint32_t add(std::vector<Object> objects, const Numbers& numbers);
  /// Makes the object a cell of the blueprint, with new buffers.
  void build(uint32_t blueprint, State& state, uint32_t object);

 private:
  struct Blueprint {
    State state;
    unsigned age = 0;
    bool was_used = false;
  };

  const Subject& subject_;
  Shapes& shapes_;
  const Precision& precision_;
  Budget& budget_;
  Interner skeletons_;
  std::deque<Blueprint> blueprints_;
};

}  // namespace cairn::analysis
