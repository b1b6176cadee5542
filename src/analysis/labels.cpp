#include "analysis/labels.hpp"

#include "analysis/describer.hpp"
#include "analysis/fields.hpp"
#include "analysis/reach.hpp"
#include "analysis/skeleton.hpp"
#include "solver/entailment.hpp"

namespace cairn::analysis {

using AtomKind = ltl::Atom::Kind;
using program::Op;

namespace {

constexpr uint64_t kShapeSteps = 3000000;

Truth negated(Truth truth) { return truth == Truth::maybe ? truth : truth_of(truth == Truth::no); }
Truth both(Truth a, Truth b) { return a == Truth::no || b == Truth::no ? Truth::no : std::max(a, b); }

/// Drops the other objects; false if that would cut through a part.
bool restrict_to(State& state, const std::vector<bool>& kept, const Domain& domain) {
  for (size_t number = 0; number < kept.size(); ++number) {
    const Object& object = state.objects[number];
    for (unsigned port = 0; port < object.ports.size(); ++port) {
      const forest::Signature& signature = domain.signature(object.part);
      if (forest::has(signature.inside, port) && (kept[object.ports[port]] != kept[number] || !signature.connected))
        return false;
    }
  }
  for (size_t number = 0; number < kept.size(); ++number) {
    if (!kept[number]) state.objects[number] = {Form::foreign};
  }
  return true;
}

}  // namespace

Labeller::Labeller(const Scene& scene, const Subject& subject, const ltl::Formula& formula, ltl::Buchi& buchi,
                   Domain& domain, bool hasty, Budget& budget)
    : scene_(scene),
      subject_(subject),
      formula_(formula),
      buchi_(buchi),
      domain_(domain),
      hasty_(hasty),
      budget_(budget) {
  for (size_t atom = 0; atom < formula.atoms.size(); ++atom) shapes_ |= formula.atoms[atom].is_shape() ? 1U << atom : 0;
  const std::vector<bool> called = subject.flow.callees(scene.entry);
  for (uint32_t function = 0; function < count(called); ++function) {
    const bool hidden = function != scene.entry && (scene.staging.calls_are_steps || subject.flow.recursive(function));
    has_hidden_calls_ = has_hidden_calls_ || (called[function] && hidden);
  }
}

bool Labeller::unfolds(State& state, std::vector<State>& next, const std::function<void()>& work) {
  state_ = &state;
  truths_.assign(formula_.atoms.size(), std::nullopt);
  try {
    work();
    return false;
  } catch (const Folded& folded) {
    domain_.expose(std::move(state), folded.object, next);
    return true;
  }
}

void Labeller::observe(State state, std::vector<State>& next) {
  const bool begins = instruction_at(subject_.program, state.place()).text == program::kBeginning;
  if (begins || state.automaton == kNone || !scene_.is_visible(state.frames, subject_.flow)) {
    if (begins) state.automaton = ltl::Buchi::kInitial;
    ++state.frames.back().place.pc;
    next.push_back(std::move(state));
    return;
  }
  terminated_ = false;
  std::vector<std::pair<ltl::Buchi::Transition, bool>> enabled;
  const auto find_enabled = [&] {
    for (const ltl::Buchi::Transition& transition : buchi_.transitions(state.automaton)) {
      const auto allows = [&](ltl::Letter atoms) {
        return may_be(transition.holding & atoms, Truth::yes) && may_be(transition.failing & atoms, Truth::no);
      };
      const auto better = [&](const auto& known) { return buchi_.is_as_good(known.first, transition); };
      if (std::ranges::any_of(enabled, better) || !allows(~shapes_) || !allows(shapes_)) continue;
      std::erase_if(enabled, [&](const auto& known) { return buchi_.is_as_good(transition, known.first); });
      enabled.emplace_back(transition, has_hidden_calls_ && may_stutter(transition.target));
    }
  };
  if (unfolds(state, next, find_enabled)) return;
  ++state.frames.back().place.pc;
  for (const auto& [transition, stutters] : enabled) {
    budget_.tick(4 + state.objects.size());
    State& successor = next.emplace_back(state);
    successor.automaton = transition.target;
    successor.accepted |= transition.accepts | kMoment;
    successor.stutters = stutters;
  }
}

void Labeller::finish(State state, std::vector<State>& next) {
  if (instruction_at(subject_.program, state.place()).op == Op::cut) return;
  if (state.summary != kNone && subject_.flow.callees(scene_.entry)[state.place().function])
    throw Alarm{Alarm::Kind::doubt, "the program may end within a recursion", state.place(), state.trace};
  if (state.automaton == kNone) return;
  terminated_ = true;
  bool accepts = false;
  if (!unfolds(state, next, [&] { accepts = may_stutter(state.automaton); }) && accepts)
    throw Alarm{Alarm::Kind::doubt, "a run that ends may break the formula", {}, state.trace};
}

bool Labeller::may_be(ltl::Letter atoms, Truth truth) {
  for (uint32_t atom = 0; atom < count(truths_); ++atom) {
    if (!forest::has(atoms, atom)) continue;
    if (!truths_[atom]) truths_[atom] = evaluate(atom);
    if (*truths_[atom] == negated(truth)) return false;
    if (*truths_[atom] == Truth::maybe) unsettled_ = formula_.atoms[atom].text;
  }
  return true;
}

// Atoms are settled in the order of their cost, and only while the answer is open.
bool Labeller::may_stutter(uint32_t automaton) {
  ltl::Letter may_hold = UINT32_MAX;
  ltl::Letter may_fail = UINT32_MAX;
  for (const auto& [first, last] : {std::pair(AtomKind::terminated, AtomKind::in),
                                    {AtomKind::equal, AtomKind::garbage_free},
                                    {AtomKind::shape, AtomKind::heap_somehow}}) {
    for (uint32_t atom = 0; atom < count(truths_); ++atom) {
      if (formula_.atoms[atom].kind < first || formula_.atoms[atom].kind > last) continue;
      if (!may_be(1U << atom, Truth::yes)) may_hold &= ~(1U << atom);
      if (!may_be(1U << atom, Truth::no)) may_fail &= ~(1U << atom);
    }
    if (!buchi_.may_accept_stutter(automaton, may_hold, may_fail)) return false;
  }
  return true;
}

Labeller::Reading Labeller::field_of(
    const Reading& base, const std::function<const program::Record::Field*(const program::Record&)>& pick) const {
  if (base.defined != Truth::yes) return base;
  if (!base.value.is_pointer()) return {base.value.is_number() ? Truth::no : Truth::maybe};
  const Object& cell = state_->objects[base.value.id];
  if (cell.form == Form::part || cell.form == Form::inner) throw Folded{base.value.id};
  if (cell.form != Form::cell || cell.size == 0) return {Truth::no};
  if (cell.record == kNone) return {Truth::maybe};
  const program::Record::Field* field = pick(subject_.program.records[cell.record]);
  if (field == nullptr) return {Truth::no};
  const std::optional<Value> value =
      field->size <= 8 ? value_at(cell.fields, field->offset, field->size) : std::nullopt;
  return value ? Reading{Truth::yes, *value} : Reading{Truth::maybe};
}

Labeller::Reading Labeller::read(const Origin& origin) const {
  if (origin.kind == Origin::Kind::number) return {Truth::yes, Value::of(origin.number)};
  Reading reading{Truth::no};
  if (origin.kind == Origin::Kind::global) reading = {Truth::yes, state_->globals[origin.global]};
  for (const Frame& frame : state_->frames) {
    for (size_t i = 0; frame.place.function == origin.function && i < origin.registers.size(); ++i) {
      const Value& value = state_->registers[frame.first_register + origin.registers[i]];
      if (value.kind != Value::Kind::undefined) reading = {Truth::yes, value};
    }
  }
  if (!origin.in_memory || reading.defined != Truth::yes) return reading;
  const Object& cell = state_->objects[reading.value.id];
  if (cell.form == Form::cell && cell.record != kNone && !is_scalar(subject_.program.records[cell.record]))
    return reading;
  return field_of(reading, [](const program::Record& record) { return record.fields.data(); });
}

Labeller::Reading Labeller::read(const ltl::Term& term) const {
  const Origin& origin = scene_.origin_of(term);
  Reading reading = read(origin.kind == Origin::Kind::old ? scene_.marked : origin);
  for (const std::string& name : term.fields) {
    const bool old = origin.kind == Origin::Kind::old && &name == term.fields.data();
    const int64_t offset = reading.value.number;
    reading = old ? read(scene_.original(name))
                  : field_of(reading, [&](const program::Record& record) { return field_named(record, offset, name); });
  }
  return reading;
}

Truth Labeller::same(const Reading& a, const Reading& b) const {
  if (a.defined != Truth::yes || b.defined != Truth::yes) return both(a.defined, b.defined);
  if (a.value == b.value) return Truth::yes;
  if (a.value.is_integer() && b.value.is_integer())
    return meet(state_->range_of(a.value), state_->range_of(b.value)) ? Truth::maybe : Truth::no;
  return a.value.is_symbol() || b.value.is_symbol() ? Truth::maybe : Truth::no;
}

Truth Labeller::preserved() const {
  const Reading node = read(scene_.marked);
  Truth result = truth_of(node.value.is_pointer() && state_->objects[node.value.id].form != Form::freed);
  for (uint32_t i = 0; i < count(scene_.originals); ++i) {
    const Reading now = field_of(node, [&](const program::Record& record) { return record.pointer_field(i); });
    if (now.defined != Truth::no) result = both(result, same(now, read(scene_.originals[i])));
  }
  return result;
}

Paths& Labeller::paths_along(const std::vector<std::string>& fields) {
  return paths_.try_emplace(fields, subject_.program, domain_, fields, budget_).first->second;
}

Truth Labeller::path(const ltl::Atom& atom) {
  const Reading from = read(atom.terms[0]);
  const Reading to = read(atom.terms[1]);
  if (both(from.defined, to.defined) != Truth::yes) return both(from.defined, to.defined);
  if (from.value.is_symbol() || to.value.is_symbol()) return Truth::maybe;
  if (atom.kind == AtomKind::reaches &&
      (from.value == to.value || (from.value.is_pointer() && to.value.is_pointer() && from.value.id == to.value.id)))
    return Truth::yes;
  if (!from.value.is_pointer() || !(to.value.is_pointer() || to.value == Value::of(0))) return Truth::no;
  return paths_along(atom.fields).leads(*state_, from.value.id, to.value.is_pointer() ? to.value.id : kNone);
}

/// The state without what a garbage collector would take; nothing if that is not clear.
std::optional<State> Labeller::present_heap() const {
  State state = *state_;
  if (scene_.staging.keeps_garbage) return state;
  clear_dead(state, subject_, false, true);
  if (!restrict_to(state, reached_from(state, roots_of(state), &domain_), domain_)) return std::nullopt;
  return state;
}

Truth Labeller::garbage_free(const ltl::Atom& atom) const {
  std::vector<Reading> readings;
  readings.reserve(atom.terms.size());
  for (const ltl::Term& term : atom.terms) readings.push_back(read(term));
  for (size_t i = 0; atom.terms.empty() && i < scene_.variables.size(); ++i)
    readings.push_back(read(scene_.variables[i]));
  std::optional<State> heap = present_heap();
  if (!heap || std::ranges::count(readings, Truth::maybe, &Reading::defined) > 0) return Truth::maybe;
  std::vector<uint32_t> roots;
  for (const Reading& reading : readings) {
    if (reading.value.is_pointer()) roots.push_back(reading.value.id);
  }
  for (uint32_t number = 0; atom.terms.empty() && number < count(heap->objects); ++number) {
    if (heap->objects[number].storage != Storage::heap) roots.push_back(number);
  }
  const std::vector<bool> reached = reached_from(*heap, roots, &domain_);
  for (size_t number = 0; number < reached.size(); ++number) {
    const Object& object = heap->objects[number];
    if (object.form == Form::part && !domain_.signature(object.part).connected) return Truth::no;
    const bool counts =
        object.form <= Form::inner && object.storage == Storage::heap && (object.form != Form::cell || object.size > 0);
    if (counts && !reached[number]) return Truth::no;
  }
  return Truth::yes;
}

Truth Labeller::shape(uint32_t number) {
  const ltl::Atom& atom = formula_.atoms[number];
  std::vector<Value> arguments;
  for (const ltl::Term& term : atom.terms) {
    const Reading reading = read(term);
    if (reading.defined != Truth::yes) return reading.defined;
    arguments.push_back(reading.value);
  }
  if (hasty_ && !terminated_) {
    skipped_ = true;
    return Truth::maybe;
  }
  const std::optional<State> present = atom.kind == AtomKind::shape ? *state_ : present_heap();
  if (!present) return Truth::maybe;
  State heap{.shared = arguments, .objects = present->objects, .symbols = present->symbols};
  std::vector<bool> kept = reached_from(heap, roots_of(heap), &domain_);
  for (uint32_t object = 0; atom.kind != AtomKind::shape && object < count(kept); ++object) {
    kept[object] = heap.objects[object].storage == Storage::heap && heap.objects[object].form <= Form::inner;
    if (kept[object]) heap.orphans.push_back(Value::pointer(object));
  }
  if (!restrict_to(heap, kept, domain_)) return Truth::maybe;
  renumber(heap);
  Words key{number};
  append_skeleton(heap, subject_, &domain_, nullptr, key);
  const auto [known, added] = known_shapes_.try_emplace(key, Truth::maybe);
  if (!added) return known->second;
  try {
    budget_.attempt(kShapeSteps, [&, &truth = known->second] {
      const Formula& wanted = scene_.shapes[number].sufficient;
      Describer describer(subject_.program, domain_, {heap}, scene_.staging.input.definitions, scene_.layouts, budget_);
      const Formula described = describer.describe(heap, wanted.free_variables(), heap.shared);
      if (solver::decide_entailment(describer.finish(), described, wanted, false, budget_).holds) truth = Truth::yes;
    });
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp&) {
    return Truth::maybe;
  }
  return known->second;
}

Truth Labeller::evaluate(uint32_t number) {
  const ltl::Atom& atom = formula_.atoms[number];
  budget_.tick(4);
  switch (atom.kind) {
    case AtomKind::terminated: return truth_of(terminated_);
    case AtomKind::at:
    case AtomKind::in: return truth_of(!terminated_ && scene_.is_at(atom, state_->frames));
    case AtomKind::equal: return same(read(atom.terms[0]), read(atom.terms[1]));
    case AtomKind::unequal: {
      const Reading a = read(atom.terms[0]);
      const Reading b = read(atom.terms[1]);
      return both(both(a.defined, b.defined), negated(same(a, b)));
    }
    case AtomKind::reaches:
    case AtomKind::leads_to: return path(atom);
    case AtomKind::visited: {
      Truth none = Truth::yes;
      for (const Origin& variable : scene_.variables)
        none = both(none, negated(same(read(variable), read(scene_.marked))));
      return negated(none);
    }
    case AtomKind::preserved: return preserved();
    case AtomKind::acyclic: {
      const std::optional<State> heap = present_heap();
      return heap ? negated(paths_along({}).has_cycle(*heap)) : Truth::maybe;
    }
    case AtomKind::garbage_free: return garbage_free(atom);
    default: return shape(number);
  }
}

}  // namespace cairn::analysis
