// Heaps as hypergraphs, whose edges are calls of the user's predicates (Arndt, Jansen, Katoen, Matheja and Noll, CAV
// 2018).
//
// To hide a cell that no variable points to, all atoms that name it are folded into one edge. If no edge includes them,
// the atoms around a neighbour join in, and so on up to a small bound. Cells are tried in their canonical order, so
// equal states fold alike. Edges are never joined: two states merge if their skeletons are equal.
#pragma once

#include "analysis/shapes/arrays.hpp"
#include "analysis/shapes/domain.hpp"
#include "analysis/shapes/given_shapes.hpp"
#include "analysis/shapes/links.hpp"
#include "grammar/edges.hpp"

namespace cairn::analysis {

class GrammarDomain : public Domain {
 public:
  GrammarDomain(const Subject& subject, Links links, const Precision& precision, Views views, Budget& budget);

  void expose(State state, uint32_t object, std::vector<State>& cases) override;
  void close(State state, bool owning, std::vector<State>& cases) override;
  const forest::Signature& signature(uint32_t part) const override { return parts_[part].signature; }
  bool points_back(const Object& cell, const Field& field) const override { return links_.points_back(cell, field); }

  std::vector<State> unfoldings(uint32_t part) override;
  Rules rules_below(const std::vector<uint32_t>& parts) override;
  bool includes(uint32_t large, uint32_t small) override { return large == small; }
  std::optional<PathSummaries> label(uint32_t part, const std::vector<std::string>& fields) const override;

  void distinguish(const Precision& precision) override { keeps_pinned_cells_ = precision.trees.top; }
  size_t letter_count() const override { return parts_.size(); }

 private:
  struct Part {
    uint32_t edge;
    /// No less, as a number or as bits, than any of its cells has had.
    /// To count too many only makes termination harder to prove.
    uint8_t visits;
    forest::Signature signature;
  };
  /// Cells and parts, by the numbers of their objects, in order.
  using Atoms = absl::InlinedVector<uint32_t, 8>;
  /// What folding needs to know of an object.
  struct Node {
    RecordId letter;  ///< of a cell that may be folded
    Atoms atoms;      ///< that name it, its own included
    bool hideable = true;
  };

  std::vector<automata::PathStates::Filter> filters() const;
  uint32_t part_of(uint32_t edge, uint8_t visits);
  void instantiate(State& state, const Formula& body, Ports names, uint8_t visits);
  std::vector<Node> nodes_of(const State& state) const;
  bool fold_once(State& state);
  bool fold(State& state, const std::vector<Node>& nodes, const Atoms& atoms);

  GivenShapes& shapes_;
  Precision precision_;
  Arrays arrays_;
  Links links_;
  bool keeps_pinned_cells_;
  Views views_;
  Budget& budget_;
  size_t most_atoms_;
  grammar::Edges edges_;
  std::deque<Part> parts_;
  absl::flat_hash_map<std::pair<uint32_t, uint8_t>, uint32_t> part_numbers_;
  absl::flat_hash_map<Words, std::optional<cairn::Call>> folded_;
};

}  // namespace cairn::analysis
