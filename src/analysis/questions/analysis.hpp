// The analysis of a whole program for one property.
#pragma once

#include <functional>

#include "analysis/safety/result.hpp"
#include "analysis/state/subject.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

struct Question {
  Property property = Property::memsafety;
  bool invariants = false;  ///< wanted with a proof of safety
  Progress progress;
  GivenShapes* shapes = nullptr;
  Tracer tracer;
  bool traces_states = false;
  unsigned audited_runs = 0;  ///< A proof of safety is tested against so many.
};

Result analyze(const program::Program& program, const Question& question, Budget& budget);

}  // namespace cairn::analysis
