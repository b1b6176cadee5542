#include "analysis/threads/pattern.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

/// What fields of explicit cells lead to from these.
Region along_fields(const State& state, std::vector<uint32_t> pending) {
  Region reached(state.objects.size());
  while (!pending.empty()) {
    const uint32_t number = pending.back();
    pending.pop_back();
    if (reached[number] || state.objects[number].form != Form::cell) continue;
    reached[number] = true;
    for (const Field& field : state.objects[number].fields) {
      if (field.value.is_pointer()) pending.push_back(field.value.id);
    }
  }
  return reached;
}

std::vector<uint32_t> shared_roots(const State& state, const Company& company) {
  std::vector<uint32_t> roots;
  for (const Value& value : state.globals) {
    if (value.is_pointer()) roots.push_back(value.id);
  }
  for (const auto& [number, value] : company.anchors) roots.push_back(value.id);
  return roots;
}

/// Adds the explicit cells that lie on a path from a global or an anchor to one of the kept ones.
void keep_paths(const State& state, const Region& anchored, Region& kept) {
  for (bool grew = true; grew;) {
    grew = false;
    for (uint32_t number = 0; number < count(kept); ++number) {
      const auto leads_there = [&](const Field& field) {
        return field.value.is_pointer() && kept[field.value.id] && anchored[field.value.id] &&
               state.objects[field.value.id].storage != Storage::global;
      };
      if (kept[number] || !anchored[number] || std::ranges::none_of(state.objects[number].fields, leads_there))
        continue;
      kept[number] = grew = true;
    }
  }
}

/// Whether a pointer is null is kept only of the cells that the thread points to, since each doubles the patterns.
void strip(Object& cell, const Region& kept, bool keeps_nulls, const program::Program& program) {
  cell.segments.clear();
  cell.stride = 0;
  const auto lost = std::ranges::remove_if(
      cell.fields, [&](const Field& field) { return field.value.is_pointer() && !kept[field.value.id]; });
  cell.fields.erase(lost.begin(), lost.end());
  if (keeps_nulls || cell.record == kNone) return;
  for (const program::Record::Field& declared : program.records[cell.record].fields) {
    if (declared.pointer && value_at(cell.fields, declared.offset, declared.size) == Value::of(0))
      overwrite(cell.fields, declared.offset, declared.size, {});
  }
}

/// Of the linked cells that no known path leads to: the one that leads to most of them, and to the locks above all.
Value loose_root(const State& pattern, const Company& company) {
  const Region anchored = along_fields(pattern, shared_roots(pattern, company));
  Value best;
  size_t most = 0;
  for (const Borrowed& candidate : company.running().borrowed) {
    if (candidate.is_stale || anchored[candidate.cell.id]) continue;
    const Region reached = along_fields(pattern, {candidate.cell.id});
    size_t weight = 0;
    for (const Borrowed& other : company.running().borrowed) weight += reached[other.cell.id] ? 1 : 0;
    for (const HeldLock& lock : company.running().locks) weight += reached[lock.address.id] ? 100 : 0;
    if (weight > std::exchange(most, std::max(most, weight))) best = candidate.cell;
  }
  return best;
}

class Matcher {
 public:
  Matcher(const State& pattern, const Subject& subject, Shapes& shapes, Budget& budget, std::vector<State>& cases)
      : pattern_(pattern),
        guest_(Company::of(pattern)),
        subject_(subject),
        shapes_(shapes),
        budget_(budget),
        cases_(cases) {}

  void run(const State& state) {
    const Company host = Company::of(state);
    Attempt attempt{state, std::vector(pattern_.objects.size(), kNone)};
    shift_ = attempt.state.numbers.append(pattern_.numbers);
    if (guest_.cursor.is_pointer()) attempt.pending.emplace_back(guest_.cursor.id, host.cursor.id);
    for (size_t global = 0; global < state.globals.size(); ++global) {
      if (state.globals[global].is_pointer())
        attempt.pending.emplace_back(pattern_.globals[global].id, state.globals[global].id);
    }
    for (const auto& [number, value] : guest_.anchors) {
      if (!host.anchors.contains(number)) return;
      attempt.pending.emplace_back(value.id, host.anchors.at(number).id);
    }
    pursue(std::move(attempt));
  }

