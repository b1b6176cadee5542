// Definite paths, for the automata that ask about reachability.
#pragma once

#include <functional>

#include "automata/automaton.hpp"
#include "support/graph.hpp"

namespace cairn::automata {

/// A state lists the pairs of parameters (nil as 0) with a path of one step or more between them. A path can enter
/// and leave a callee's unfolding only at its parameters, so those pairs are all that its caller needs.
class PathStates {
 public:
  /// The state of an unfolding that violates the property whatever is added to it.
  static constexpr State kViolated = kNone;

  /// Whether paths may use this field of the record.
  using Filter = std::function<bool(RecordId, uint32_t field)>;

  explicit PathStates(Filter follows = {}) : follows_(std::move(follows)) {}

  static bool inherits_violation(const Step& step);
  /// Whether the rule has an existential that no parameter reaches in the graph.
  static bool has_garbage(const Step& step, const Graph& graph);
  /// The edges between the classes that Aliasing::cell_of() names.
  Graph graph_of(const Step& step) const;
  State state_of(const Step& step, const Graph& graph);
  bool has_path(State state, Var from, Var to) const;

 private:
  Filter follows_;
  Interner states_;
};

}  // namespace cairn::automata
