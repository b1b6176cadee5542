// The provers of one thread. The quick one gets each question first, and Z3 those that it leaves.
#pragma once

#include "smt/prover.hpp"
#include "viper/prover/quick_prover.hpp"

namespace cairn::viper {

class Provers {
 public:
  explicit Provers(smt::Terms& terms) : terms_(terms), quick_(terms), z3_(terms) {}

  /// Only a proof is an answer.
  std::optional<smt::Prover::Answer> ask_quickly(const smt::Path& path, const smt::Prover::Question& question,
                                                 Budget& budget);
  bool proves_within(uint64_t steps, const smt::Path& path, smt::Term goal, Budget& budget) {
    return quick_.prove(path, goal, {}, budget, steps).has_value();
  }
  smt::Prover::Answer ask_z3(const smt::Path& path, const smt::Prover::Question& question, Budget& budget) {
    return z3_.ask(path, question, budget);
  }
  /// Must be called before a question about another Path object.
  void forget_path();
  uint64_t questions_to_z3() const { return z3_.questions(); }

 private:
  smt::Terms& terms_;
  QuickProver quick_;
  smt::Prover z3_;
};

}  // namespace cairn::viper
