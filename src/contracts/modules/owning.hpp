// A second contract for each function of a container, for callers who put blocks of their own into it.
//
// The first contract says nothing of what a `void *` field holds. In the second, each cell owns an *item* there: a
// block of the heap that the function can pass on or free, but neither look into nor make. So what is proved holds for
// items of any type.
#pragma once

#include "contracts/proving/proof.hpp"
#include "contracts/sampling/caller/library.hpp"

namespace cairn::contracts {

/// The same shapes, where each list or tree with just one `void *` owns items, and a callback that it keeps for two
/// `void *` gets only those. Empty if there is no such.
Shapes with_items(const Library& library, Shapes shapes);

/// `owning` have items. Each struct among them with just one callback of the type of `free` gets this `destructor`
/// there. Empty if there is no such.
Shapes with_destructors(const Library& library, Shapes owning, uint32_t destructor);

/// Shapes with items, of which those whose names have the prefix are new.
struct ItemShapes {
  const Shapes& shapes;
  std::string_view prefix;
  uint32_t destructor;
};

/// `plain` is the function's proved contract. Nothing if that has none of the new shapes, or if the function may lose
/// an item.
std::optional<Contract> owning_contract(const Library& library, uint32_t signature, const ItemShapes& items,
                                        const Contract& plain, const analysis::Subject& subject, Budget& budget);

}  // namespace cairn::contracts
