// Checks what the steps of a proof take for granted.
#pragma once

#include "proof/proof.hpp"
#include "smt/arithmetic.hpp"

namespace cairn::certify {

// These throw Flaw.

/// Every number is in range, and every variable is used by its sort.
void require_well_formed(const Definitions& definitions, const proof::Statement& statement);

/// Each rule meets its predicate's invariant if its calls meet theirs.
void require_inductive(const Definitions& definitions, const proof::Invariants& invariants,
                       smt::Arithmetic& arithmetic);

}  // namespace cairn::certify
