#include "analysis/shapes/forest_domain.hpp"

#include <bit>
#include <memory>

#include "analysis/shapes/explicit_cells.hpp"
#include "analysis/shapes/gauges/factors.hpp"
#include "analysis/shapes/gauges/order.hpp"
#include "analysis/shapes/owners.hpp"
#include "analysis/state/reach.hpp"
#include "forest/inclusion.hpp"

namespace cairn::analysis {

using forest::bit;
using forest::has;
using forest::StateId;

namespace {

/// With more objects than this after folding, the heap is not of a shape that boxes can hide.
constexpr size_t kMaxCutPoints = 48;

/// A box with so many more ports than any state has cut-points is the sign of an abstraction that makes up shapes.
constexpr size_t kSparePorts = 5;

/// Hands out the state once for each of several cases, and copies it for all but the last.
class Copies {
 public:
  Copies(State& state, size_t cases) : state_(state), left_(cases) {}
  State next() { return --left_ == 0 ? std::move(state_) : state_; }

 private:
  State& state_;
  size_t left_;
};

Term sum_of_lengths(Numbers& numbers, const Term& a, const Term& b, int64_t most) {
  const Linear sum = numbers.linear(a) + numbers.linear(b);
  numbers.assume(most - sum);
  return numbers.term(sum);
}

}  // namespace

ForestDomain::ForestDomain(const Subject& subject, Links& links, const Precision& precision, Budget& budget)
    : subject_(subject),
      links_(links),
      learner_(&links),
      precision_(precision),
      budget_(budget),
      surgery_(automata_, CellCodes::kDangling, budget),
      abstraction_(std::in_place, automata_, precision.trees, budget) {
  if (!precision_.gauge) return;
  if (precision_.gauge->kind == GaugeChoice::Kind::order) {
    gauge_ = std::make_unique<OrderGauge>(*precision_.gauge, subject, *this, automata_, codes_);
  } else if (precision_.gauge->kind == GaugeChoice::Kind::factors) {
    gauge_ = std::make_unique<FactorGauge>(*precision_.gauge, subject, *this, automata_, codes_);
  } else {
    gauge_ = std::make_unique<BalanceGauge>(*precision_.gauge, subject, *this, automata_, codes_);
  }
}

Term ForestDomain::fresh_length(State& state, StateId part) {
  return precision_.lengths ? state.numbers.fresh(lengths_.of(part)) : Term();
}

Storage ForestDomain::storage_of_root(StateId part) const {
  return codes_.storage_of(automata_.box(automata_[part].transitions[0].box).kind);
}

void ForestDomain::open(State& state, Object& part) {
  if (part.form == Form::cell)
    return gauge_->assume_facts(state, &part - state.objects.data(), std::exchange(part.facts, 0));
  part.part = abstraction_->automaton({part.part}).index;
  if (precision_.lengths) state.numbers.assume_within(state.numbers.linear(part.extent), lengths_.of({part.part}));
}

uint32_t ForestDomain::take_out(State& state, uint32_t part) {
  const uint32_t root = state.add({});
  place(state, part, {root}, fresh_length(state, {part}), storage_of_root({part}));
  if (gauge_) gauge_->attach(state.objects[root], gauge_->of_unknown(state, root));
  return root;
}

std::optional<Term> ForestDomain::peek(State& state, uint32_t object, int64_t offset, uint32_t size) const {
  if (!gauge_ || offset != precision_.gauge->offset || size != precision_.gauge->size) return std::nullopt;
  return gauge_->is_rooted(state.objects[object].part) ? gauge_->peek(state, state.objects[object]) : std::nullopt;
}

void ForestDomain::abstract_owned(std::vector<uint32_t>& parts) {
  std::map<uint32_t, forest::LanguageId> by_class;
  const auto add = [&](forest::LanguageId language) {
    const auto [known, added] = by_class.try_emplace(abstraction_->class_of(language), language);
    if (!added) known->second = abstraction_->join(known->second, language);
  };
  for (const uint32_t part : std::exchange(parts, {})) {
    if (const auto known = owned_.find(part); known != owned_.end()) {
      add(known->second);
    } else {
      std::ranges::for_each(std::vector(abstraction_->abstract({part})), add);
    }
  }
  for (const auto& [number, language] : by_class) {
    parts.push_back(abstraction_->automaton(language).index);
    owned_.try_emplace(parts.back(), language);
  }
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

bool ForestDomain::apply(State& result, uint32_t root, const forest::Transition& transition) {
  const forest::Box& box = automata_.box(transition.box);
  Ports names = result.objects[root].ports;
  const Object whole = result.objects[root];
  Ports children;
  while (names.size() < box.variables) names.push_back(result.add({Form::inner}));
  codes_.decode(box, names, result);
  Linear sum = codes_.is_counted(box.kind) ? 1 : 0;
  for (size_t i = 0; i < box.children.size(); ++i) {
    Ports ports;
    for (const forest::Variable variable : box.children[i]) ports.push_back(names[variable]);
    children.push_back(ports[0]);
    const StateId child = transition.children[i];
    const Term own = fresh_length(result, child);
    sum = sum + result.numbers.linear(own);
    place(result, child.index, std::move(ports), own, storage_of_root(child));
  }
  return (!precision_.lengths || result.numbers.assume_zero(result.numbers.linear(whole.extent) - sum)) &&
         (whole.marks.empty() || gauge_->unfold(result, whole, children));
}

std::vector<State> ForestDomain::heaps_of(uint32_t part, const std::vector<forest::Transition>& transitions,
                                          uint8_t facts) {
  std::vector<State> heaps;
  for (const forest::Transition& transition : transitions) {
    State& state = heaps.emplace_back();
    Ports ports;
    while (ports.size() < automata_.box(transition.box).arity) ports.push_back(state.add({Form::foreign}));
    Object& whole = state.objects[0];
    whole.ports = ports;
    whole.part = part;
    whole.facts = facts;
    if (precision_.lengths) whole.extent = state.numbers.fresh({0, INT64_MAX});
    while (gauge_ && whole.marks.size() < ports.size())
      whole.marks.push_back({state.numbers.fresh(Range::all(64)), state.numbers.fresh(Range::all(64))});
    for (const auto& [name, term] : parameters_of(whole)) state.ghosts.push_back(Value::of(term));
    if (!apply(state, 0, transition)) heaps.pop_back();
  }
  return heaps;
}

Rules ForestDomain::rules_below(const std::vector<uint32_t>& parts) {
  std::vector<StateId> roots;
  roots.reserve(parts.size());
  for (const uint32_t part : parts) roots.push_back({part});
  const auto simulation = std::make_shared<forest::Simulation>(automata_, roots, budget_);
  return {
      [simulation](uint32_t part) { return simulation->representative({part}).index; },
      [this, simulation](uint32_t part, uint8_t facts) { return heaps_of(part, simulation->reduced({part}), facts); }};
}

std::vector<std::pair<std::string, Term>> ForestDomain::parameters_of(const Object& part) const {
  std::vector<std::pair<std::string, Term>> parameters;
  if (precision_.lengths) parameters.emplace_back("length", part.extent);
  for (size_t port = 0; port < part.marks.size(); ++port) {
    if (port > 0 && !has(signature(part.part).forward, port)) continue;
    const std::array<const char*, 2> names = gauge_->names_of_marks(part.facts, port == 0);
    for (const size_t mark : {0, 1}) {
      if (names[mark] != nullptr) parameters.emplace_back(names[mark], part.marks[port][mark]);
    }
  }
  return parameters;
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
    if (!apply(result, root, transition)) cases.pop_back();
  }
}

void ForestDomain::split(State state, uint32_t inner, std::vector<State>& cases) {
  const Object whole = state.objects[owners_in(state, *this)[inner]];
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
    const Term upper = fresh_length(result, halves.context.state);
    const Term lower = fresh_length(result, halves.subtree.state);
    place(result, halves.context.state.index, std::move(above), upper, whole.storage);
    place(result, halves.subtree.state.index, std::move(below), lower, storage_of_root(halves.subtree.state));
    Numbers& numbers = result.numbers;
    if ((precision_.lengths &&
         !numbers.assume_zero(numbers.linear(whole.extent) - numbers.linear(upper) - numbers.linear(lower))) ||
        (gauge_ && !gauge_->split(result, whole, inner)))
      cases.pop_back();
  }
}

