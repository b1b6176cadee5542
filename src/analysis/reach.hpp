// What the pointers of a symbolic state lead to. The domain may be null if no part is folded.
#pragma once

#include "analysis/domain.hpp"
#include "analysis/subject.hpp"

namespace cairn::analysis {

/// For each inner object, the root of its part; for the others, kNone. The parts are open.
std::vector<uint32_t> owners_in(const State& state, const Domain* domain);

std::vector<uint32_t> roots_of(const State& state);
std::vector<bool> reached_from(const State& state, std::vector<uint32_t> roots, const Domain* domain);

/// Clears the registers that are never read again; those that are variables and hold a block only if `named` is set.
/// With `waiting`, the last frame has passed its arguments to a callee, as all the others have.
void clear_dead(State& state, const Subject& subject, bool waiting, bool named);

/// Makes orphans of few cells from which all garbage is reached, so that it stays.
void adopt_garbage(State& state, const Domain* domain);

/// Whether some heap that the state stands for may have a block to which no path leads from these objects.
bool may_leak(const State& state, std::vector<uint32_t> roots, const Domain* domain);

bool has_heap_blocks(const State& state);

/// Takes out the objects that nothing leads to. A part stays whole if any of its cells is needed.
void drop_garbage(State& state, const Domain* domain);

/// Numbers the objects as a search from the roots meets them, so that equal heaps get equal numbers.
void renumber(State& state);

}  // namespace cairn::analysis
