// What the pointers of a symbolic state lead to.
#pragma once

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

/// For each inner object, the root of its part; for the others, kNone. The parts are open.
std::vector<uint32_t> owners_in(const State& state, const Shapes& shapes);

std::vector<uint32_t> roots_of(const State& state);
std::vector<bool> reached_from(const State& state, std::vector<uint32_t> roots, const Shapes& shapes);

/// Clears the registers that are never read again; those that are variables and hold a block only if `named` is set.
/// With `waiting`, the last frame has passed its arguments to a callee, as all the others have.
void clear_dead(State& state, const Subject& subject, bool waiting, bool named);

/// Whether some heap that the state stands for may have a block to which no path leads from these objects.
bool may_leak(const State& state, std::vector<uint32_t> roots, const Shapes& shapes);

bool has_heap_blocks(const State& state, const Shapes& shapes);

/// Whether an owned value or an element of the cell may own a block that can be lost.
bool owns_blocks(const Value& value, const Shapes& shapes);
bool owns_blocks(const State& state, const Segment& segment, const Shapes& shapes);
bool owns_blocks(const State& state, const Object& cell, const Shapes& shapes);

/// Takes out the objects that nothing leads to. A part stays whole if any of its cells is needed.
void drop_garbage(State& state, const Shapes& shapes);

/// The same for the strings of the environment alone, which are never lost.
void drop_given_strings(State& state, const Shapes& shapes);

/// Numbers the objects as a search from the roots meets them, so that equal heaps get equal numbers.
void renumber(State& state);

}  // namespace cairn::analysis
