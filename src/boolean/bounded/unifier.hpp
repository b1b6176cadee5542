// Finds an instance of a denied formula that holds in the model, the way Prolog finds an answer. Each points-to atom is
// matched with a cell, and each call with a call of the heap or with its own body. That gives the existentials terms
// for their values, rather than mere numbers, so the instance rules out many models at once.
#pragma once

#include "boolean/bounded/refiner.hpp"

namespace cairn::boolean {

class Refiner::Unifier {
 public:
  enum class Outcome { met, refined, stuck };

  Unifier(Refiner& owner, const Obligation& obligation);

  /// It is `stuck` if the formula has no part that could be matched.
  Outcome run();

 private:
  // These return whether an instance was added.
  bool search(tree::Term formula, uint32_t idle);
  bool take_step(tree::TermList parts, size_t chosen, tree::Term conditions, uint32_t idle);
  bool finish(tree::Term conditions, tree::Term spatial);

  bool settle(tree::Term& formula);
  tree::Term opened(tree::Term formula);
  unsigned rank_of(tree::Term part) const;

  Refiner& owner_;
  tree::Terms& terms_;
  const Obligation& obligation_;
  const SymbolicHeap& heap_;
  std::vector<bool> free_;  ///< for each entry: whether it is there in the model, and not matched yet
  std::vector<bool> used_;
  tree::TermList facts_;  ///< what the way so far rests on
  uint32_t depth_ = 0;
  bool advanced_ = false;  ///< whether the way so far has made the formula simpler
  bool stuck_ = false;
};

}  // namespace cairn::boolean
