// The proof checker's goals and steps in words.
#pragma once

#include "certify/goal.hpp"

namespace cairn::report {

struct WordedStep {
  std::string left;
  std::string right;
  std::string outside;  ///< the variables that the statement takes to be unallocated
  std::string action;
  std::vector<std::string> cases;  ///< a title for each subgoal, if the step makes several
};

/// The goal stems from `statement`. The step has not been checked. Facts that follow from allocation or from the sizes
/// of calls are left out.
WordedStep in_words(const Definitions& definitions, const proof::Statement& statement, const certify::Goal& goal,
                    const proof::Step& step);

}  // namespace cairn::report
