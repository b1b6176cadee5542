// The analysis of a whole program for one property.
#pragma once

#include <functional>

#include "analysis/result.hpp"
#include "analysis/subject.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Told now and then what is going on.
using Progress = std::function<void(const std::string&)>;

/// With no time limit, an analysis that began at the step `start` gives up after about a minute.
inline bool is_out_of_patience(const Budget& budget, uint64_t start) {
  return budget.limits().seconds == 0 && budget.steps() - start > uint64_t{1} << 30U;
}

struct Question {
  Property property = Property::memsafety;
  bool invariants = false;  ///< wanted with a proof of safety
  Progress progress;
  GivenShapes* shapes = nullptr;
};

Result analyze(const program::Program& program, const Question& question, Budget& budget);

}  // namespace cairn::analysis
