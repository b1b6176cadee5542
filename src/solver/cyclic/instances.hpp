// Finds the places in a goal where a lemma fits.
#pragma once

#include "solver/cyclic/conjecture.hpp"

namespace cairn::solver::cyclic {

struct Instance {
  Part part;
  Vars values;  ///< for each pointer of the lemma's left side, or kNone
};

/// Instances of the lemma's left atoms on the goal's left and, with `both_sides`, of its right atoms on the right.
/// Integers are not compared. There are at most a few.
std::vector<Instance> find_instances(const Sequent& goal, const proof::Statement& lemma, bool both_sides,
                                     Budget& budget);

}  // namespace cairn::solver::cyclic
