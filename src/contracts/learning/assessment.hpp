// Tells from a function's trials how it is meant to be called, and whether it has a fault of its own.
//
// Many trials are misuses: they pass null, the same structure twice, or a cell of another list. A *pattern* says how
// the structs among the arguments are related, and a precondition is a choice of patterns, with some limits on numbers.
// Leaving out a pattern must not leave out a branch. So a fault is the function's own if every pattern that reaches
// some branch has one, and the caller's if some pattern that reaches it has none.
#pragma once

#include <set>

#include "contracts/sampling/trial.hpp"

namespace cairn::contracts {

struct Pattern {
  /// For a separate struct the placement is the most that is allowed: `inner` allows roots too, and `root` lone cells.
  /// The footprint is that of all trials.
  std::vector<Argument> arguments;
  bool is_needed = true;  ///< for some branch
};

/// What a precondition asks of one parameter, in all patterns.
struct Demand {
  bool may_be_null = false;
  std::optional<int64_t> least;
  /// It is an index below this field of another parameter's struct.
  uint32_t indexed = kNone;
  uint32_t field = kNone;
};

struct Assessment {
  const Trial* fault = nullptr;
  std::string obstacle;  ///< why there is no precondition to try
  std::vector<Demand> demands;
  std::vector<Pattern> patterns;
  std::set<Sketch> sketches;        ///< if the function follows pointers only a few steps
  bool has_loose_pointers = false;  ///< No shape explains some of those, so the precondition has to name the cells.
  std::set<uint32_t> outcomes;      ///< that a proof has to reach
};

Assessment assess(const std::vector<Trial>& trials, const Signature& signature, const Library& library,
                  const Shapes& shapes, const machine::Executable& executable);

}  // namespace cairn::contracts
