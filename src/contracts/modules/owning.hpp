// A second contract for each function of a container, for callers who put blocks of their own into it.
//
// The first contract says nothing of what a `void *` field holds. In the second, each cell owns an *item* there: a
// block of the heap that the function can pass on or free, but neither look into nor make. So what is proved holds for
// items of any type.
#pragma once

#include "contracts/proving/proof.hpp"
#include "contracts/sampling/library.hpp"

namespace cairn::contracts {

/// The same shapes, where each list or tree with just one `void *` owns items. Empty if there is no such.
Shapes with_items(const Library& library, Shapes shapes);

/// `shapes` have items, and `plain` is the function's proved contract. Nothing if that has no structure with items, or
/// if the function may lose one.
std::optional<Contract> owning_contract(const Library& library, uint32_t signature, const Shapes& shapes,
                                        const Contract& plain, const analysis::Subject& subject, Budget& budget);

}  // namespace cairn::contracts
