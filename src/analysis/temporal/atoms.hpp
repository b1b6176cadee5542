// The truth of a formula's atoms in a symbolic state.
//
// A summarised call has only its own part of the heap. The rest cannot change until the call returns, so the caller
// works out beforehand what the rest contributes to each atom, and the call inherits that.
#pragma once

#include <map>

#include "analysis/execute/local_heap.hpp"
#include "analysis/state/subject.hpp"
#include "analysis/temporal/paths.hpp"
#include "analysis/temporal/terms.hpp"
#include "analysis/temporal/tree_judge.hpp"

namespace cairn::analysis {

class AtomJudge {
 public:
  /// With `hasty`, shapes are left open until the program has terminated, which is often enough.
  AtomJudge(const StagedProgram& staged, const Subject& subject, const ltl::Formula& formula, Domain& domain,
            bool hasty, Budget& budget)
      : staged_(staged), subject_(subject), formula_(formula), domain_(domain), hasty_(hasty), budget_(budget) {}

  /// Throws Folded.
  Truth evaluate(const State& state, uint32_t number, bool terminated);

  /// Fills in the outer values and the inherited truths of the call's entry.
  void bequeath(const State& caller, Call& call);

  /// Whether haste has made a difference.
  bool skipped() const { return skipped_; }
  /// Whether a path led to cells that a call has left with its caller.
  bool left_the_call() const { return left_the_call_; }

 private:
  /// The atom's part of the inherited truths, at a position below `shared.size()`, or at that for null and other atoms.
  Truth inherited(const State& state, uint32_t atom, size_t position = SIZE_MAX) const;
  Truth is_in(const State& state, uint32_t number) const;
  Truth is_visited(const State& state, uint32_t number, const Reading& node) const;
  Truth preserved(const State& state, uint32_t number) const;
  Truth preserved_in_each_case(const State& state, uint32_t number);
  Truth path(const State& state, uint32_t number);
  Truth leads(const State& state, uint32_t number, uint32_t from, uint32_t to);
  Truth leads_from_within(const State& state, Paths& paths, uint32_t from, uint32_t to);
  Truth has_cycle(const State& state, uint32_t number);
  Truth garbage_free(const State& state, const ltl::Atom& atom) const;
  Truth shape(const State& state, uint32_t number, bool terminated);
  Truth entails_shape(State heap, uint32_t number);
  std::optional<State> present_heap(State state) const;
  Paths& paths_along(const std::vector<std::string>& fields);

  const StagedProgram& staged_;
  const Subject& subject_;
  const ltl::Formula& formula_;
  Domain& domain_;
  bool hasty_;
  Budget& budget_;
  bool skipped_ = false;
  bool left_the_call_ = false;
  std::map<std::vector<std::string>, Paths> paths_;
  std::map<Words, Truth> known_shapes_;
  std::optional<TreeJudge> trees_;
};

}  // namespace cairn::analysis
