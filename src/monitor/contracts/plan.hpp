// The order in which the atoms of a rule are tried on live memory, given which of its parameters have values.
//
// Tests come as early as they can, then cells, then calls. A call is taken to give a value to each of its arguments. If
// it does not, the atoms after it are still judged rightly, only later or by a search.
#pragma once

#include "monitor/contracts/vocabulary.hpp"

namespace cairn::monitor {

struct PlanStep {
  enum class Kind : uint8_t { condition, address, cell, call };
  Kind kind = Kind::condition;
  uint32_t index = 0;    ///< among the rule's atoms of that kind
  Constraint condition;  ///< Pointers are numbers too.
  Vars examined;         ///< the places among a cell's values that something else mentions
};

using Plan = std::vector<PlanStep>;

/// `known` has a bit for each of the first 64 parameters.
Plan plan_for(const Formula& rule, uint64_t known, const Vocabulary& vocabulary);

}  // namespace cairn::monitor
