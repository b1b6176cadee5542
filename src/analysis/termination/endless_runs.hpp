// Finds runs that never end: a concrete run that returns to a state, or one that enters a set of states which, on
// constant input, it can never leave (Gupta, Henzinger, Majumdar, Rybalchenko, Xu, POPL 2008).
#pragma once

#include <map>

#include "analysis/safety/result.hpp"
#include "analysis/shapes/links.hpp"
#include "analysis/state/subject.hpp"
#include "search/explaining/account.hpp"
#include "search/inputs/random_inputs.hpp"

namespace cairn::analysis {

/// A loop is known by its head, and a recursive function by its first instruction.
class EndlessRuns {
 public:
  EndlessRuns(const Subject& subject, Budget& budget) : subject_(subject), budget_(budget), random_(subject.program) {}

  /// Random runs of about so many steps, which note the lassos that they close and where they enter loops.
  void sample(uint64_t steps);

  bool has_lasso(program::Place head) const { return lassos_.contains(head); }

  /// A run that stays in the loop, or never returns from the call.
  std::optional<Failure> find(program::Place place, bool recursion);

 private:
  struct Arrival {
    std::vector<Input> inputs;
    uint64_t steps = 0;
  };

  void run(const machine::Chooser& chooser, uint64_t max_steps);
  void note_arrival(program::Place place, Arrival arrival);
  bool is_trapped(const Arrival& arrival, const program::Loop* loop, int64_t input);

  const Subject& subject_;
  Budget& budget_;
  search::RandomInputs random_;
  Links links_;
  std::map<program::Place, Failure> lassos_;
  std::map<program::Place, std::vector<Arrival>> arrivals_;
};

}  // namespace cairn::analysis
