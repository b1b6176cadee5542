// The state of one path through a method, and the joining of two.
#pragma once

#include "viper/evaluation/context.hpp"

namespace cairn::viper {

struct State {
  Store store;
  Heap heap;
  Labels labels;
  smt::Path::Point point;
  std::vector<Turn> turns;    ///< those that all its paths have taken
  std::vector<Heap> lenders;  ///< at a branch in a proof script, what is left of the heaps around it
};

/// For each number that a join has named, how many joins in a row it comes from.
using JoinHistory = absl::flat_hash_map<Term, uint32_t>;

/// One state that stands for both, without loss. The reasoner's path is left at it.
State join(Reasoner& reasoner, const State& a, const State& b, JoinHistory& history);

}  // namespace cairn::viper
