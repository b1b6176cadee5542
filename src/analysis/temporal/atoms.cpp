#include "analysis/temporal/atoms.hpp"

namespace cairn::analysis {

using AtomKind = ltl::Atom::Kind;

namespace {

bool is_foreign(const State& state, uint32_t object) { return state.objects[object].form == Form::foreign; }

/// Where among the outer values a path atom has the cell from which its inherited paths start.
size_t start_slot(const StagedProgram& staged, uint32_t atom) { return 2 * staged.slots.size() + atom; }

}  // namespace

Truth AtomJudge::inherited(const State& state, uint32_t atom, size_t position) const {
  const size_t last = state.shared.size();
  return state.notes.size() == kFirstInherited
             ? Truth::maybe
             : static_cast<Truth>(state.notes[kFirstInherited + atom * (last + 1) + std::min(position, last)]);
}

Truth AtomJudge::is_in(const State& state, uint32_t number) const {
  if (staged_.is_at(formula_.atoms[number], state.frames)) return Truth::yes;
  return !state.summary.valid() ? Truth::no : inherited(state, number);
}

Truth AtomJudge::is_visited(const State& state, uint32_t number, const Reading& node) const {
  const Terms terms(staged_, state);
  Truth some = state.summary.valid() ? inherited(state, number) : Truth::no;
  for (const Reading& variable : terms.pointer_variables()) some = either(some, terms.same(variable, node));
  return some;
}

Truth AtomJudge::preserved(const State& state, uint32_t number) const {
  const Terms terms(staged_, state);
  const Reading node = terms.read(staged_.marked);
  if (!node.value.is_pointer() || state.objects[node.value.id].form == Form::freed) return Truth::no;
  if (is_foreign(state, node.value.id)) return inherited(state, number);
  Truth result = Truth::yes;
  for (uint32_t i = 0; i < count(staged_.originals); ++i) {
    const Reading now = terms.field_of(node, [&](const program::Record& record) { return record.pointer_field(i); });
    if (now.defined != Truth::no) result = both(result, terms.same(now, terms.read(staged_.originals[i])));
  }
  return result;
}

Truth AtomJudge::preserved_in_each_case(const State& state, uint32_t number) {
  std::vector<State> cases;
  try {
    return preserved(state, number);
  } catch (const Folded& folded) {
    domain_.expose(state, folded.object, cases);
  }
  std::optional<Truth> common;
  for (const State& each : cases) {
    const Truth truth = preserved(each, number);
    common = common.value_or(truth) == truth ? truth : Truth::maybe;
  }
  return common.value_or(Truth::maybe);
}

Paths& AtomJudge::paths_along(const std::vector<std::string>& fields) {
  return paths_.try_emplace(fields, subject_.program, domain_, fields, budget_).first->second;
}

Truth AtomJudge::leads_from_within(const State& state, Paths& paths, uint32_t from, uint32_t to) {
  const Truth direct = paths.leads(state, from, to);
  for (size_t i = 0; direct == Truth::no && i < state.shared.size(); ++i) {
    if (!is_foreign(state, state.shared[i].id) || paths.leads(state, from, state.shared[i].id) == Truth::no) continue;
    left_the_call_ = true;
    return Truth::maybe;
  }
  return direct;
}

/// By one edge or more. `to` is an object, or kNone for null.
Truth AtomJudge::leads(const State& state, uint32_t number, uint32_t from, uint32_t to) {
  Paths& paths = paths_along(formula_.atoms[number].fields);
  if (!is_foreign(state, from)) return leads_from_within(state, paths, from, to);
  if (outer_values(state).empty() || outer_values(state)[start_slot(staged_, number)] != Value::pointer(from))
    return Truth::maybe;
  Truth result = to == kNone ? inherited(state, number) : Truth::no;
  for (size_t i = 0; i < state.shared.size(); ++i) {
    const uint32_t gate = state.shared[i].id;
    const Truth arrives = inherited(state, number, i);
    if (gate == to) result = either(result, arrives);
    if (arrives != Truth::no && !is_foreign(state, gate))
      result = either(result, both(arrives, leads_from_within(state, paths, gate, to)));
  }
  return result;
}

Truth AtomJudge::path(const State& state, uint32_t number) {
  const ltl::Atom& atom = formula_.atoms[number];
  const Terms terms(staged_, state);
  const Reading from = terms.read(atom.terms[0]);
  const Reading to = terms.read(atom.terms[1]);
  if (both(from.defined, to.defined) != Truth::yes) return both(from.defined, to.defined);
  if (from.value.is_symbol() || to.value.is_symbol()) return Truth::maybe;
  if (atom.kind == AtomKind::reaches &&
      (from.value == to.value || (from.value.is_pointer() && to.value.is_pointer() && from.value.id == to.value.id)))
    return Truth::yes;
  if (to.value.kind == Value::Kind::fixed) return Truth::maybe;
  if (!from.value.is_pointer() || !(to.value.is_pointer() || to.value == Value::of(0))) return Truth::no;
  return leads(state, number, from.value.id, to.value.is_pointer() ? to.value.id : kNone);
}

/// Garbage counts, though a collector would have taken it.
Truth AtomJudge::has_cycle(const State& state, uint32_t number) {
  Truth result = paths_along({}).has_cycle(state);
  if (!state.summary.valid()) return result;
  for (const Object& object : state.objects) {
    Object::for_targets(object, [&](uint32_t target) {
      if (result != Truth::no || !is_foreign(state, target)) return;
      left_the_call_ = true;
      result = Truth::maybe;
    });
  }
  return either(result, inherited(state, number));
}

Truth AtomJudge::evaluate(const State& state, uint32_t number, bool terminated) {
  const ltl::Atom& atom = formula_.atoms[number];
  const Terms terms(staged_, state);
  budget_.tick(4);
  switch (atom.kind) {
    case AtomKind::terminated: return truth_of(terminated);
    case AtomKind::at: return truth_of(!terminated && staged_.is_at(atom, state.frames));
    case AtomKind::in: return terminated ? Truth::no : is_in(state, number);
    case AtomKind::equal: return terms.same(terms.read(atom.terms[0]), terms.read(atom.terms[1]));
    case AtomKind::unequal: {
      const Reading a = terms.read(atom.terms[0]);
      const Reading b = terms.read(atom.terms[1]);
      return both(both(a.defined, b.defined), negated(terms.same(a, b)));
    }
    case AtomKind::reaches:
    case AtomKind::leads_to: return path(state, number);
    case AtomKind::visited: return is_visited(state, number, terms.read(staged_.marked));
    case AtomKind::preserved: return preserved(state, number);
    case AtomKind::acyclic: {
      if (const std::optional<State> heap = present_heap(state)) return negated(has_cycle(*heap, number));
      const Truth acyclic = negated(has_cycle(state, number));
      return acyclic == Truth::no && !staged_.staging.keeps_garbage ? Truth::maybe : acyclic;
    }
    case AtomKind::garbage_free: return garbage_free(state, atom);
    default: return shape(state, number, terminated);
  }
}

void AtomJudge::bequeath(const State& caller, Call& call) {
  const Terms terms(staged_, caller);
  State& entry = call.entry;
  entry.ghosts = terms.seen_by(entry.place().function);
  for (const ltl::Atom& atom : formula_.atoms) {
    const bool is_path = atom.kind == AtomKind::reaches || atom.kind == AtomKind::leads_to;
    const bool stays =
        is_path && atom.terms[0].fields.empty() && !staged_.origin_of(atom.terms[0]).is_of(entry.place().function);
    const Value start = stays ? terms.read(atom.terms[0]).value : Value();
    const bool is_left = start.is_pointer() && call.rest.objects[start.id].form != Form::gone;
    entry.ghosts.push_back(is_left ? Value::pointer(start.id) : Value());
  }
  entry.notes[kOuterCount] = count(entry.ghosts);
  for (const Value& value : entry.ghosts) {
    if (value.is_pointer()) share(caller, value.id, call);
  }
  for (uint32_t number = 0; number < count(formula_.atoms); ++number) {
    const Value start = entry.ghosts[start_slot(staged_, number)];
    for (const uint32_t object : call.shared)
      entry.notes.push_back(
          static_cast<uint32_t>(start.is_pointer() ? leads(call.rest, number, start.id, object) : Truth::no));
    Truth last = Truth::no;
    const AtomKind kind = formula_.atoms[number].kind;
    if (start.is_pointer()) last = leads(call.rest, number, start.id, kNone);
    if (kind == AtomKind::in) last = is_in(caller, number);
    if (kind == AtomKind::visited) last = is_visited(call.rest, number, terms.read(staged_.marked));
    if (kind == AtomKind::acyclic) last = has_cycle(call.rest, number);
    if (kind == AtomKind::preserved && is_foreign(entry, terms.read(staged_.marked).value.id))
      last = preserved_in_each_case(caller, number);
    entry.notes.push_back(static_cast<uint32_t>(last));
  }
}

}  // namespace cairn::analysis
