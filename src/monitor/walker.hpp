// Confirms a formula on live memory, without a copy of the heap.
//
// It follows the schedules of the linear matcher (match/fragment.hpp) on raw addresses, takes the first rule that fits,
// and never goes back. Reaching the end is a derivation, so the formula holds. Getting stuck proves nothing, and leaves
// the verdict and its explanation to `match`.
#pragma once

#include "monitor/capture.hpp"

namespace cairn::monitor {

class Walker {
 public:
  Walker(const Definitions& definitions, const Formula& formula, const std::vector<TypeView>& views);

  /// `variables` are the formula's free ones.
  bool confirms(Registry& registry, std::span<const BoundVariable> variables);

 private:
  struct Step {
    enum class Kind : uint8_t { cell, load, compare, copy, equal, distinct, arithmetic };
    Kind kind;
    Var variable = kNil;
    uint32_t operand = 0;  ///< a record, a field, another variable, or the index of a constraint
  };
  struct Rule {
    const Formula* body;
    std::vector<Step> steps;
  };

  std::vector<Rule> compile(std::span<const Formula> bodies);
  bool fits(const Rule& rule, Registry& registry);
  bool satisfies(const Constraint& constraint, Var computed);

  const std::vector<TypeView>& views_;
  std::vector<Number> values_;
  std::vector<Number> next_values_;       ///< for the first call of a rule, which does not wait
  std::vector<std::vector<Rule>> rules_;  ///< of each predicate, and last of the formula
  std::vector<Shadow*> cells_;            ///< of the rule being tried
  std::vector<Number> pending_;  ///< for each call: its arguments, then their number and the predicate in one word
};

}  // namespace cairn::monitor
