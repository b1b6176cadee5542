// The grammar, refined by labels (Arndt, Jansen, Katoen, Matheja and Noll, CAV 2018).
//
// An edge stands for those unfoldings of a call that have one label, so a heap of cells and edges is labelled without a
// look into any edge. The engine finds each nonterminal's labels once. Folding and unfolding keep labels exact, even
// where a lemma is weaker than an equivalence.
//
// A *body* is a formula whose calls name edges, by their numbers, and have distinct variables as arguments.
#pragma once

#include "grammar/grammar.hpp"
#include "grammar/labels.hpp"

namespace cairn::grammar {

struct Edge {
  PredicateId nonterminal;
  Vars wiring;  ///< for each parameter, a port or nil. Ports count from 1, and the inside ones come first.
  automata::State label = 0;
  uint32_t arity = 0;
  uint32_t inside = 0;
};

class Edges {
 public:
  Edges(Grammar& grammar, const std::vector<automata::PathStates::Filter>& views, Budget& budget)
      : grammar_(grammar), labels_(views), budget_(budget) {}

  const Edge& operator[](uint32_t number) const { return edges_[number]; }
  const Labels& labels() const { return labels_; }

  /// An edge that includes these atoms of a body. Its arguments are the ports, and perhaps some more of the cells.
  std::optional<Call> fold(Atoms atoms, const Vars& ports);

  /// Bodies over the edge's ports that together include it. An inside port is the source of a cell in each of them;
  /// with nil in its place, they are the grammar's own rules.
  const std::vector<Formula>& unfold(uint32_t number, Var port);

 private:
  /// The call as an edge with no label yet, and what its ports are.
  std::pair<Edge, Vars> edge_of(const Call& call) const;
  uint32_t number_of(Edge edge, automata::State label);
  automata::State label_of(const Formula& body);
  const std::vector<automata::State>& labels_of(PredicateId nonterminal);
  /// An edge for each label that the call can have.
  std::vector<Call> refined(const Call& call);

  Grammar& grammar_;
  Labels labels_;
  Budget& budget_;
  Interner numbers_;
  std::deque<Edge> edges_;
  std::map<PredicateId, std::vector<automata::State>> labels_by_nonterminal_;
  std::map<std::pair<uint32_t, Var>, std::vector<Formula>> unfolded_;
};

}  // namespace cairn::grammar