 private:
  struct Attempt {
    State state;
    std::vector<uint32_t> images;  ///< of the pattern's objects
    std::vector<std::pair<uint32_t, uint32_t>> pending;
  };

  Term shifted(Term term) const {
    if (!term.is_constant()) term.symbol.index += shift_;
    return term;
  }

  /// An integer that is not known may stand for a pointer that a state has lost track of.
  bool agree(Attempt& attempt, Value own, Value other) const {
    own = subject_.resolved(own, pattern_);
    other = subject_.resolved(other, attempt.state);
    if (own.kind != other.kind) {
      const Value& address = own.is_address() ? own : other;
      const Value& rest = own.is_address() ? other : own;
      return rest != Value::of(0) || !address.term.is_constant() || magnitude(address.number()) >= program::kNullPage;
    }
    if (own.is_pointer()) {
      if (!is_living(pattern_.objects[own.id])) return !is_living(attempt.state.objects[other.id]);
      attempt.pending.emplace_back(own.id, other.id);
    } else if (own.id != other.id) {
      return false;
    }
    Numbers& numbers = attempt.state.numbers;
    return numbers.assume_zero(numbers.linear(shifted(own.term)) - numbers.linear(other.term));
  }

  bool agree(Attempt& attempt, const Object& own, const Object& other) const {
    if (own.form != other.form) return false;
    if (own.form != Form::cell) return true;
    if (own.storage != other.storage ||
        (own.size() != other.size() && std::max(own.size(), other.size()) != Object::kVariableSize))
      return false;
    for (const Field& field : own.fields) {
      const auto value = field.size <= 8 ? value_at(other.fields, field.offset, field.size) : std::nullopt;
      if (value && !agree(attempt, field.value, *value)) return false;
    }
    // What lies within a long field of zeros.
    return std::ranges::all_of(other.fields, [&](const Field& field) {
      return field.size > 8 || value_at(own.fields, field.offset, field.size) != Value::of(0) ||
             agree(attempt, Value::of(0), field.value);
    });
  }

  void pursue(Attempt attempt) {
    budget_.tick(8 + attempt.state.objects.size());
    while (!attempt.pending.empty()) {
      const auto [own, other] = attempt.pending.back();
      if (attempt.images[own] != kNone && attempt.images[own] != other) return;
      if (attempt.images[own] == kNone && is_folded(attempt.state.objects[other])) {
        std::vector<State> unfolded;
        shapes_.expose(std::move(attempt.state), other, unfolded);
        for (State& one : unfolded) pursue({std::move(one), attempt.images, attempt.pending});
        return;
      }
      attempt.pending.pop_back();
      if (attempt.images[own] == other) continue;
      if (std::ranges::count(attempt.images, other) > 0) return;
      attempt.images[own] = other;
      if (!agree(attempt, pattern_.objects[own], attempt.state.objects[other])) return;
    }
    if (attempt.state.numbers.is_contradictory()) return;
    const Company host = Company::of(attempt.state);
    if (!is_locked_out(attempt, host)) alias_own_cells(attempt, host);
  }

  bool is_locked_out(const Attempt& attempt, const Company& host) const {
    const Numbers& numbers = attempt.state.numbers;
    for (const HeldLock& own : guest_.running().locks) {
      for (const ThreadState& thread : host.threads) {
        const auto clashes = [&](const HeldLock& other) {
          return other.address.id == attempt.images[own.address.id] && excludes(other.mode, own.mode, false) &&
                 numbers.is_zero(numbers.linear(shifted(own.address.term)) - numbers.linear(other.address.term));
        };
        if (std::ranges::any_of(thread.locks, clashes)) return true;
      }
    }
    return false;
  }

