#include "analysis/forest_domain.hpp"

#include <bit>
#include <memory>

#include "analysis/fields.hpp"
#include "analysis/reach.hpp"
#include "forest/inclusion.hpp"

namespace cairn::analysis {

using forest::bit;
using forest::has;
using forest::kData;
using forest::StateId;

namespace {

/// A cell that points to more cells than this, such as a table, stays explicit.
constexpr size_t kMaxTargets = 8;
/// With more objects than this after folding, the heap is not of a shape that boxes can hide.
constexpr size_t kMaxCutPoints = 48;

/// A box with so many more ports than any state has cut-points is the sign of an abstraction that makes up shapes.
constexpr size_t kSparePorts = 3;

/// Data 0 is the number 0; data 1 is a pointer to a block that was freed, of which only its not being null is kept.
constexpr uint32_t kDangling = 1;

/// Hands out the state once for each of several cases, and copies it for all but the last.
class Copies {
 public:
  Copies(State& state, size_t cases) : state_(state), left_(cases) {}
  State next() { return --left_ == 0 ? std::move(state_) : state_; }

 private:
  State& state_;
  size_t left_;
};

}  // namespace

ForestDomain::ForestDomain(const Subject& subject, Links& links, const Precision& precision, Budget& budget)
    : subject_(subject),
      links_(links),
      learner_(&links),
      precision_(precision),
      budget_(budget),
      surgery_(automata_, kDangling, budget),
      abstraction_(std::in_place, automata_, precision.trees, budget) {
  Range non_null = Range::all(subject.program.pointer_bits);
  non_null.hole = 0;
  number_of({{}, Range::of(0)});
  number_of({{}, non_null});
}

uint32_t ForestDomain::number_of(const Datum& datum) {
  Words words{static_cast<uint32_t>(datum.address.kind), datum.address.id};
  for (const int64_t number :
       {datum.address.number, datum.range.low, datum.range.high, datum.range.hole.value_or(datum.range.low)})
    words.insert(words.end(), {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32U)});
  const uint32_t number = datum_numbers_.intern(words);
  if (number == data_.size()) data_.push_back(datum);
  return number;
}

void ForestDomain::expose(State state, uint32_t object, std::vector<State>& cases) {
  if (state.objects[object].form == Form::part) {
    unfold(std::move(state), object, cases);
    return;
  }
  std::vector<State> halves;
  split(std::move(state), object, halves);
  for (State& half : halves) unfold(std::move(half), object, cases);
}

void ForestDomain::apply(State& result, uint32_t root, const forest::Transition& transition) const {
  const forest::Box& box = automata_.box(transition.box);
  Ports names = result.objects[root].ports;
  while (names.size() < box.variables) names.push_back(result.add({Form::inner}));
  const Kind& kind = kinds_[box.kind];
  Object cell{.visits = kind.visits, .size = kind.size, .record = kind.record, .site = kind.site};
  for (const forest::Slot& slot : box.slots) {
    Value value;
    if (slot.target != kData) {
      value = Value::pointer(names[slot.target], static_cast<int32_t>(slot.value));
    } else {
      const Datum& datum = data_[slot.value];
      value = datum.address.kind == Value::Kind::fixed ? datum.address : result.integer(datum.range);
    }
    cell.fields.push_back({slot.offset, slot.size, value});
  }
  result.objects[root] = std::move(cell);
  for (size_t i = 0; i < box.children.size(); ++i) {
    Ports ports;
    for (const forest::Variable variable : box.children[i]) ports.push_back(names[variable]);
    place(result, transition.children[i].index, std::move(ports));
  }
}

std::vector<State> ForestDomain::heaps_of(const std::vector<forest::Transition>& transitions) const {
  std::vector<State> heaps;
  for (const forest::Transition& transition : transitions) {
    State& state = heaps.emplace_back();
    Ports ports;
    while (ports.size() < automata_.box(transition.box).arity) ports.push_back(state.add({Form::foreign}));
    state.objects[0].ports = ports;
    apply(state, 0, transition);
  }
  return heaps;
}

