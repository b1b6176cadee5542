// A grammar that completes itself with lemmas.
//
// Its nonterminals are those of the user's recursive predicates and of their segments. It has no table of folding
// rules. A piece of heap folds into the most precise nonterminal that it entails: `match` proposes those that fit one
// model of the piece, the solver proves the entailment, and the checker checks the proof. So the outcome does not
// depend on how the rules were written, or on the order in which the piece was put together.
#pragma once

#include <map>

#include "grammar/normal_form.hpp"
#include "logic/heap.hpp"
#include "support/interner.hpp"

namespace cairn::grammar {

class Grammar {
 public:
  /// The definitions have whole cells with pointers only, and no disequalities.
  Grammar(Definitions source, Budget& budget);

  const NormalForm& form() const { return form_; }
  bool can_fold() const { return !targets_.empty(); }
  /// The most atoms in a rule.
  size_t widest_rule() const { return widest_rule_; }

  /// A call that the piece entails. The piece has cells and calls, and each of its existentials is a cell. Those may be
  /// inside arguments too.
  std::optional<Call> fold(const Formula& piece, Budget& budget);

  /// Rules that together include the nonterminal, in each of which the inside parameter is the source of a cell. Gives
  /// up (GiveUp) if that takes ever new nonterminals.
  const std::vector<Formula>& unfold(PredicateId nonterminal, Var parameter, Budget& budget);

 private:
  std::vector<Call> proposals(const Formula& piece, Budget& budget) const;
  bool entails(Formula left, const Call& right, Budget& budget);

  NormalForm form_;
  std::vector<PredicateId> targets_;  ///< of folding
  size_t widest_rule_ = 0;
  std::map<Words, std::optional<Call>> folded_;
  std::map<Words, bool> lemmas_;
  std::map<std::pair<PredicateId, Var>, std::vector<Formula>> unfolded_;
};

}  // namespace cairn::grammar
