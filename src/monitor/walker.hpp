// Confirms a formula on live memory, without a copy of the heap.
//
// It runs the steps of walk_code.hpp on raw addresses, takes the first rule that fits, and never goes back. Reaching
// the end is a derivation, so the formula holds. Getting stuck proves nothing, and leaves the verdict and its
// explanation to `match`.
#pragma once

#include "monitor/capture.hpp"
#include "monitor/walk_code.hpp"

namespace cairn::monitor {

class Walker {
 public:
  Walker(const Definitions& definitions, const Formula& formula, const std::vector<TypeView>& views);

  /// `variables` are the formula's free ones.
  bool confirms(Registry& registry, std::span<const BoundVariable> variables);

 private:
  /// Sets a cell's step, and those on its fields, to the type's layout. Fails if the record does not describe the type.
  bool adapt(WalkStep* step, uint32_t type) const;
  bool satisfies(const Constraint& constraint, Var computed);
  /// Whether the step, which is one on integers, passes.
  bool compute(const WalkStep& step, uintptr_t cell);

  const std::vector<TypeView>& views_;
  WalkCode code_;
  std::vector<uintptr_t> pointers_;
  std::vector<Number> integers_;
  std::vector<uintptr_t> pointer_stack_;
  std::vector<Number> integer_stack_;
  std::vector<WalkStep*> postponed_;
};

}  // namespace cairn::monitor
