// Arithmetic on amounts of permission that settles signs without the prover.
#pragma once

#include "viper/theory/reasoner.hpp"

namespace cairn::viper {

class Amounts {
 public:
  explicit Amounts(Reasoner& reasoner) : reasoner_(reasoner), terms_(reasoner.terms), theory_(reasoner.theory) {}

  /// The amount if the condition holds, and otherwise none.
  Term when(Term condition, Term amount);
  Term either(Term condition, Term then, Term otherwise);
  Term positive(Term amount) { return positive(amount, kDepth); }
  Term at_least(Term have, Term need);
  /// Resolves the choices whose conditions are evident on the current path. It takes terms of any sort.
  Term refined(Term term);

 private:
  /// How far nested choices are followed. They share parts, so the work can double at each level.
  static constexpr unsigned kDepth = 6;

  Term positive(Term amount, unsigned depth);
  bool never_negative(Term amount, unsigned depth);

  Reasoner& reasoner_;
  smt::Terms& terms_;
  Theory& theory_;
};

}  // namespace cairn::viper
