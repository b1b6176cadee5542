// What the pointers of a symbolic state lead to. The domain may be null if no part is folded.
#pragma once

#include "analysis/domain.hpp"

namespace cairn::analysis {

/// For each inner object, the root of its part; for the others, kNone. The parts are open.
std::vector<uint32_t> owners_in(const State& state, const Domain* domain);

/// Whether some heap that the state stands for may have a block to which no path leads from these objects.
bool may_leak(const State& state, std::vector<uint32_t> roots, const Domain* domain);

bool has_heap_blocks(const State& state);

/// Takes out the objects that nothing leads to. A part stays whole if any of its cells is needed.
void drop_garbage(State& state, const Domain* domain);

/// Numbers the objects as a search from the roots meets them, so that equal heaps get equal numbers.
void renumber(State& state);

}  // namespace cairn::analysis
