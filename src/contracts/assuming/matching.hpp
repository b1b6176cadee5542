// Finds a part of a state that certainly satisfies a clause. The atoms are taken in an order in which each one's
// address is known, so there is no search.
#pragma once

#include "contracts/assuming/valuation.hpp"

namespace cairn::contracts {

/// Binds further variables, and lists the memory as parcels. Whether it succeeds or not, it only unfolds the state and
/// tells cases apart. The free variables that are not bound are existential.
bool match(const Clause& clause, std::vector<Binding> free, Valuation& valuation);

}  // namespace cairn::contracts
