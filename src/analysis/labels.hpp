// The product of the program with the automaton of a formula's violations. At each moment that the formula sees, a
// symbolic state takes every transition that its atoms may allow. Shapes are decided by the solver for entailments.
#pragma once

#include <map>

#include "analysis/executor.hpp"
#include "analysis/paths.hpp"
#include "analysis/scene.hpp"
#include "ltl/buchi.hpp"

namespace cairn::analysis {

class Labeller : public Observer {
 public:
  /// In `State::accepted`, beside the automaton's conditions: a moment was seen.
  static constexpr uint32_t kMoment = 1U << 31U;

  /// With `hasty`, shapes are left open until the program has terminated, which is often enough.
  Labeller(const Scene& scene, const Subject& subject, const ltl::Formula& formula, ltl::Buchi& buchi, Domain& domain,
           bool hasty, Budget& budget);

  void observe(State state, std::vector<State>& next) override;
  void finish(State state, std::vector<State>& next) override;

  /// Whether haste has made a difference.
  bool skipped() const { return skipped_; }
  /// The last atom that a state did not settle.
  const std::string& unsettled() const { return unsettled_; }

 private:
  /// A term's value; or none, as when a field of null is asked for; or one that is not known.
  struct Reading {
    Truth defined = Truth::yes;
    Value value;
  };
  /// Thrown for a cell that a term needs explicit.
  struct Folded {
    uint32_t object;
  };

  bool unfolds(State& state, std::vector<State>& next, const std::function<void()>& work);
  Reading read(const Origin& origin) const;
  Reading read(const ltl::Term& term) const;
  Reading field_of(const Reading& base,
                   const std::function<const program::Record::Field*(const program::Record&)>& pick) const;
  Truth same(const Reading& a, const Reading& b) const;
  Truth evaluate(uint32_t number);
  Truth preserved() const;
  Truth path(const ltl::Atom& atom);
  Truth garbage_free(const ltl::Atom& atom) const;
  Truth shape(uint32_t number);
  std::optional<State> present_heap() const;
  Paths& paths_along(const std::vector<std::string>& fields);
  bool may_be(ltl::Letter atoms, Truth truth);
  bool may_stutter(uint32_t automaton);

  const Scene& scene_;
  const Subject& subject_;
  const ltl::Formula& formula_;
  ltl::Buchi& buchi_;
  Domain& domain_;
  bool hasty_;
  Budget& budget_;
  ltl::Letter shapes_ = 0;
  bool has_hidden_calls_ = false;
  bool skipped_ = false;
  std::string unsettled_;
  std::map<std::vector<std::string>, Paths> paths_;
  std::map<Words, Truth> known_shapes_;

  const State* state_ = nullptr;
  bool terminated_ = false;
  std::vector<std::optional<Truth>> truths_;
};

}  // namespace cairn::analysis
