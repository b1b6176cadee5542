// What a proof about threads has found each lock to guard.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/shapes/domain.hpp"
#include "analysis/state/subject.hpp"
#include "analysis/threads/lessons.hpp"

namespace cairn::analysis {

/// The variables and fields that are written while they are shared, by the lock that all accesses to them then hold.
std::vector<Guard> guards_of(const program::Program& program, const Lessons& lessons);

/// For each lock in a global, a predicate that holds of the globals that it guards, and of the heap behind them,
/// whenever no thread has the lock. `states` are those of the proof.
Invariants lock_invariants(const Subject& subject, const Lessons& lessons, const std::vector<State>& states,
                           Domain& domain, Budget& budget);

}  // namespace cairn::analysis
