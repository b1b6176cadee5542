// The case analysis for entailments between points-to atoms and acyclic list segments.
//
// Once it is known which variables are equal, the left side is a graph with at most one edge out of each node, and
// each segment on the right must follow a path in it (Navarro Pérez and Rybalchenko, APLAS 2013). So all the cost is in
// the case split on aliasing. This version splits only on an equality that stops a walk. A walk passes a segment of the
// left side without asking whether it is empty if the end of the walk is allocated elsewhere. A cell on the right binds
// the existentials in its fields, for which a segment on the left may have to give up its first cell. The steps taken
// are the proof.
#pragma once

#include <optional>

#include "logic/segment.hpp"
#include "proof/proof.hpp"
#include "support/budget.hpp"
#include "support/partition.hpp"

namespace cairn::solver {

class SegmentCases {
 public:
  SegmentCases(const Definitions& definitions, const Formula& left, const Formula& right, Budget& budget);

  /// Whether the sides have only whole cells, segments and comparisons of pointers, and cells at known addresses
  /// determine the right side's existentials.
  bool applies() const { return applies_; }
  /// The steps of a proof, or nothing if some case has a countermodel.
  std::optional<std::vector<proof::Step>> prove();
  /// That case, with one cell for each segment or, if `longer`, with two for the one that stopped the walk. If the
  /// right side accepts the first of these, it rejects the second. Cases with empty segments are tried first, so there
  /// is no cell to spare.
  Formula unfolding(bool longer);

 private:
  /// A cell or a segment.
  struct Edge {
    Var from = kNil;
    Var to = kNil;        ///< of a segment
    uint32_t number = 0;  ///< of the atom, in the proof
    const PointsTo* cell = nullptr;
    Var shift = 0;  ///< from the variables of `cell`, which may be a rule's, to those of the case
    PredicateId predicate;
    Segment segment;
    bool nonempty = false;
    bool used = false;
  };
  using Edges = absl::InlinedVector<Edge, 6>;
  struct Case {
    Partition classes;
    absl::InlinedVector<VarPair, 8> distinct;
    Edges left;
    uint32_t next_atom = 0;
    Var next_variable = 0;
  };
  enum class Walk { done, undecided, needs_cell, failed };

  bool add_edges(const Formula& side, uint32_t first_number, Edges& edges) const;
  bool order_right_edges();

  Var find(Var variable) { return now_.classes.find(variable); }
  Var find_right(Var variable);
  bool is_taken(Var root) const { return root == kNil || owner_[root] != kNone; }
  bool apart(Var a, Var b) const;
  bool propagate();
  bool find_doubtful_segment();
  bool find_smaller_case();
  void split();
  void unfold_blamed();

  Walk ask(Var a, Var b);
  Walk walk_all();
  Edge* take_edge(Var from);
  Walk walk_cell(const Edge& wanted);
  Walk walk_segment(Edge wanted, uint32_t& next_atom);

  const Definitions& definitions_;
  const Formula& left_;
  const Formula& right_;
  Budget& budget_;
  bool applies_ = false;
  Edges wanted_;
  std::vector<proof::Step> steps_;
  Case now_;
  std::vector<Case> open_;
  absl::InlinedVector<uint32_t, 16> owner_;  ///< the nonempty left edge out of each class
  absl::InlinedVector<uint32_t, 16> out_;    ///< the same, with those that may be empty
  Vars bound_;                               ///< the values of the right side's existentials, or kNone
  VarPair question_;
  uint32_t blamed_ = kNone;  ///< the left segment that stopped the walk
  Var inside_ = kNone;       ///< what it could not rule out as one of its cells
};

}  // namespace cairn::solver
