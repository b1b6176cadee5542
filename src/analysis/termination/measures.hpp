// Proves that a loop or a recursion ends.
//
// From the invariant at its head, a loop is explored once more while the cells count their visits. A cell that existed
// before has a few visits to give, and freeing it is one more; so the visits left are a measure, beside the integer
// variables. The loop ends if every cycle among its abstract states lowers these measures in some fixed order.
#pragma once

#include "analysis/safety/safety.hpp"

namespace cairn::analysis {

class Measures {
 public:
  /// Finds the invariants.
  Measures(const Subject& subject, Budget& budget, const Progress& progress = {});

  const Safety& safety() const { return safety_; }

  /// Of the loop with this head, or of the recursion of the function that starts here: why it ends, if that is proved.
  const std::optional<std::string>& ends(program::Place place, bool recursion);

 private:
  std::optional<std::string> ranking(program::Place place, const program::Loop* loop, Precision precision,
                                     uint8_t visits, uint64_t steps);

  const Subject& subject_;
  Budget& budget_;
  Links links_;
  Safety safety_;
  std::vector<State> heads_;
  std::vector<State> entries_;
  std::map<std::pair<program::Place, bool>, std::optional<std::string>> known_;
};

}  // namespace cairn::analysis
