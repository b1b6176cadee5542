// The table of `check`: every predicate against every property.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "match/fragment.hpp"

namespace cairn::robustness {

/// How many of the unfoldings have a property. The last three are left by questions that are not decided.
enum class Frequency { always, sometimes, never, vacuous, at_least_once, not_always, unknown };

/// `sat` is counted among all unfoldings, and the others among the satisfiable ones.
inline constexpr std::array<std::string_view, 6> kSurveyed = {"sat",     "established", "garbage-free",
                                                              "acyclic", "nonempty",    "determined"};

struct SurveyRow {
  PredicateId predicate;
  std::array<Frequency, kSurveyed.size()> cells{};
  /// Properties of the parameters (`alloc`, `reach`, `=`, `!=`) that every satisfiable unfolding has.
  std::vector<std::string> invariants;
  std::vector<uint32_t> unused_rules;  ///< those that no satisfiable unfolding uses
  std::vector<std::string> unknown_reasons;
  match::Fragment fragment;
};

/// A cell that is not decided is `unknown`. Only an exhausted budget ends the whole survey.
std::vector<SurveyRow> survey(const Definitions& definitions, const std::vector<PredicateId>& predicates,
                              Budget& budget);

}  // namespace cairn::robustness
