// Adds to a state any memory that a clause describes, in place of the parcels that were handed over.
#pragma once

#include "contracts/assuming/valuation.hpp"

namespace cairn::contracts {

/// Binds all variables that the clause names. An address that is bound already has to be that of a parcel, which is
/// then returned. Throws Impossible, or gives up (GiveUp) if it is not known what lies at such an address.
void make(const Clause& clause, std::vector<Binding> free, Valuation& valuation);

/// Frees the parcels that were not returned. They may live on within a structure, but the program cannot know where.
/// Gives up if one is no block of the heap.
void free_the_rest(Valuation& valuation);

}  // namespace cairn::contracts
