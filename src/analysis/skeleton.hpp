// The skeleton of a state at a checkpoint: all that two states must have in common to be joined.
#pragma once

#include "analysis/domain.hpp"
#include "analysis/precision.hpp"
#include "analysis/subject.hpp"

namespace cairn::analysis {

/// Numbers the state's symbols in order of use, and appends its skeleton. The objects must be renumbered. With a
/// precision the parts are closed, and integers outside a finite set become symbols, whose ranges are left to the
/// join; with none, nothing is lost but the links between symbols.
void append_skeleton(State& state, const Subject& subject, const Domain* domain, const Precision* precision,
                     Words& key);

/// Widens `known` so that it includes `fresh`, which has the same skeleton, and tells whether it had to.
bool widen(State& known, const State& fresh, const Subject& subject, Domain& domain);

}  // namespace cairn::analysis