Rules ForestDomain::rules_below(const std::vector<uint32_t>& parts) {
  std::vector<StateId> roots;
  roots.reserve(parts.size());
  for (const uint32_t part : parts) roots.push_back({part});
  const auto simulation = std::make_shared<forest::Simulation>(automata_, roots, budget_);
  return {[simulation](uint32_t part) { return simulation->representative({part}).index; },
          [this, simulation](uint32_t part) { return heaps_of(simulation->reduced({part})); }};
}

bool ForestDomain::includes(uint32_t large, uint32_t small) {
  return is_included(automata_, StateId{small}, StateId{large}, budget_);
}

void ForestDomain::unfold(State state, uint32_t root, std::vector<State>& cases) {
  const auto& transitions = automata_[{state.objects[root].part}].transitions;
  Copies copies(state, transitions.size());
  for (const forest::Transition& transition : transitions) {
    State& result = cases.emplace_back(copies.next());
    budget_.tick(4 + result.objects.size());
    apply(result, root, transition);
  }
}

void ForestDomain::split(State state, uint32_t inner, std::vector<State>& cases) {
  const Object whole = state.objects[owners_in(state, this)[inner]];
  const auto& alternatives = surgery_.split({whole.part}, std::ranges::find(whole.ports, inner) - whole.ports.begin());
  Copies copies(state, alternatives.size());
  for (const forest::Halves& halves : alternatives) {
    State& result = cases.emplace_back(copies.next());
    budget_.tick(4 + result.objects.size());
    Ports below;
    for (const forest::Variable name : halves.subtree.ports)
      below.push_back(name < forest::kMaxVariables ? whole.ports[name] : result.add({Form::inner}));
    Ports above;
    for (const forest::Variable name : halves.context.ports)
      above.push_back(name < forest::kMaxVariables ? whole.ports[name] : below[name - forest::kMaxVariables]);
    place(result, halves.context.state.index, std::move(above));
    place(result, halves.subtree.state.index, std::move(below));
  }
}

/// Keeps the addresses, and the zeros that the cell's record says are null pointers.
void ForestDomain::forget_data(Object& cell) const {
  if (cell.record == kNone || subject_.program.records[cell.record].size != cell.size) return;
  for (const program::Record::Field& declared : subject_.program.records[cell.record].fields) {
    const Fields content = slice(cell.fields, declared.offset, declared.size);
    if (!declared.pointer && !content.empty() && std::ranges::all_of(content, &Value::is_integer, &Field::value))
      overwrite(cell.fields, declared.offset, declared.size, {});
  }
}

void ForestDomain::fold_cell(State& state, uint32_t object) {
  Object& cell = state.objects[object];
  if (cell.size == 0 && subject_.program.garbage_collected) return;
  if (!precision_.data) forget_data(cell);
  Ports names{object};
  std::vector<forest::Slot> slots;
  for (Field& field : cell.fields) {
    if (field.value.is_symbol() && state.range_of(field.value).single())
      field.value = Value::of(state.range_of(field.value).low);
  }
  join_zeros(cell.fields);
  for (const auto& field : cell.fields) {
    const Value& value = field.value;
    if (value.is_pointer()) {
      const auto name = static_cast<forest::Variable>(std::ranges::find(names, value.id) - names.begin());
      if (name == names.size()) names.push_back(value.id);
      if (name > kMaxTargets || value.number != static_cast<int32_t>(value.number)) return;
      slots.push_back(
          {field.offset, field.size, name, links_.points_back(cell, field), static_cast<uint32_t>(value.number)});
    } else if (value.is_integer()) {
      Range range = state.range_of(value);
      if (!range.single() ||
          !(subject_.is_literal(range.low) || (range.low >= 0 && range.low <= precision_.counters))) {
        const Range all = Range::all(8 * field.size);
        range = meet(subject_.rounded(range), all).value_or(all);
        if (range.high == all.high - 1) range.high = all.high;
        if (range == all) continue;
      }
      slots.push_back({field.offset, field.size, kData, false, number_of({{}, range})});
    } else {
      slots.push_back({field.offset, field.size, kData, false, number_of({value})});
    }
  }
  const auto [kind, added] = kind_numbers_.try_emplace({cell.size, cell.record, cell.site, cell.visits}, count(kinds_));
  if (added) kinds_.push_back(kind->first);
  const forest::Instance& instance = surgery_.cell(kind->second, slots);
  Ports ports;
  for (const forest::Variable name : instance.ports) ports.push_back(names[name]);
  place(state, instance.state.index, std::move(ports));
}

