// The generalised Büchi automaton of the words that break a formula, built as it is used. A state is a set of
// obligations in negation normal form, and acceptance lies on transitions: one for each `until` that is not put off
// (Couvreur, FM 1999).
#pragma once

#include <deque>
#include <optional>

#include "ltl/formula.hpp"
#include "support/budget.hpp"
#include "support/interner.hpp"

namespace cairn::ltl {

class Buchi {
 public:
  struct Transition {
    Letter holding = 0;
    Letter failing = 0;
    uint32_t accepts = 0;
    uint32_t target = 0;
  };

  static constexpr uint32_t kInitial = 0;
  static constexpr size_t kMaxConditions = 30;

  Buchi(const Formula& formula, Budget& budget);

  /// A run is accepted if it meets each of these conditions infinitely often.
  uint32_t conditions() const { return (1U << untils_.size()) - 1; }
  /// Those that ask for fewer atoms, or for ones that are quicker to settle, come first.
  const std::vector<Transition>& transitions(uint32_t state);
  /// Whether a run that could take both is never worse off with the first.
  bool is_as_good(const Transition& a, const Transition& b) const {
    return (b.accepts & ~a.accepts) == 0 && std::ranges::includes(states_[b.target], states_[a.target]);
  }

  /// Whether the state may accept one letter for ever, given which atoms may hold and which may fail.
  bool may_accept_stutter(uint32_t state, Letter may_hold, Letter may_fail) const;

 private:
  struct Branch {
    Words pending;
    Words done;
    Words later;
    Transition transition;
  };

  uint32_t node(Op op, uint32_t left, uint32_t right);
  void expand(Branch branch, std::vector<Transition>& result);

  Budget& budget_;
  Interner nodes_;  ///< A negation is of an atom, or of `true` if its atom is kNone.
  Words untils_;
  Words costs_;  ///< of the atoms
  Interner states_;
  std::deque<std::optional<std::vector<Transition>>> transitions_;
};

}  // namespace cairn::ltl
