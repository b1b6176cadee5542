// That a new object differs from the references that a method has.
//
// Among a few references this is said of each pair, which settles later comparisons without the prover. Among many,
// the method's `new`s are numbered in the order in which they run. An object's `birth` is at least its number, and that
// of a reference is below the number of the first `new` that meets it. So each reference needs one fact.
#pragma once

#include "viper/members/state.hpp"

namespace cairn::viper {

class Allocations {
 public:
  explicit Allocations(Reasoner& reasoner) : reasoner_(reasoner), theory_(reasoner.theory), terms_(reasoner.terms) {}

  /// The object is none of the references in the variables and the chunks, nor in a set or sequence there.
  void assume_new(Term object, const State& state);

 private:
  void assume_younger(Term object, const TermList& others);

  Reasoner& reasoner_;
  Theory& theory_;
  smt::Terms& terms_;
  int64_t number_ = 0;
  absl::flat_hash_map<Term, Term> born_before_;  ///< for a reference, the last fact about its birth, on whatever path
};

}  // namespace cairn::viper
