// What the general search wants to know about a formula and its predicates before it looks at a heap.
#pragma once

#include "match/linear_matcher.hpp"

namespace cairn::match {

enum class Algorithm {
  best,     ///< the linear algorithm for each predicate that allows it
  general,  ///< never the linear one, which saves its preparation when the heap is tiny
};

struct Traits {
  struct OfPredicate {
    bool linear = false;
    bool can_consume = false;  ///< whether some unfolding has a cell
    bool idles = false;        ///< whether it can call itself without a cell in between
    bool counts = false;       ///< whether arithmetic occurs before the first cell of some unfolding
    Vars roots;                ///< positions (from 0) of the parameters that an unfolding may allocate
  };

  Traits(const Definitions& definitions, const Formula& formula, Algorithm algorithm, Budget& budget);

  IdVector<PredicateId, OfPredicate> predicates;
  Schedules schedules;
  std::vector<RecordId> records;  ///< that the formula can reach
  Features features;
  bool any_idles = false;
};

}  // namespace cairn::match
