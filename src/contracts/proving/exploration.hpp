// What all proofs over folded heaps have in common: the search for lost blocks, and the ways in which they can end.
#pragma once

#include "analysis/explore/explorer.hpp"
#include "contracts/proving/heaps.hpp"
#include "contracts/proving/proof.hpp"

namespace cairn::contracts {

/// Borrowed blocks cannot be lost. Without a `stub` it watches a whole program.
class ProofMonitor : public analysis::Monitor {
 public:
  ProofMonitor(Heaps& heaps, uint32_t stub, Proof& proof) : heaps_(heaps), stub_(stub), proof_(proof) {}

  /// `start` gives the explorer its first states. The proof gets the outcome.
  void explore(const Abstraction& abstraction, uint64_t steps, Budget& budget,
               const std::function<void(analysis::Explorer&)>& start);

  void on_free(State& state, const Object& cell) override;
  bool are_apart(const State& state, const Value& a, const Value& b) override;
  void on_equal(State& state, const Value& number, const Value& address) override;
  bool follows(const State& state, bool returning) override;
  bool on_garbage(State& state) override;
  bool on_end(State& state, std::vector<State>& next) override;

 protected:
  /// The function has returned to the stub.
  virtual void on_finish(State& state, const Value& result) = 0;

  Heaps& heaps() const { return heaps_; }
  [[noreturn]] void raise(const State& state, std::string what) const;
  /// Of a state within a callback that has so many parameters.
  void require_items(const State& state, uint32_t parameters) const;
  /// The first ghosts of each state are the values of so many variables. The others are pairs of pointers that differ.
  void set_variables(size_t variables) { variables_ = variables; }
  size_t variables() const { return variables_; }

 private:
  Heaps& heaps_;
  uint32_t stub_;
  Proof& proof_;
  size_t variables_ = SIZE_MAX;
};

/// At the start of the stub, whose parameters have no values yet.
State state_before(const analysis::Subject& subject, uint32_t stub);

/// Any call may change it.
void forget_errno(const analysis::Subject& subject, State& state);

}  // namespace cairn::contracts