  Region linked_in_pattern() const {
    Region linked = linked_in(pattern_, guest_, shapes_);
    for (const Borrowed& borrowed : guest_.running().borrowed) linked[borrowed.cell.id] = !borrowed.is_stale;
    return linked;
  }

  /// A cell that the guest has taken may be one to which a thread of the state has a stale pointer.
  void alias_own_cells(Attempt& attempt, const Company& host) {
    std::vector<uint32_t> candidates;
    for (const ThreadState& thread : host.threads) {
      for (const auto& [cell, is_stale] : thread.borrowed) {
        if (is_stale && is_living(attempt.state.objects[cell.id])) candidates.push_back(cell.id);
      }
    }
    std::vector<uint32_t> taken;
    if (guest_.running().has_taken && !candidates.empty()) {
      const Region linked = linked_in(attempt.state, host, shapes_);
      for (size_t thread = 0; thread < host.threads.size(); ++thread) {
        const Region own = own_region(attempt.state, host, thread, linked, shapes_);
        std::erase_if(candidates, [&](uint32_t cell) { return own[cell]; });
      }
      const Region own = own_region(pattern_, guest_, 0, linked_in_pattern(), shapes_);
      for (uint32_t number = 0; number < count(own) && !candidates.empty(); ++number) {
        const Object& object = pattern_.objects[number];
        if (own[number] && (is_folded(object) || owns_blocks(pattern_, object, shapes_)))
          throw GiveUp("a thread may have a stale pointer into a structure that another has taken");
        if (own[number] && object.storage == Storage::heap) taken.push_back(number);
      }
    }
    choose_aliases(attempt, host, taken, candidates);
  }

  void choose_aliases(Attempt& attempt, const Company& host, std::span<const uint32_t> taken,
                      const std::vector<uint32_t>& candidates) {
    if (taken.empty()) return admit(attempt, host, candidates);
    choose_aliases(attempt, host, taken.subspan(1), candidates);
    for (const uint32_t cell : candidates) {
      if (std::ranges::count(attempt.images, cell) > 0) continue;
      attempt.images[taken[0]] = cell;
      choose_aliases(attempt, host, taken.subspan(1), candidates);
      attempt.images[taken[0]] = kNone;
    }
  }

  void admit(const Attempt& attempt, Company host, const std::vector<uint32_t>& aliases) {
    budget_.tick(8 + attempt.state.objects.size());
    State state = attempt.state;
    const Region linked = linked_in_pattern();
    std::vector<uint32_t> images = attempt.images;
    std::vector<uint32_t> imported;
    for (uint32_t number = 0; number < count(images); ++number) {
      const bool is_alias = !linked[number] && std::ranges::count(aliases, images[number]) > 0;
      if (!is_alias && (images[number] != kNone || (linked[number] && is_living(pattern_.objects[number])))) continue;
      if (!is_alias) images[number] = state.add({});
      imported.push_back(number);
    }
    const auto first_member_end = static_cast<uint16_t>(state.member_ends.size());
    for (const Term& end : pattern_.member_ends) state.member_ends.push_back(shifted(end));
    // A shared cell that was not found is known by an address that leads nowhere.
    std::vector<Value> unfound;
    const auto translate = [&](Value& value) {
      value.term = shifted(value.term);
      if (value.member != 0) value.member += first_member_end;
      if (!value.is_pointer()) return;
      value.id = images[value.id];
      if (value.id == kNone) value = unfound.emplace_back(unknown_address(state, subject_.program.pointer_bits));
    };
    const auto require = [&](uint32_t number) {
      if (images[number] == kNone) throw GiveUp("a thread holds on to shared cells at places that are not related");
    };
    for (const uint32_t number : imported) {
      Object object = pattern_.objects[number];
      Object::for_values(object, translate);
      std::ranges::for_each(object.ports, require);
      for (uint32_t& port : object.ports) port = images[port];
      object.extent = shifted(object.extent);
      for (Segment& segment : object.segments) {
        for (Term* term : {&segment.from, &segment.to, &segment.least}) *term = shifted(*term);
      }
      object.reusable = object.form == Form::freed;
      state.objects[images[number]] = std::move(object);
    }
    ThreadState thread = guest_.running();
    CallStack stack = copy_stack(pattern_, guest_, 0);
    for (const Value& local : stack.locals) require(local.id);
    for (const HeldLock& lock : thread.locks) require(lock.address.id);
    std::erase_if(thread.borrowed, [](const Borrowed& borrowed) { return !borrowed.is_stale; });
    std::ranges::for_each(stack.registers, translate);
    std::ranges::for_each(stack.locals, translate);
    translate(thread.handle);
    for (HeldLock& lock : thread.locks) translate(lock.address);
    for (Borrowed& borrowed : thread.borrowed) translate(borrowed.cell);
    thread.standing = Standing::bystander;
    thread.unfound = std::move(unfound);
    add_thread(state, host, std::move(thread), stack);
    host.phase = Phase::running;
    host.cursor = {};
    host.store_in(state);
    cases_.push_back(std::move(state));
  }

