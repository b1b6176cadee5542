// The analysis of a whole program for one property.
#pragma once

#include <functional>

#include "analysis/result.hpp"
#include "analysis/subject.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Told now and then what is going on.
using Progress = std::function<void(const std::string&)>;

struct Question {
  Property property = Property::memsafety;
  bool invariants = false;  ///< wanted with a proof of safety
  Progress progress;
  GivenShapes* shapes = nullptr;
};

Result analyze(const program::Program& program, const Question& question, Budget& budget);

}  // namespace cairn::analysis
