// Recognises acyclic list segments, under any name.
#pragma once

#include <optional>

#include "logic/definitions.hpp"

namespace cairn {

/// A predicate p(x, y) with exactly the rules `x == y` and `exists n: x != y * x |-> record{n} * p(n, y)`, in any
/// order, and with the parameters in any order. `x != nil` may be stated too.
struct Segment {
  RecordId record;
  uint32_t start = 0;  ///< the position of x among the arguments, from 0
  uint32_t empty_rule = 0;

  uint32_t end() const { return 1 - start; }
  uint32_t step_rule() const { return 1 - empty_rule; }
};

std::optional<Segment> as_segment(const Definitions& definitions, PredicateId predicate);

}  // namespace cairn
