// The product of the program with the automaton of a formula's violations. At each moment that the formula sees, a
// symbolic state takes every transition that its atoms may allow.
#pragma once

#include "analysis/temporal/atoms.hpp"
#include "analysis/termination/visits.hpp"
#include "ltl/buchi.hpp"

namespace cairn::analysis {

class Labeller : public VisitCounter {
 public:
  /// In a label, beside the automaton's conditions: a moment was seen.
  static constexpr uint32_t kMoment = 1U << 31U;

  Labeller(const StagedProgram& staged, const Subject& subject, const ltl::Formula& formula, ltl::Buchi& buchi,
           Domain& domain, bool hasty, uint8_t visits, Budget& budget);

  struct Step {
    uint32_t from;
    uint32_t to;
    uint32_t accepted;

    auto operator<=>(const Step&) const = default;
  };

  bool takes_moments() const override { return true; }
  void on_moment(State state, std::vector<State>& next) override;
  bool on_end(State& state, std::vector<State>& next) override;
  bool on_garbage(State& state) override;
  void on_checkpoint(State& state, Point point) override;
  void on_step(CheckpointId from, CheckpointId to, uint32_t label) override {
    steps_.insert({from.index, to.index, label});
  }
  bool on_call(const State& caller, Call& call) override;
  bool on_return(State& caller, const State& exit) override;

  const std::set<Step>& steps() const { return steps_; }
  /// Whether some run has come to the call that is watched.
  bool begun() const { return begun_; }
  const AtomJudge& judge() const { return judge_; }
  /// The last atom that a state did not settle.
  const std::string& unsettled() const { return unsettled_; }

 private:
  bool is_counting(const State& state) const override;
  bool unfolds(State& state, std::vector<State>& next, const std::function<void()>& work);
  bool may_be(ltl::Letter atoms, Truth truth);
  bool may_stutter(uint32_t automaton);

  const StagedProgram& staged_;
  const Subject& subject_;
  const ltl::Formula& formula_;
  ltl::Buchi& buchi_;
  Domain& domain_;
  AtomJudge judge_;
  Budget& budget_;
  ltl::Letter shapes_ = 0;
  bool has_hidden_calls_ = false;
  bool begun_ = false;
  std::set<Step> steps_;

  std::string unsettled_;

  const State* state_ = nullptr;
  bool terminated_ = false;
  std::vector<std::optional<Truth>> truths_;
};

}  // namespace cairn::analysis
