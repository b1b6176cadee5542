// Folding and unfolding. A snapshot is the tuple of the values under a predicate's body, with a fixed value for each
// part whose permission is not held, so equal contents give equal snapshots and functions of them are framed.
#pragma once

#include "viper/evaluation/part.hpp"

namespace cairn::viper {

class Predicates : public EvaluatorPart {
 public:
  using EvaluatorPart::EvaluatorPart;

  void fold(const Node& access, const Context& context, Heap& heap);
  void unfold(const Node& access, const Context& context, Heap& heap, bool permissions_only = false);
  Term unfolding(const Node& node, const Context& context);
  /// An instance of the predicate, as a termination measure.
  Term instance(const Member& predicate, Term snapshot, TermSpan arguments);

 private:
  Claim predicate_claim(const Node& access, const Context& context);
  Context body_context(const Claim& claim, const Context& context, Store& store);

  std::vector<const Member*> unfoldings_;  ///< whose bodies are being inhaled
};

}  // namespace cairn::viper
