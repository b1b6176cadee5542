// The end of a transaction: who owns what from now on, and which threads go out of sight.
#include "analysis/state/reach.hpp"
#include "analysis/threads/interleaver.hpp"

namespace cairn::analysis {

namespace {

constexpr size_t kMostBystanders = 2;

// All states have to agree on what is linked, so none may lack a link that the witness makes in another.
void check_unfound(const State& state, const ThreadState& thread, const Region& linked) {
  const auto check = [&](const Value& value) {
    const auto is_it = [&](const Value& lost) {
      return state.numbers.is_zero(state.numbers.linear(value.term) - state.numbers.linear(lost.term));
    };
    if (value.is_symbol() && std::ranges::any_of(thread.unfound, is_it))
      throw GiveUp("a thread links shared cells at places that are not related");
  };
  for (size_t number = 0; number < linked.size() && !thread.unfound.empty(); ++number) {
    if (linked[number]) Object::for_values(state.objects[number], check);
  }
}

}  // namespace

void Interleaver::rest(State state, Company company) {
  if (state.numbers.is_contradictory()) return;
  budget_.tick(10 + 4 * state.objects.size());
  company.store_in(state);
  state.glimpses.clear();  // Other threads may write there now.
  forget_dead_variables(state, company);
  if (lessons_.policy.forgets_links && company.transaction.unlinks) {
    const Region linked = linked_in(state, company, shapes_);
    const Region own = own_region(state, company, company.threads.size() - 1, linked, shapes_);
    for (uint32_t number = 0; number < count(own); ++number) {
      if (own[number] && state.objects[number].storage == Storage::heap)
        blur_pointers(state, number, linked, program_.pointer_bits);
    }
  }
  if (lessons_.expects_crowd()) hand_over(state, company);
  const ThreadState& last = company.running();
  // The states that do not show the witness cover all that follows its end.
  if (last.standing == Standing::witness && last.has_ended) return;
  if (last.standing == Standing::witness &&
      !lessons_.is_crowded(location_of(state, company, company.threads.size() - 1)))
    note_effect(company);
  company.phase = Phase::resting;
  company.transaction = {};
  thin_out(state, company);
  sort_threads(state, company);
  if (company.is_alone()) {
    company.anchors.clear();
    for (ThreadState& thread : company.threads) thread.borrowed.clear();
  }
  std::erase_if(company.singles, [&](const auto& single) { return !is_living(state.objects[single.second.id]); });
  company.store_in(state);
  if (lessons_.expects_crowd()) return forget_what_others_own(std::move(state), company);
  make_checkpoint(std::move(state));
}

/// As the explorer does, it keeps them if a block would be lost with them.
void Interleaver::forget_dead_variables(State& state, const Company& company) const {
  const std::vector<Value> registers = state.registers;
  clear_dead(state, subject_, false, true);
  drop_lost_handles(state);
  if (!tracks_blocks() || (!precision_.dead_variables && !may_have_leaked(state, company, shapes_))) return;
  state.registers = registers;
  clear_dead(state, subject_, false, false);
  if (may_have_leaked(state, company, shapes_)) raise(state, "a block may have been lost", Alarm::Kind::leak);
}

void Interleaver::learn_anchors(const State& state, const Company& company, const Region& common) {
  const Value argument = copy_stack(state, company, company.threads.size() - 2).registers[1];
  const size_t known = lessons_.anchors.size();
  const auto learn = [&](uint32_t offset) {
    Lessons::number_of(lessons_.anchors, std::pair(company.transaction.started, offset));
  };
  if (common[argument.id]) learn(kNone);
  for (const Field& field : common[argument.id] ? Fields() : state.objects[argument.id].fields) {
    if (field.value.is_pointer() && common[field.value.id]) learn(field.offset);
  }
  if (lessons_.anchors.size() == known)
    raise(state, "any number of threads that share a block so deep in their argument are not supported");
  lessons_.discipline = {};
  throw Unlearned();
}

void Interleaver::hand_over(State& state, Company& company) {
  const size_t running = company.threads.size() - 1;
  const Region linked = linked_in(state, company, shapes_);
  ThreadState& thread = company.running();
  for (const Borrowed& stale : thread.borrowed) {
    if (linked[stale.cell.id] && is_living(state.objects[stale.cell.id]))
      raise(state, "a thread may link a block in again that another has unlinked");
  }
  check_unfound(state, thread, linked);
  const Region own = own_region(state, company, running, linked, shapes_);
  const auto has_blocks = [&](const Region& region) {
    for (uint32_t number = 0; number < count(region); ++number) {
      const Object& object = state.objects[number];
      if (region[number] && (object.storage == Storage::heap || owns_blocks(state, object, shapes_))) return true;
    }
    return false;
  };
  thread.has_taken = (thread.has_taken || company.transaction.unlinks) && has_blocks(own);
  if (company.transaction.started != kNone) {
    ThreadState& child = company.threads[running - 1];
    child.borrowed = thread.borrowed;
    const Region given = own_region(state, company, running - 1, linked, shapes_);
    Region common(own.size());
    for (size_t number = 0; number < own.size(); ++number) common[number] = own[number] && given[number];
    if (std::ranges::count(common, true) > 0) learn_anchors(state, company, common);
    child.has_taken = child.has_taken && has_blocks(given);
    child.borrowed = borrowed_by(state, company, running - 1, given, linked);
  }
  thread.borrowed = borrowed_by(state, company, running, own, linked);
  for (ThreadState& other : std::span(company.threads).first(running)) {
    std::erase_if(other.borrowed, [&](const Borrowed& one) { return !is_living(state.objects[one.cell.id]); });
    for (auto& [cell, is_stale] : other.borrowed) {
      if (std::exchange(is_stale, !linked[cell.id]) || linked[cell.id]) continue;
      if (state.objects[cell.id].storage == Storage::local)
        raise(state, "a pointer to another thread's local that is no longer shared is not supported");
      // A stale pointer does not hold its block, since its thread cannot tell.
      if (tracks_blocks() && !own[cell.id] && thread.standing != Standing::bystander)
        raise(state, "a block may have been lost", Alarm::Kind::leak);
    }
  }
}

void Interleaver::thin_out(State& state, Company& company) {
  std::vector<Location> locations;
  size_t bystanders = 0;
  for (size_t number = company.threads.size(); number-- > 0;) {
    const ThreadState& thread = company.threads[number];
    const bool is_bystander = thread.standing == Standing::bystander;
    if (thread.standing == Standing::unique) {
      if (thread.has_ended && thread.is_claimed) remove_thread(state, company, number);
      continue;
    }
    Location location = location_of(state, company, number);
    if (!thread.has_ended && !lessons_.is_crowded(location)) {
      locations.push_back(std::move(location));
      bystanders += is_bystander ? 1 : 0;
    } else if (is_bystander) {
      remove_thread(state, company, number);
    }
  }
  std::ranges::sort(locations);
  const auto twice = std::ranges::adjacent_find(locations);
  if (twice == locations.end() && bystanders <= kMostBystanders) return;
  // With too many, those that have come least far are the likeliest to be able to meet.
  lessons_.crowded_locations.insert(twice != locations.end() ? *twice : locations[0]);
  throw Unlearned();
}

// A stale cell keeps no pointers unless its owner is in sight, since what they lead to is the owner's to change.
void Interleaver::forget_what_others_own(State state, const Company& company) {
  std::vector<uint32_t> stale;
  for (const ThreadState& thread : company.threads) {
    for (const auto& [cell, is_stale] : thread.borrowed) {
      if (is_stale) stale.push_back(cell.id);
    }
  }
  const Region linked = linked_in(state, company, shapes_);
  Region shown = linked;
  for (size_t thread = 0; thread < company.threads.size() && !(stale.empty() && company.singles.empty()); ++thread) {
    const Region own = own_region(state, company, thread, linked, shapes_);
    for (size_t number = 0; number < own.size(); ++number) shown[number] = shown[number] || own[number];
  }
  for (const auto& [type, number] : lessons_.locked_types) {
    if (!company.singles.contains(number) || shown[company.singles.at(number).id]) continue;
    lessons_.types_with_many_locks.insert(type);
    lessons_.discipline = {};
    throw Unlearned();
  }
  for (const uint32_t cell : stale) {
    if (shown[cell]) continue;
    if (is_folded(state.objects[cell])) {
      std::vector<State> cases;
      shapes_.expose(std::move(state), cell, cases);
      for (State& one : cases) forget_what_others_own(std::move(one), company);
      return;
    }
    state.objects[cell].segments.clear();
    blur_pointers(state, cell, Region(state.objects.size(), true), program_.pointer_bits);
  }
  drop_garbage(state, shapes_);
  make_checkpoint(std::move(state));
}

}  // namespace cairn::analysis
