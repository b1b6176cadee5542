#include "analysis/threads/regions.hpp"

#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

void add_root(std::vector<uint32_t>& roots, const Value& value) {
  if (value.is_pointer()) roots.push_back(value.id);
}

std::vector<uint32_t> global_roots(const State& state) {
  std::vector<uint32_t> roots;
  for (const Value& value : state.globals) add_root(roots, value);
  return roots;
}

Region behind_stale_pointers(const State& state, const ThreadState& thread, const Shapes& shapes) {
  std::vector<uint32_t> roots;
  for (const Borrowed& borrowed : thread.borrowed) {
    if (borrowed.is_stale) add_root(roots, borrowed.cell);
  }
  return roots.empty() ? Region(state.objects.size()) : reached_from(state, std::move(roots), shapes);
}

}  // namespace

std::vector<uint32_t> roots_of_thread(const State& state, const Company& company, size_t thread) {
  std::vector<uint32_t> roots;
  const CallStack stack = copy_stack(state, company, thread);
  for (const Value& value : stack.registers) add_root(roots, value);
  for (const Value& value : stack.locals) add_root(roots, value);
  for (const HeldLock& lock : company.threads[thread].locks) add_root(roots, lock.address);
  add_root(roots, company.threads[thread].result);
  return roots;
}

Region linked_in(const State& state, const Company& company, const Shapes& shapes) {
  std::vector<uint32_t> roots = global_roots(state);
  for (const auto& [number, value] : company.anchors) add_root(roots, value);
  return reached_from(state, std::move(roots), shapes);
}

Region known_to_others(const State& state, const Company& company, const Shapes& shapes) {
  std::vector<uint32_t> roots = global_roots(state);
  for (size_t thread = 0; thread + 1 < company.threads.size(); ++thread)
    std::ranges::copy(roots_of_thread(state, company, thread), std::back_inserter(roots));
  return reached_from(state, std::move(roots), shapes);
}

Region own_region(const State& state, const Company& company, size_t thread, const Region& linked,
                  const Shapes& shapes) {
  const Region stale = behind_stale_pointers(state, company.threads[thread], shapes);
  const std::vector<uint32_t> owners = owners_in(state, shapes);
  Region own(state.objects.size());
  for (std::vector<uint32_t> pending = roots_of_thread(state, company, thread); !pending.empty();) {
    const uint32_t number = pending.back();
    pending.pop_back();
    if (own[number] || linked[number] || stale[number] || !is_living(state.objects[number])) continue;
    own[number] = true;
    if (owners[number] != kNone) pending.push_back(owners[number]);
    Object::for_targets(state.objects[number], [&](uint32_t target) { pending.push_back(target); });
  }
  for (uint32_t number = 0; number < count(owners); ++number) {
    if (owners[number] != kNone && own[number] != own[owners[number]])
      throw GiveUp("a structure is shared in part, in a way that does not fold");
  }
  return own;
}

std::vector<Borrowed> borrowed_by(const State& state, const Company& company, size_t thread, const Region& own,
                                  const Region& linked) {
  std::vector<Borrowed> borrowed;
  std::vector<uint32_t> met = roots_of_thread(state, company, thread);
  Region seen(state.objects.size());
  for (size_t next = 0; next < met.size(); ++next) {
    const uint32_t number = met[next];
    const Object& object = state.objects[number];
    if (seen[number] || !is_living(object) || (object.form == Form::cell && object.storage == Storage::global))
      continue;
    seen[number] = true;
    if (own[number]) {
      Object::for_targets(object, [&](uint32_t target) { met.push_back(target); });
    } else {
      borrowed.push_back({Value::pointer(number), !linked[number]});
    }
  }
  // A part that is reached only through a cell within it.
  for (uint32_t number = 0; number < count(own); ++number) {
    if (own[number] && !seen[number]) throw GiveUp("a thread's own structure is held in a way that does not fold");
  }
  return borrowed;
}

Tenure tenure_of(const State& state, const Company& company, uint32_t object, bool expects_crowd,
                 const Shapes& shapes) {
  const Object& cell = state.objects[object];
  if (cell.form == Form::cell && cell.storage == Storage::global) return Tenure::shared;
  if (!expects_crowd) return known_to_others(state, company, shapes)[object] ? Tenure::shared : Tenure::own;
  if (linked_in(state, company, shapes)[object]) return Tenure::shared;
  const ThreadState& thread = company.running();
  if (behind_stale_pointers(state, thread, shapes)[object]) return Tenure::stale;
  // Others have not seen yet that it is unlinked, and never will if it is linked again in this transaction.
  const Transaction& transaction = company.transaction;
  if (cell.storage == Storage::local && !transaction.unlinks) return Tenure::own;
  if (transaction.unlinks && (!transaction.is_committed || thread.depth > 0)) return Tenure::shared;
  return thread.has_taken || transaction.unlinks ? Tenure::taken : Tenure::own;
}

bool may_have_leaked(const State& state, const Company& company, const Shapes& shapes) {
  std::vector<uint32_t> roots = global_roots(state);
  for (const Value& value : state.registers) add_root(roots, value);
  for (const Value& value : state.locals) add_root(roots, value);
  for (const ThreadState& thread : company.threads) {
    add_root(roots, thread.handle);
    add_root(roots, thread.result);
    for (const Borrowed& borrowed : thread.borrowed) {
      if (borrowed.is_stale) add_root(roots, borrowed.cell);
    }
  }
  return may_leak(state, std::move(roots), shapes);
}

Value unknown_address(State& state, unsigned pointer_bits) {
  Range range = Range::all(pointer_bits);
  range.hole = 0;
  return state.integer(range);
}

void blur_pointers(State& state, uint32_t cell, const Region& targets, unsigned pointer_bits) {
  Object::for_values(state.objects[cell], [&](Value& value) {
    if (value.is_pointer() && targets[value.id] && state.objects[value.id].storage != Storage::global)
      value = unknown_address(state, pointer_bits);
  });
}

}  // namespace cairn::analysis
