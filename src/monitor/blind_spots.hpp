// Why a formula that fails on the copied cells may still hold in memory.
#pragma once

#include <optional>

#include "match/result.hpp"
#include "monitor/typing.hpp"

namespace cairn::monitor {

/// Describes a pointer that the formula may have to follow, and that leads to memory in which a struct can be that the
/// monitor does not know of. Nothing if there is none.
std::optional<std::string> pointer_out_of_sight(Registry& registry, const Typing& typing, const Captured& captured,
                                                const match::Mismatch& mismatch);

/// Whether each cell that the formula can describe is reached from its free variables, by the fields that it mentions.
/// `exists p: p |-> node{.next = x}` is a formula of which that is not so.
bool leads_to_its_cells(const Definitions& definitions, const Formula& formula);

}  // namespace cairn::monitor