std::vector<ForestDomain::Referrers> ForestDomain::referrers_in(const State& state) const {
  std::vector<Referrers> referrers(state.objects.size());
  const auto note = [&](uint32_t target, uint32_t source, bool forward) {
    uint32_t& known = forward ? referrers[target].forward : referrers[target].back;
    known = known == kNone || known == source ? source : Referrers::kSeveral;
    ++referrers[target].total;
  };
  State::for_roots(state, [&](const Value& value) {
    if (value.is_pointer()) referrers[value.id].pinned = true;
  });
  for (uint32_t number = 0; number < count(state.objects); ++number) {
    const Object& object = state.objects[number];
    for (const Field& field : object.fields) {
      if (field.value.is_pointer()) note(field.value.id, number, !links_.points_back(object, field));
    }
    for (unsigned port = 1; port < object.ports.size(); ++port) {
      if (!has(signature(object.part).inside, port))
        note(object.ports[port], number, has(signature(object.part).forward, port));
    }
  }
  return referrers;
}

/// The part that should take in the part at `root`, or kNone. Back pointers serve only where nothing else leads to a
/// part, and it does not itself lead on to where they come from.
uint32_t ForestDomain::parent_for(const State& state, uint32_t root, const Referrers& referrers,
                                  bool by_back_pointer) const {
  const Object& object = state.objects[root];
  if (object.form != Form::part || referrers.pinned || (referrers.forward == kNone) != by_back_pointer) return kNone;
  const uint32_t parent = by_back_pointer ? referrers.back : referrers.forward;
  if (parent >= Referrers::kSeveral || state.objects[parent].form != Form::part) return kNone;
  if (by_back_pointer && signature(object.part).forward != 0) return kNone;
  return parent;
}

/// Grafts the part at `scion`, if there is one, onto that at `root`, and drops the ports that nothing needs.
void ForestDomain::edit(State state, uint32_t root, uint32_t scion, const std::vector<Referrers>& referrers,
                        std::vector<State>& pending) {
  std::array<uint32_t, forest::kMaxVariables + forest::kMaxPorts> objects{};
  const Object& host = state.objects[root];
  std::ranges::copy(host.ports, objects.begin());
  forest::Edit change{{host.part}};
  forest::Mask names = bit(host.ports.size()) - 1;
  forest::Mask inside = signature(host.part).inside;
  forest::Mask mutual = 0;
  if (scion != kNone) {
    const Object& guest = state.objects[scion];
    change.scion = {guest.part};
    for (unsigned port = 0; port < guest.ports.size(); ++port) {
      const size_t known = std::ranges::find(host.ports, guest.ports[port]) - host.ports.begin();
      const forest::Variable name = known < host.ports.size() ? known : forest::guest(port);
      change.wiring.push_back(name);
      objects[name] = guest.ports[port];
      (known < host.ports.size() ? mutual : names) |= bit(name);
      if (has(signature(guest.part).inside, port)) inside |= bit(name);
    }
  }
  for (forest::Mask rest = names; rest != 0; rest &= rest - 1) {
    const unsigned name = std::countr_zero(rest);
    const Referrers& others = referrers[objects[name]];
    if (state.objects[objects[name]].form == Form::freed && !others.pinned) {
      if (scion == kNone) change.forgotten |= bit(name);
      if (scion != kNone) change.ports |= bit(name);
    } else if (name == 0 || !has(inside, name) || others.pinned || others.total > (has(mutual, name) ? 1U : 0U)) {
      change.ports |= bit(name);
    } else {
      state.objects[objects[name]] = {Form::gone};
    }
  }
  const std::vector<forest::Instance>& alternatives = surgery_.edit(change);
  Copies copies(state, alternatives.size());
  for (const forest::Instance& instance : alternatives) {
    Ports ports;
    for (const forest::Variable name : instance.ports) ports.push_back(objects[name]);
    place(pending.emplace_back(copies.next()), instance.state.index, std::move(ports));
  }
}

