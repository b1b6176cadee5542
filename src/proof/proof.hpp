// Proofs of entailments, as data. docs/certificates.md explains the rules and the numbering.
#pragma once

#include <optional>
#include <vector>

#include "proof/fixed_point.hpp"

namespace cairn::proof {

/// What holds of every unfolding of a predicate.
struct Invariant {
  Vars allocated;  ///< parameters (from 1) at which it owns a whole cell
  bool nonempty = false;
  /// Over the integer parameters. Variable 0 stands for the number of points-to atoms.
  std::vector<Constraint> arithmetic;
};
using Invariants = IdVector<PredicateId, Invariant>;

/// The variable for the number of points-to atoms in the call that is atom number `atom`.
constexpr Var size_variable(uint32_t atom) { return (1U << 24U) + atom; }

/// The invariant's arithmetic about one call.
std::vector<Constraint> instance(const Invariant& invariant, std::span<const Var> arguments, Var size);

enum class Rule : uint8_t {
  axiom,
  contradiction,
  unfold_left,
  unfold_right,
  match,
  split_pointers,
  split_integers,
  lemma_left,
  lemma_right,
  segment_empty,
  segment_nonempty,
  segment_prefix,
};

struct Step {
  Rule rule = Rule::axiom;
  Vars atoms;
  uint32_t number = 0;                  ///< of a lemma, or of a predicate's rule
  std::vector<VarPair> pairs;           ///< to split on; or a lemma's variables with their values
  std::vector<Constraint> constraints;  ///< to split on; or that narrow the choice of a lemma's integers

  bool uses_lemma() const { return rule == Rule::lemma_left || rule == Rule::lemma_right; }
};

/// Every model of `left` in which no variable of `outside` is allocated is a model of `right`.
struct Statement {
  Formula left;
  Formula right;
  Vars outside;
};

struct Lemma {
  Statement statement;
  std::vector<Step> steps;  ///< the proof tree, in preorder
};

/// Lemma 0 is the entailment itself. Its statement is left empty: the checker takes it from the problem.
struct Proof {
  Invariants invariants;  ///< empty, or one for each predicate
  std::vector<Lemma> lemmas;
  std::optional<FixedPoint> fixed_point;  ///< If there is one, it takes the place of the steps of lemma 0.
};

}  // namespace cairn::proof
