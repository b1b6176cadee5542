// Replaces the calls of a predicate by its rules, and translates derivations back.
#pragma once

#include "logic/derivation.hpp"

namespace cairn {

class Inlining {
 public:
  /// The predicate must not be recursive, nor multiply a rule beyond a small bound, nor the formula at all.
  static bool is_possible(const Definitions& definitions, const Formula& formula, PredicateId predicate);

  Inlining(const Definitions& definitions, const Formula& formula, PredicateId predicate);

  const Definitions& definitions() const { return result_; }
  const Formula& formula() const { return formula_.body; }

  /// The same unfolding, by the original rules.
  Derivation restore(const Derivation& derivation) const;

 private:
  struct Variant {
    Formula body;
    uint32_t original = 0;
    Vars choices;  ///< for each call of the original: the rule put in its place, or kNone
  };

  std::vector<Variant> variants(const Formula& rule, uint32_t index) const;

  const Predicate& inlined_;
  PredicateId predicate_;
  Definitions result_;
  Variant formula_;
  IdVector<PredicateId, std::vector<Variant>> origins_;
};

}  // namespace cairn
