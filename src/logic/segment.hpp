// Recognises acyclic list segments and lists, under any name.
#pragma once

#include <optional>

#include "logic/definitions.hpp"

namespace cairn {

/// A predicate p(x, y) with exactly the rules `x == y` and `exists n: x != y * x |-> record{.link = n} * p(n, y)`, in
/// any order, and with the parameters in any order. `x != nil` may be stated too. The record's other fields may hold
/// anything. A list p(x) has nil for y, and need not state `x != nil`.
struct Segment {
  RecordId record;
  uint32_t link = 0;
  uint32_t start = 0;  ///< the position of x among the arguments, from 0
  uint32_t empty_rule = 0;

  VarPair ends(const Vars& arguments) const {
    return {arguments[start], arguments.size() == 1 ? kNil : arguments[1 - start]};
  }
  uint32_t step_rule() const { return 1 - empty_rule; }
  /// Whether the two describe the same heaps, given the same ends.
  bool is_like(const Segment& other) const { return record == other.record && link == other.link; }
};

std::optional<Segment> as_segment(const Definitions& definitions, PredicateId predicate);

}  // namespace cairn
