// Endless runs of the product that its automaton may accept.
//
// An endless run stays in one component of the graph of checkpoints, and passes a loop or a recursive call for ever.
// Abstraction adds such runs, so a component is harmless if all its loops and recursions are proved to end. A return
// leads to every caller of the summary, which only adds cycles.
#pragma once

#include "analysis/staging/staged_program.hpp"
#include "analysis/temporal/labels.hpp"
#include "analysis/termination/measures.hpp"
#include "ltl/buchi.hpp"

namespace cairn::analysis {

class AcceptingCycles {
 public:
  AcceptingCycles(const StagedProgram& staged, const Subject& subject, Budget& budget)
      : staged_(staged), subject_(subject), budget_(budget) {}

  /// Of a finished exploration. Raises an Alarm if one is left.
  void require_none(const Explorer& explorer, const Labeller& labeller, const ltl::Buchi& buchi);

 private:
  void require_end(program::Place place, bool recursion, const State& state);
  void require_hidden_calls_to_end(const State& state);

  const StagedProgram& staged_;
  const Subject& subject_;
  Budget& budget_;
  program::Program unwatched_;
  std::optional<Subject> unwatched_subject_;
  std::optional<Measures> measures_;
};

}  // namespace cairn::analysis
