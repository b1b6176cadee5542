// What matching finds out.
#pragma once

#include <vector>

#include "logic/heap.hpp"

namespace cairn::match {

/// A cell, or one field of it, and the rule that describes it.
struct Cover {
  uint32_t location = 0;
  uint32_t field = kNone;  ///< as the heap counts them; kNone for the whole cell
  RuleRef rule;
};

/// A pure atom of a rule.
struct Condition {
  enum class Kind : uint8_t { equal, distinct, address, arithmetic };
  Kind kind = Kind::equal;
  uint32_t index = 0;
};

/// Why an attempt failed. The later a kind is listed, the more it tells.
struct Mismatch {
  enum class Kind : uint8_t {
    no_rule,         ///< no rule of `rule.predicate` fits
    too_few_cells,   ///< `rule` needs more cells than are left
    base_condition,  ///< like `condition`, in a rule without cells
    condition,       ///< `condition` of `rule` is false, with `values` for the rule's variables (absent if unknown)
    not_allocated,   ///< `rule` needs a cell at `found`
    wrong_type,      ///< the cell at `location` is no `record`
    owned_twice,     ///< the cell at `location` is described already
    missing_field,   ///< the heap lacks `field` of `location`
    wrong_sort,      ///< `field` of `location` holds `found`, which is no integer
    wrong_value,     ///< `field` of `location` holds `found`, not `expected` (absent if just the context excludes it)
    no_integers,     ///< the cells fit, but no integers satisfy the arithmetic
    left_over,       ///< the formula holds, but without the cells or fields `left_over`
  };
  Kind kind = Kind::no_rule;
  RuleRef rule;
  uint32_t location = kNone;
  uint32_t field = kNone;
  RecordId record;
  Value expected = Value::absent();
  Value found = Value::absent();
  uint32_t came_from = kNone;  ///< the cell of the rule that made the failing call
  Condition condition;
  std::vector<Value> values;
  std::vector<Cover> left_over;  ///< without rules
};

/// A rule with cells is more likely the one that was meant.
inline Mismatch::Kind condition_kind(const Formula& rule) {
  return rule.cells.empty() ? Mismatch::Kind::base_condition : Mismatch::Kind::condition;
}

struct Result {
  bool holds = false;
  std::vector<Cover> cover;  ///< if it holds
  Mismatch mismatch;         ///< otherwise: of the attempt that got furthest
};

}  // namespace cairn::match