// A cell waits until its arrays, and those of its buffers, have taken in what they point to.
bool ForestDomain::fold_cells(State& state) {
  const std::vector<bool> kept = explicit_cells(state, links_, precision_);
  const auto is_open = [&](uint32_t number) { return state.objects[number].form == Form::cell && !kept[number]; };
  const auto waits = [&](uint32_t number) {
    return std::ranges::any_of(state.objects[number].segments, &Value::is_pointer, &Segment::value);
  };
  std::vector<uint32_t> referrers;
  std::vector<uint32_t> owners(kept.size(), kNone);
  for (uint32_t number = 0; number < count(kept); ++number) {
    for (const Field& field : state.objects[number].fields) {
      const uint32_t target = field.value.id;
      if (!is_open(number) || !field.value.is_pointer() || !is_open(target) || is_regular(state.objects[target]))
        continue;
      if (referrers.empty()) referrers = count_referrers(state);
      const bool is_leaf = std::ranges::none_of(state.objects[target].fields, &Value::is_pointer, &Field::value);
      if (is_leaf && referrers[target] == 1 && state.objects[target].storage == Storage::heap &&
          !links_.is_recursive(state.objects[target]))
        owners[target] = number;
    }
  }
  bool folded = false;
  for (uint32_t number = 0; number < count(kept); ++number) {
    if (!is_open(number) || owners[number] != kNone || waits(number)) continue;
    Ports buffers;
    for (const Field& field : state.objects[number].fields) {
      if (field.value.is_pointer() && owners[field.value.id] == number) buffers.push_back(field.value.id);
    }
    if (std::ranges::any_of(buffers, waits)) continue;
    const Gauging gauging = gauge_ ? gauge_->of_cell(state, number) : Gauging();
    const std::optional<CellCodes::Code> code = codes_.encode(state, number, buffers);
    if (!code) continue;
    folded_records_.insert(state.objects[number].record);
    const forest::Instance& instance = surgery_.cell(code->kind, code->slots);
    Ports ports;
    for (const forest::Variable name : instance.ports) ports.push_back(code->names[name]);
    place(state, instance.state.index, std::move(ports), {codes_.is_counted(code->kind) ? 1 : 0},
          codes_.storage_of(code->kind));
    if (gauge_) gauge_->attach(state.objects[number], gauging);
    folded = true;
  }
  return folded;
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
    for (const Segment& segment : object.segments) {
      if (segment.value.is_pointer()) note(segment.value.id, number, true);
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
  if (object.storage == Storage::environment && state.objects[parent].storage == Storage::environment) return kNone;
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
  const Storage storage = host.storage;
  Term length = host.extent;
  const Gauging gauging = !gauge_          ? Gauging()
                          : scion == kNone ? gauge_->gauging_of(host)
                                           : gauge_->of_graft(state, host, state.objects[scion]);
  if (scion != kNone) {
    const Object& guest = state.objects[scion];
    change.scion = {guest.part};
    if (precision_.lengths) length = sum_of_lengths(state.numbers, length, guest.extent, lengths_.most());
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
    place(pending.emplace_back(copies.next()), instance.state.index, std::move(ports), length, storage);
    if (gauge_) gauge_->attach(pending.back().objects[root], gauging);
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

uint32_t ForestDomain::cell_to_expose(const State& state) const {
  if (!gauge_ || precision_.gauge->kind == GaugeChoice::Kind::order) return kNone;
  for (const uint32_t root : roots_of(state)) {
    const Object& object = state.objects[root];
    if (object.form == Form::inner || (object.form == Form::part && signature(object.part).forward != 0)) return root;
  }
  return kNone;
}

void ForestDomain::close(State state, bool owning, std::vector<State>& cases) {
  if (const uint32_t object = cell_to_expose(state); object != kNone) {
    std::vector<State> unfolded;
    expose(std::move(state), object, unfolded);
    for (State& one : unfolded) close(std::move(one), owning, cases);
    return;
  }
  if (learner_ != nullptr) {
    learner_->observe(state);
    if (!learner_->agrees_with(links_)) {
      if (!learner_->agrees_with(links_, folded_records_)) throw Relearned();
      links_ = *learner_;
    }
  }
  std::vector<bool> pinned(state.objects.size());
  for (const uint32_t root : roots_of(state)) pinned[root] = true;
  arrays_.name_zeroed_arrays(state);
  bool has_arrays = false;
  for (Object& object : state.objects) {
    has_arrays = has_arrays || !object.segments.empty();
    for (Field& field : object.fields) {
      if (!field.value.is_pointer()) continue;
      if (state.objects[field.value.id].form == Form::freed && !pinned[field.value.id]) {
        field.value = state.integer(codes_.dangling());
      } else if (object.storage == Storage::heap && !precision_.plain) {
        field.value = subject_.frozen(field.value, state);
      }
    }
  }
  if (has_arrays) {
    arrays_.forget_stale_pointers(state);
    drop_given_strings(state, *this);
    arrays_.condense(state);
  }
  fold_cells(state);
  std::vector<State> pending;
  pending.push_back(std::move(state));
  while (!pending.empty()) {
    State next = std::move(pending.back());
    pending.pop_back();
    if (normalise_step(next, pending)) continue;
    if (has_arrays && arrays_.condense(next) && fold_cells(next)) {
      pending.push_back(std::move(next));
      continue;
    }
    if (has_arrays) arrays_.forget_loose_pointers(next);
    if (owning) arrays_.flatten(next);
    if (owning) own_variables(next, subject_, *this);
    for (uint32_t number = 0; gauge_ && number < count(next.objects); ++number) {
      if (next.objects[number].form == Form::cell) next.objects[number].facts = gauge_->facts_at(next, number);
    }
    if (gauge_) gauge_->loosen(next);
    abstract(std::move(next), cases);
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
  const auto cells = static_cast<size_t>(std::ranges::count_if(state.objects, [](const Object& object) {
    return object.storage >= Storage::heap && object.form <= Form::part;
  }));
  if (cells > kMaxCutPoints + roots_of(state).size())
    throw GiveUp("the heap has ever more cells that are shared in no regular way");
  Copies copies(state, total);
  std::vector<size_t> choice(roots.size());
  do {
    State& result = cases.emplace_back(copies.next());
    budget_.tick(4 + result.objects.size());
    for (size_t i = 0; i < roots.size(); ++i) result.objects[roots[i]].part = (*languages[i])[choice[i]].index;
  } while (forest::next_choice(choice, sizes));
}

}  // namespace cairn::analysis
