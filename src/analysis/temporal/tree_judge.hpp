// Confirms that the cells of one record form a balanced tree in a symbolic state.
//
// A walk down from the root has to meet each of them once. At a folded part it asks of each unfolding, by induction,
// that it is a piece of such a tree between the part's ports. The ranks within a part are right by the gauge's fact, so
// only those at its ports are compared.
#pragma once

#include <map>
#include <set>

#include "analysis/shapes/domain.hpp"
#include "analysis/shapes/gauges/balanced_trees.hpp"

namespace cairn::analysis {

class TreeJudge {
 public:
  /// The domain has the trees' gauge, or none.
  TreeJudge(const BalancedTrees& trees, uint32_t word, Domain& domain, Budget& budget)
      : trees_(trees), word_(word), domain_(domain), budget_(budget) {}

  /// False may mean that it is not known.
  bool confirms(const State& state);

 private:
  struct Walk {
    const State& heap;
    /// In an unfolding, the parent of each port that is an exit.
    std::map<uint32_t, Value> parents;
    bool is_unfolding = false;
    std::set<uint32_t> met;
  };

  /// The rank of the tree at the link; nothing if it may be none, or have another parent.
  std::optional<Linear> descend(Walk& walk, const Value& link, const Value& parent);
  std::optional<Linear> descend_part(Walk& walk, const Object& part, const Value& parent);
  bool has_met_all(const Walk& walk);
  /// `parents` has the number of a port for the root and for each exit, and otherwise kNone, which is null too.
  bool is_piece(uint32_t part, const Words& parents);
  Value parent_of(const Walk& walk, uint32_t object);
  bool may_have_tree_cells(const Object& object);
  const std::vector<State>& unfoldings(uint32_t part);

  const BalancedTrees& trees_;
  uint32_t word_;
  Domain& domain_;
  Budget& budget_;
  std::map<uint32_t, std::vector<State>> unfoldings_;
  std::set<std::pair<uint32_t, Words>> pieces_;  ///< proved, or assumed by a proof that is under way
};

}  // namespace cairn::analysis