  const State& pattern_;
  const Company guest_;
  const Subject& subject_;
  Shapes& shapes_;
  Budget& budget_;
  std::vector<State>& cases_;
  uint32_t shift_ = 0;
};

}  // namespace

std::vector<State> exposed_for_pattern(State state, Shapes& shapes) {
  const Company company = Company::of(state);
  std::vector<uint32_t> needed;
  if (company.running().has_taken) needed = roots_of_thread(state, company, company.threads.size() - 1);
  for (const Borrowed& borrowed : company.running().borrowed) needed.push_back(borrowed.cell.id);
  for (const auto& [number, value] : company.anchors) needed.push_back(value.id);
  std::vector<State> cases;
  cases.push_back(std::move(state));
  for (const uint32_t object : needed) {
    for (State& one : std::exchange(cases, {})) {
      if (is_folded(one.objects[object])) {
        shapes.expose(std::move(one), object, cases);
      } else {
        cases.push_back(std::move(one));
      }
    }
  }
  return cases;
}

State pattern_of(const State& state, const Subject& subject, const Shapes& shapes) {
  const Company whole = Company::of(state);
  const size_t running = whole.threads.size() - 1;
  const Region own = own_region(state, whole, running, linked_in(state, whole, shapes), shapes);
  const std::vector<uint32_t> roots = shared_roots(state, whole);
  Region borrowed(own.size());
  for (const Borrowed& one : whole.running().borrowed) borrowed[one.cell.id] = true;
  Region kept = borrowed;
  keep_paths(state, along_fields(state, roots), kept);
  for (const uint32_t root : roots) kept[root] = true;
  for (const uint32_t root : roots_of_thread(state, whole, running)) borrowed[root] = true;

  State pattern{.globals = state.globals, .objects = state.objects, .numbers = state.numbers};
  pattern.member_ends = state.member_ends;
  for (uint32_t number = 0; number < count(own); ++number) {
    if (own[number] || !is_living(pattern.objects[number])) continue;
    if (kept[number]) {
      strip(pattern.objects[number], kept, borrowed[number], subject.program);
    } else {
      pattern.objects[number] = {Form::gone};
    }
  }
  Company company{.phase = Phase::resting, .anchors = whole.anchors};
  add_thread(pattern, company, whole.running(), copy_stack(state, whole, running));
  company.running().site = kNone;
  company.cursor = loose_root(pattern, company);
  company.store_in(pattern);
  return pattern;
}

void match(const State& state, const State& pattern, const Subject& subject, Shapes& shapes, Budget& budget,
           std::vector<State>& cases) {
  Matcher(pattern, subject, shapes, budget, cases).run(state);
}

}  // namespace cairn::analysis
