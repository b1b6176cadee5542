// Which cells belong to which thread.
//
// If a state shows all threads, a cell is a thread's own if nothing else leads to it. With a crowd that cannot be seen,
// so there is a rule: a cell is *linked*, and shared, while a global or an anchor leads to it, and then belongs to the
// thread that has unlinked it. The pointers that others still have to it are *stale*, and may only be read through.
// The witness shows that each thread keeps the rule.
#pragma once

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"
#include "analysis/threads/company.hpp"
#include "analysis/threads/discipline.hpp"

namespace cairn::analysis {

using Region = std::vector<bool>;

inline bool is_living(const Object& object) { return object.form <= Form::inner; }
inline bool is_folded(const Object& object) { return object.form == Form::part || object.form == Form::inner; }

std::vector<uint32_t> roots_of_thread(const State& state, const Company& company, size_t thread);
Region linked_in(const State& state, const Company& company, const Shapes& shapes);
/// What the globals and the threads that do not run lead to.
Region known_to_others(const State& state, const Company& company, const Shapes& shapes);
/// What the thread leads to without passing a cell that is linked, or that one of its stale pointers leads to.
Region own_region(const State& state, const Company& company, size_t thread, const Region& linked,
                  const Shapes& shapes);
/// The cells outside its own region that the thread points to, but for globals.
std::vector<Borrowed> borrowed_by(const State& state, const Company& company, size_t thread, const Region& own,
                                  const Region& linked);

/// For the running thread.
Tenure tenure_of(const State& state, const Company& company, uint32_t object, bool expects_crowd, const Shapes& shapes);

/// Whether a block may be lost. What only a company's notes on locks, anchors and singles lead to is.
bool may_have_leaked(const State& state, const Company& company, const Shapes& shapes);

/// Turns the cell's pointers to the objects of a region into integers of which only that they are not 0 is known.
void blur_pointers(State& state, uint32_t cell, const Region& targets, unsigned pointer_bits);
Value unknown_address(State& state, unsigned pointer_bits);

}  // namespace cairn::analysis
