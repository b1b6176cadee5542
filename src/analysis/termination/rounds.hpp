// Watches the rounds of one loop, or the calls of one recursion, and records what each does to the measures.
//
// At the start of a round the quantities are copied into ghosts, and at its end the numbers compare the two. A measure
// is the number of visits that are left, a quantity with or without its sign, or a sum of two or three with signs.
#pragma once

#include <map>

#include "analysis/termination/quantities.hpp"
#include "analysis/termination/ranking.hpp"
#include "analysis/termination/visits.hpp"

namespace cairn::analysis {

class Rounds : public VisitCounter {
 public:
  /// With no loop, it watches the recursion. With `needs_guards`, a measure falls only where the program has bounded
  /// it.
  Rounds(const Subject& subject, const program::Loop* loop, uint32_t recursion, std::vector<Quantity> quantities,
         uint8_t visits, bool pairs, bool needs_guards);

  /// Makes a state at the loop's head or the recursion's entry the first of an exploration.
  void prepare(State& state) const;
  const std::set<Step>& steps() const { return steps_; }
  /// In the program's own names.
  std::string explained(const std::vector<uint32_t>& measures) const;

  bool follows(const State& state, bool returning) override;
  bool on_end(State& /*state*/, std::vector<State>& /*next*/) override { return true; }
  void on_checkpoint(State& state, Point point) override;
  void on_step(CheckpointId from, CheckpointId to, uint32_t label) override {
    steps_.insert({from.index, to.index, labels_[label]});
  }
  void on_resume(State& state, Point point) override;
  bool on_call(const State& caller, Call& call) override;
  bool on_return(State& caller, const State& exit) override;

 private:
  /// The number of frames at the loop's head; 0 in a summarised call.
  static constexpr size_t kDepth = 1;
  /// A sum of quantities, each with a sign.
  struct Measure {
    std::vector<std::pair<uint32_t, int>> terms;
    bool is_unsigned = false;  ///< of a single one
  };

  bool starts_round(const State& state, Point point) const;
  uint32_t label_for(const State& before, const State& now);
  Change change_of(const Measure& measure, const Numbers& numbers, const std::vector<Value>& before,
                   const std::vector<Value>& now) const;

  const Subject& subject_;
  const program::Loop* loop_;
  uint32_t recursion_;
  std::vector<Quantity> quantities_;
  uint8_t visits_;
  bool needs_guards_;
  std::vector<Measure> measures_;  ///< after that of the visits
  std::vector<std::vector<Change>> labels_{{}};
  std::set<Step> steps_;
};

}  // namespace cairn::analysis
