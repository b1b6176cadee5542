// The product of the program with the automaton of a formula's violations. At each moment that the formula sees, a
// symbolic state takes every transition that its atoms may allow.
#pragma once

#include "analysis/atoms.hpp"
#include "analysis/executor.hpp"
#include "ltl/buchi.hpp"

namespace cairn::analysis {

class Labeller : public Observer {
 public:
  /// In `State::accepted`, beside the automaton's conditions: a moment was seen.
  static constexpr uint32_t kMoment = 1U << 31U;

  Labeller(const Scene& scene, const Subject& subject, const ltl::Formula& formula, ltl::Buchi& buchi, Domain& domain,
           bool hasty, Budget& budget);

  void observe(State state, std::vector<State>& next) override;
  void finish(State state, std::vector<State>& next) override;
  bool enter(const State& caller, Call& call) override;

  /// Whether some run has come to the call that is watched.
  bool begun() const { return begun_; }
  const AtomJudge& judge() const { return judge_; }
  /// The last atom that a state did not settle.
  const std::string& unsettled() const { return unsettled_; }

 private:
  bool unfolds(State& state, std::vector<State>& next, const std::function<void()>& work);
  bool may_be(ltl::Letter atoms, Truth truth);
  bool may_stutter(uint32_t automaton);

  const Scene& scene_;
  const Subject& subject_;
  const ltl::Formula& formula_;
  ltl::Buchi& buchi_;
  Domain& domain_;
  AtomJudge judge_;
  Budget& budget_;
  ltl::Letter shapes_ = 0;
  bool has_hidden_calls_ = false;
  bool begun_ = false;

  std::string unsettled_;

  const State* state_ = nullptr;
  bool terminated_ = false;
  std::vector<std::optional<Truth>> truths_;
};

}  // namespace cairn::analysis
