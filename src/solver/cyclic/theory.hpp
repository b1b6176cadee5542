// What the cyclic prover knows about the predicates of one problem.
#pragma once

#include "proof/proof.hpp"
#include "solver/samples.hpp"

namespace cairn::solver::cyclic {

struct Theory {
  using Flags = absl::InlinedVector<bool, 16>;
  struct Shape {
    bool recursive = false;
    /// Whether its integer parameters tell the number of its cells.
    bool measured = false;
    // For each parameter, from 0:
    Flags is_measure;  ///< whether it has a part in telling that number
    Flags changes;     ///< whether a recursive call passes something else
    Flags is_root;     ///< whether every rule with cells has one at it
  };

  Theory(const Definitions& all, const Formula& left, const Formula& right, Samples& pools, Budget& limits);

  /// Whether a call with these arguments has the variable in a place that is a root.
  bool is_root(PredicateId predicate, const Vars& arguments, Var variable) const;

  /// How a statement fares on small models.
  struct Trial {
    bool refuted = false;
    uint32_t accepted = 0;
  };
  Trial test(const proof::Statement& statement) const;
  /// Whether the search does without tests.
  bool is_hasty() const { return samples_per_test == 0; }

  const Definitions& definitions;
  Samples& samples;
  Budget& budget;
  bool has_integers;
  proof::Invariants invariants;
  IdVector<PredicateId, Shape> shapes;
  uint32_t samples_per_test = 0;
};

}  // namespace cairn::solver::cyclic
