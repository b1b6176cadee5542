// The ways in which a predicate holds on the empty heap.
//
// Recursion that consumes nothing gives a top-down search no reason to stop. But without arithmetic, there are only
// finitely many things that an unfolding without cells can say about its arguments, and a bottom-up fixed point finds
// them all.
#pragma once

#include "match/store.hpp"
#include "support/budget.hpp"

namespace cairn::match {

class EmptyCases {
 public:
  explicit EmptyCases(const Definitions& definitions)
      : definitions_(definitions), tables_(definitions.predicates.size()) {}

  /// The rules without cells of the predicate, and of those that such rules call, must be free of arithmetic.
  /// The result stays in place.
  const std::vector<Pattern>& of(PredicateId predicate, Budget& budget);

 private:
  struct Table {
    std::vector<Pattern> patterns;
    bool complete = false;
  };
  class Join;

  const Definitions& definitions_;
  IdVector<PredicateId, Table> tables_;
  Interner known_;
};

}  // namespace cairn::match
