// Proves that no run breaks a safety property, or finds one that does.
//
// Three searches take turns, with ever longer ones: random runs, an exact exploration, and abstract explorations. When
// an abstract one raises an alarm, the inputs of its path are replayed. If the run does not fail, the abstraction was
// too coarse, and a finer one takes over (after Holík, Hruška, Lengál, Rogalewicz and Vojnar, VMCAI 2017).
#pragma once

#include "analysis/explore/explorer.hpp"
#include "analysis/safety/ladder.hpp"
#include "analysis/safety/result.hpp"

namespace cairn::analysis {

/// An abstract exploration, and once it is finished a proof.
struct Exploration {
  Exploration(const Subject& subject, Property property, Links& links, const Precision& chosen, Budget& budget)
      : precision(chosen),
        domain(make_domain(subject, links, chosen, {}, budget)),
        explorer(subject, property, *domain, chosen, monitor, budget) {
    explorer.start(subject.initial_state());
  }

  Precision precision;
  std::unique_ptr<Domain> domain;
  Monitor monitor;
  Explorer explorer;
};

struct Safety {
  Result result;
  std::unique_ptr<Exploration> proof;  ///< null if there is none, or all runs could be enumerated
  bool only_run_ends = false;
};

/// For termination, the property is that no run misbehaves. With `need_invariants`, enumerating the runs is the last
/// resort, and not the first. `links` must outlive the proof.
Safety prove_safety(const Subject& subject, Property property, Links& links, bool need_invariants,
                    const Progress& progress, Budget& budget);

}  // namespace cairn::analysis
