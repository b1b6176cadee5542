// Decides whether a model satisfies a tree of formulas, by the definitions of the connectives.
//
// The variables of quantifiers stay unknown until a cell or an equation fixes them. So a formula on a heap does not
// come to true or false at once, but to a pure formula about its unknowns, which `pure_truth.hpp` settles in the end.
// Symbolic heaps with calls go to the Matcher. Where a search has to be cut short, the outcome is a doubt: a truth
// value that stays unknown, and that may turn out not to matter.
#pragma once

#include <functional>
#include <memory>

#include "tree/flattening.hpp"
#include "tree/model.hpp"

namespace cairn::match {

/// Problem and model must outlive it.
class Evaluator {
 public:
  Evaluator(tree::Problem& problem, const tree::Model& model, Budget& budget);

  /// On the model's heap. Gives up (GiveUp) if that is not decided.
  bool holds(tree::Term formula);
  /// The constant that a term without bound variables comes to.
  tree::Term value_of(tree::Term term);

 private:
  /// Returns whether the search can stop.
  using Visitor = std::function<bool(const tree::Cells&)>;
  /// A formula as a symbolic heap, for the Matcher.
  using Delegate = tree::Flattening::Entailment;

  tree::Term evaluate(tree::Term formula, const tree::Cells& heap);
  tree::Term evaluate_conjunction(tree::Term formula, const tree::Cells& heap);
  tree::Term evaluate_quantifier(tree::Term formula, const tree::Cells& heap);
  tree::Term evaluate_separation(tree::Term formula, const tree::Cells& heap);
  std::optional<tree::Term> evaluate_known_cells(tree::Term separation, const tree::Cells& heap);
  tree::Term evaluate_call(tree::Term call, const tree::Cells& heap);
  tree::Term assuming(tree::Term condition, tree::Term formula);
  tree::Term doubt(std::string reason);

  unsigned freedom_of(tree::Term formula);
  bool each_part(tree::Term formula, const tree::Cells& heap, const Visitor& visitor);
  bool each_subset(const tree::Cells& heap, const Visitor& visitor);
  Delegate* delegate_for(tree::Term formula, const tree::Cells& heap);
  bool run(Delegate& delegate, const tree::Cells& heap, const Visitor* visitor);

  // wands.cpp
  tree::Term evaluate_wand(tree::Term wand, const tree::Cells& heap);
  std::optional<std::vector<tree::Cells>> listed_heaps(tree::Term formula, const tree::Cells& heap,
                                                       uint32_t unfoldings);
  bool each_extension(tree::Term wand, const tree::Cells& heap, const Visitor& visitor);
  bool name_cells(tree::Cells& extension, tree::Term wand, const tree::Cells& heap, bool all_need_names);
  tree::Term fits_beside(const tree::Cells& extension, const tree::Cells& heap);

  tree::Problem& problem_;
  tree::Terms& terms_;
  const tree::Model& model_;
  Budget& budget_;
  tree::Valuation valuation_;
  std::optional<tree::Flattening> flattening_;
  std::map<tree::Term, std::unique_ptr<Delegate>> delegates_;
  std::map<std::pair<tree::Term, tree::Cells>, tree::Term> known_;  ///< for small heaps
  tree::TermList doubts_;                                           ///< in the order of their numbers
  std::string reason_for_doubt_;
  uint32_t depth_ = 0;
  /// The calls around the formula at hand that were unfolded on a heap of one size, and that size.
  std::pair<uint32_t, size_t> idle_calls_{0, 0};
};

}  // namespace cairn::match
