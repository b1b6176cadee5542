// The fixed point of a heap automaton, as evidence for an entailment. docs/certificates.md explains its meaning.
#pragma once

#include <vector>

#include "logic/definitions.hpp"

namespace cairn::proof {

/// A call, a whole cell (its source, then its values), or with neither id the right side of the entailment.
struct Item {
  PredicateId predicate;
  RecordId record;
  Vars arguments;
};

/// Says that the heap satisfies the head once separate heaps that satisfy the holes are added.
struct Piece {
  Item head;
  std::vector<Item> holes;
};

/// What is known of a value that no parameter names.
struct Unnamed {
  bool allocated = false;  ///< in this heap, and at none of the allocated parameters
  Vars apart;              ///< nil and parameters that it differs from
};

/// A way to cut a heap into pieces. Its variables are nil, the parameters, the hidden values, then the unknowns.
struct Reading {
  std::vector<Unnamed> hidden;
  uint32_t unknown_count = 0;
  std::vector<Piece> pieces;
  // Its conditions.
  std::vector<VarPair> equal;  ///< of parameters
  std::vector<VarPair> distinct;
  std::vector<std::pair<Var, Unnamed>> avoids;  ///< the variable is none of certain such values
};

/// A set of unfoldings of a predicate, by what holds of them all.
struct State {
  PredicateId predicate;
  std::vector<VarPair> equal;
  std::vector<VarPair> distinct;
  Vars allocated;  ///< parameters, at different cells
  std::vector<Reading> readings;
};

/// A lemma that reads its first cell, if `has_cell`, as a piece. The other atoms of its left side are the holes.
struct Production {
  uint32_t lemma = 0;
  Item head;
  bool has_cell = true;
};

/// How the pieces of a rule's cells and calls make up a reading. Those pieces are numbered in order.
struct Assembly {
  Vars choices;  ///< a production for each cell, a reading for each call, and maybe a production without a cell
  Vars heads;    ///< for each piece of the reading: the piece that has its head
  /// For each hole of the pieces: the piece that fills it or, counting on from the pieces, the hole of the reading that
  /// it is.
  Vars fillers;
};

struct Transition {
  RuleRef rule;  ///< without a predicate for the left side of the entailment
  Vars children;
  uint32_t result = 0;
  std::vector<Assembly> assemblies;  ///< for each reading of the result; the left side has one, the right side itself
};

struct FixedPoint {
  std::vector<Production> productions;
  std::vector<State> states;
  std::vector<Transition> transitions;
};

/// The item as a formula whose free variables are all the variables of `body`.
Formula formula_of(const Item& item, const Formula& body, const Formula& right_side);

}  // namespace cairn::proof