/// Takes one step towards the canonical forest, with the outcomes in `pending`; false if there is none to take.
bool ForestDomain::normalise_step(State& state, std::vector<State>& pending) {
  const std::vector<Referrers> referrers = referrers_in(state);
  const auto size = count(state.objects);
  budget_.tick(4 + size);
  for (uint32_t number = 0; number < size; ++number) {
    const Object& object = state.objects[number];
    const auto useless = [&](uint32_t port) {
      const Form form = state.objects[port].form;
      return !referrers[port].pinned && (form == Form::freed || (form == Form::inner && referrers[port].total == 0));
    };
    if (std::ranges::any_of(object.ports, useless)) {
      edit(std::move(state), number, kNone, referrers, pending);
      return true;
    }
    if (object.form == Form::inner && (referrers[number].pinned || referrers[number].forward != kNone)) {
      split(std::move(state), number, pending);
      return true;
    }
  }
  for (const bool by_back_pointer : {false, true}) {
    for (uint32_t number = size; number-- > 0;) {
      const uint32_t parent = parent_for(state, number, referrers[number], by_back_pointer);
      if (parent == kNone) continue;
      edit(std::move(state), parent, number, referrers, pending);
      return true;
    }
  }
  return false;
}

void ForestDomain::close(State state, std::vector<State>& cases) {
  if (learner_ != nullptr) {
    learner_->observe(state);
    if (!learner_->agrees_with(links_)) throw Relearned();
  }
  std::vector<bool> pinned(state.objects.size());
  State::for_roots(state, [&](const Value& value) {
    if (value.is_pointer()) pinned[value.id] = true;
  });
  for (uint32_t number = 0; number < count(state.objects); ++number) {
    for (Field& field : state.objects[number].fields) {
      if (field.value.is_pointer() && state.objects[field.value.id].form == Form::freed && !pinned[field.value.id])
        field.value = state.integer(data_[kDangling].range);
    }
    if (state.objects[number].form == Form::cell && state.objects[number].storage == Storage::heap)
      fold_cell(state, number);
  }
  std::vector<State> pending;
  pending.push_back(std::move(state));
  while (!pending.empty()) {
    State next = std::move(pending.back());
    pending.pop_back();
    if (!normalise_step(next, pending)) abstract(std::move(next), cases);
  }
}

void ForestDomain::abstract(State state, std::vector<State>& cases) {
  renumber(state);
  std::vector<uint32_t> roots;
  std::vector<const std::vector<forest::LanguageId>*> languages;
  std::vector<size_t> sizes;
  size_t total = 1;
  for (uint32_t number = 0; number < count(state.objects); ++number) {
    if (state.objects[number].form != Form::part) continue;
    roots.push_back(number);
    languages.push_back(&abstraction_->abstract({state.objects[number].part}));
    sizes.push_back(languages.back()->size());
    total *= sizes.back();
    budget_.tick(total);
  }
  const auto explicit_objects = static_cast<size_t>(
      std::ranges::count_if(state.objects, [](const Object& object) { return object.form != Form::inner; }));
  most_objects_ = std::max(most_objects_, explicit_objects);
  if (precision_.trees.height == 0 && automata_.widest_box() > most_objects_ + kSparePorts)
    throw GiveUp("the heap takes ever more shapes");
  if (roots.size() > kMaxCutPoints) throw GiveUp("the heap has ever more cells that are shared in no regular way");
  Copies copies(state, total);
  std::vector<size_t> choice(roots.size());
  do {
    State& result = cases.emplace_back(copies.next());
    budget_.tick(4 + result.objects.size());
    for (size_t i = 0; i < roots.size(); ++i) result.objects[roots[i]].part = (*languages[i])[choice[i]].index;
  } while (forest::next_choice(choice, sizes));
}

}  // namespace cairn::analysis
