// Notices that a concrete run recurses for ever.
//
// If a call that is still under way was entered with the same arguments and the same memory as the present one, then
// the same inputs lead down again and again. The first round may still see variables of earlier callers, so the moments
// repeat only from the second.
#pragma once

#include <optional>

#include "analysis/safety/result.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

class Descents {
 public:
  /// How far a run has come.
  struct Mark {
    uint64_t steps = 0;
    size_t moments = 0;
    size_t inputs = 0;
  };

  /// For a machine that has just entered a recursive function: where the round began that repeats, if one does.
  std::optional<Mark> enter(const program::Program& program, const machine::Interpreter& machine, const Mark& now,
                            const std::vector<Input>& inputs, Budget& budget);

  /// To be told after each step.
  void keep(size_t depth) {
    while (!entries_.empty() && entries_.back().depth > depth) entries_.pop_back();
  }

 private:
  struct Entry {
    size_t depth;
    std::vector<int64_t> state;
    Mark mark;
  };

  std::vector<Entry> entries_;  ///< of the calls that are under way
};

}  // namespace cairn::analysis
