// Makes a lemma of a part of a goal, general enough to be its own induction hypothesis.
//
// The first draft says all that the goal knows about the part's variables, with one exception: lengths on the right
// become parameters, tied to those on the left by nothing but both sides having as many cells. So "a list of 1000
// splits into 200 and 800" becomes "a list of m + n splits into m and n". Then whatever stands in the way of an
// induction goes (a constant or repeated argument, a comparison), as long as the draft survives the tests on small
// models. This is generalisation guarded by testing, as in theory exploration (Claessen et al., CADE 2013).
#pragma once

#include "solver/cyclic/sequent.hpp"

namespace cairn::solver::cyclic {

/// Some atoms of each side, with the points-to atoms first.
struct Part {
  Positions left;
  Positions right;
};

class Draft {
 public:
  /// With `open_lengths`, existential lengths on the right stay existential.
  /// Nothing if the part shares existentials with the rest of the goal, or has no such length.
  static std::optional<Draft> of(const Theory& theory, const Sequent& goal, const Part& part, bool open_lengths);

  /// That one predicate entails the other, with the arguments in some order. Nothing if small models refute that.
  static std::optional<Draft> conversion(const Theory& theory, PredicateId from, PredicateId to);

  /// Replaces existentials by the variables of the left side that they seem to equal. False if the draft seems false.
  bool confirm();

  const proof::Statement& statement() const { return statement_; }
  /// The lengths on the right that became parameters.
  const Vars& lengths() const { return lengths_; }

  /// Prepares an induction on the statement's call number `call`.
  void generalise(uint32_t call);

 private:
  class Builder;
  explicit Draft(const Theory& theory) : theory_(&theory) {}

  bool is_shared(Var variable) const;
  void separate_argument(uint32_t call, uint32_t position);
  void separate_with_right_side(uint32_t call, uint32_t position);
  void drop_changing_disequalities(proof::Statement& statement, uint32_t call) const;
  void drop_pointer_conditions(uint32_t call);
  void drop_comparisons();

  const Theory* theory_;
  proof::Statement statement_;
  Vars lengths_;
  size_t fixed_constraints_ = 0;  ///< The left side's arithmetic after these is comparisons, which may go.
};

/// Equal statements have equal keys.
Words key_of(const proof::Statement& statement);

}  // namespace cairn::solver::cyclic
