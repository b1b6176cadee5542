// Where random runs stall, this asks Z3 for inputs that follow a known run up to some point and then turn: into a
// branch that no run has taken, out of bounds, or into an overflow. As in QSYM (Yun, Lee, Xu, Jang and Kim, USENIX
// Security 2018), a question has only the facts that share inputs with its goal, and the fuzzer judges each answer.
#pragma once

#include <deque>

#include "search/runs/trial.hpp"
#include "search/solving/shadow.hpp"

namespace cairn::search {

class PathSolver {
 public:
  explicit PathSolver(Trials& trials) : trials_(trials) {}

  /// Makes the run, and takes its turns as the next questions.
  void study(const Script& script, uint64_t steps);
  bool has_questions() const { return !questions_.empty(); }
  /// Asks one. Gives up (GiveUp) if Z3 is not installed.
  std::optional<Script> solve_next();

 private:
  using Goal = std::tuple<Shadow::Turn::Kind, program::Place, program::Place>;

  static Goal goal_of(const Shadow::Turn& turn) { return {turn.kind, turn.place, turn.site}; }
  bool is_open(const Shadow::Turn& turn) const;
  const std::vector<int64_t>& inputs_in(Formula formula);
  std::vector<Formula> related_facts(const Shadow::Turn& turn);

  Trials& trials_;
  smt::BitVectors z3_;
  std::map<Goal, unsigned> attempts_;

  // Of the run that was studied last.
  std::vector<Input> inputs_;
  machine::Layout layout_ = machine::Layout::spaced;
  Formulas formulas_;
  std::vector<Formula> facts_;
  std::deque<Shadow::Turn> questions_;
  std::map<Formula, std::vector<int64_t>> inputs_in_;
};

}  // namespace cairn::search
