#include "analysis/shapes/description/describer.hpp"

#include <numeric>

#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

std::vector<uint32_t> parts_of(const std::vector<State>& states) {
  std::vector<uint32_t> parts;
  for (const State& state : states) {
    for (const Object& object : state.objects) {
      if (object.form == Form::part) parts.push_back(object.part);
    }
  }
  return parts;
}

}  // namespace

Describer::Describer(const program::Program& program, Domain& domain, const std::vector<State>& states,
                     Definitions base, const std::vector<Layout>& layouts, Budget& budget)
    : program_(program),
      domain_(domain),

      budget_(budget),
      rules_(domain.rules_below(parts_of(states))),
      definitions_(std::move(base)) {
  for (const State& state : states)
    has_marks_ =
        has_marks_ || std::ranges::any_of(state.objects, [](const Object& object) { return !object.marks.empty(); });
  for (const Layout& layout : layouts) {
    if (layout.record != kNone) records_[{program.records[layout.record].size, layout.record}] = {count(layouts_)};
    layouts_.push_back(layout.fields);
  }
}

/// A block of no known type is a row of pointers. Of the members of a union, the first is kept.
RecordId Describer::record_for(uint32_t size, uint32_t known) {
  constexpr uint32_t kMaxWords = 16;
  const auto [entry, added] = records_.try_emplace({size, known});
  if (!added) return entry->second;
  program::Record source{size == Object::kVariableSize ? "buffer" : "block" + std::to_string(size), size};
  if (known != kNone) source = program_.records[known];
  const uint32_t word = program_.pointer_bits / 8;
  for (uint32_t i = 0;
       known == kNone && i < (size == Object::kVariableSize ? 1 : std::clamp(size / word, 1U, kMaxWords)); ++i)
    source.fields.push_back({"at" + std::to_string(i * word), i * word, word, true});
  Record record{source.name.empty() ? "variable" : source.name};
  while (definitions_.find_record(record.name).valid()) record.name += "_";
  auto& layout = layouts_.emplace_back();
  for (const program::Record::Field& field : source.fields) {
    if (!layout.empty() && field.offset < layout.back().offset + layout.back().size) continue;
    layout.push_back(field);
    record.fields.push_back({field.name.empty() ? "value" : field.name, field.pointer ? Sort::pointer : Sort::integer});
  }
  return entry->second = definitions_.records.add(std::move(record));
}

/// The record of an inside port, in some heap of the part.
RecordId Describer::record_inside(uint32_t part, unsigned port) {
  std::vector<std::pair<uint32_t, unsigned>> places{{part, port}};
  for (size_t next = 0;; ++next) {
    const auto [here, name] = places.at(next);
    for (const State& heap : domain_.unfoldings(here)) {
      const Object& object = heap.objects[name];
      if (object.form == Form::cell) return record_for(object.size(), object.record);
      const Object& owner = object.form == Form::part ? object : heap.objects[owners_in(heap, domain_)[name]];
      const std::pair<uint32_t, unsigned> below{owner.part, std::ranges::find(owner.ports, name) - owner.ports.begin()};
      if (std::ranges::count(places, below) == 0) places.push_back(below);
    }
  }
}

/// A variable with the value, or a free one if there is no way to say it.
Var Describer::variable_for(Draft& draft, const State& state, const Value& value, Sort sort, unsigned bits) {
  if (sort == Sort::pointer && value.is_integer() && state.range_of(value) == Range::of(0)) return kNil;
  if (sort == Sort::pointer && value.points_to_start()) return draft.objects[value.id];
  const Var variable = draft.formula.add_variable({"", sort});
  if (sort == Sort::pointer && value.is_pointer() && value.term.is_constant() && draft.records[value.id].valid()) {
    const auto& layout = layouts_[draft.records[value.id].index];
    const auto field = static_cast<uint32_t>(
        std::ranges::find(layout, value.number(), &program::Record::Field::offset) - layout.begin());
    if (field < layout.size())
      draft.formula.take_address({variable, draft.objects[value.id], draft.records[value.id], field});
  } else if (sort == Sort::integer && value.is_integer()) {
    draft.integers.push_back({variable, value.term});
    const Range range = state.range_of(value);
    const LinearTerm term = LinearTerm::of(variable);
    auto& constraints = draft.formula.arithmetic;
    const auto number = [](int64_t bound) { return LinearTerm::number(std::max(bound, -INT64_MAX)); };
    if (range.single() && range.low > INT64_MIN) constraints.push_back(Constraint::equal(term, number(range.low)));
    if (!range.single() && range.low > program::lowest(bits) + 1)
      constraints.push_back(Constraint::at_most(number(range.low), term));
    if (!range.single() && range.high < program::highest(bits) - 1)
      constraints.push_back(Constraint::at_most(term, number(range.high)));
    if (range.hole) constraints.push_back(Constraint::distinct(term, number(*range.hole)));
  }
  return variable;
}

/// Adds the state's cells and parts. Objects that have no variable or record yet get one.
void Describer::add_heap(Draft& draft, const State& state) {
  draft.objects.resize(state.objects.size(), kNone);
  draft.records.resize(state.objects.size());
  for (size_t number = 0; number < state.objects.size(); ++number) {
    const Object& object = state.objects[number];
    if (draft.objects[number] == kNone) draft.objects[number] = draft.formula.add_variable({"n"});
    if (object.form == Form::cell) draft.records[number] = record_for(object.size(), object.record);
    for (unsigned port = 0; port < object.ports.size(); ++port) {
      if (forest::has(domain_.signature(object.part).inside, port))
        draft.records[object.ports[port]] = record_inside(object.part, port);
    }
  }
  for (size_t number = 0; number < state.objects.size(); ++number) {
    const Object& object = state.objects[number];
    if (object.form == Form::cell && object.size() > 0) {
      PointsTo cell{draft.objects[number], draft.records[number]};
      for (const program::Record::Field& field : layouts_[cell.record.index]) {
        const Value value = field.size <= 8 && !field.type.is_other
                                ? value_at(object.fields, field.offset, field.size).value_or(Value())
                                : Value();
        // The logic's integers have no width, so a negative one cannot stand for a large one.
        const bool wraps = field.type.is_unsigned && value.is_integer() && state.range_of(value).low < 0;
        cell.values.push_back(variable_for(draft, state, wraps ? Value() : value,
                                           field.pointer ? Sort::pointer : Sort::integer, 8 * field.size));
      }
      draft.formula.cells.push_back(std::move(cell));
    } else if (object.form == Form::part) {
      Part part{rules_.representative(object.part), object.facts};
      cairn::Call call;
      for (const uint32_t port : object.ports) {
        part.ports.push_back(draft.records[port]);
        call.arguments.push_back(draft.objects[port]);
      }
      for (const auto& [name, term] : domain_.parameters_of(object)) {
        call.arguments.push_back(variable_for(draft, state, Value::of(term), Sort::integer, 32));
        draft.formula.variables[call.arguments.back()].name = name;
      }
      call.predicate = predicate_for(part);
      draft.formula.calls.push_back(std::move(call));
    }
  }
}

void Describer::add_extents(Draft& draft, const State& state, const std::vector<Value>& values) {
  const auto add = [&](const char* kind, const std::string& name, const Term& term) {
    if (!term.is_constant())
      draft.formula.variables[variable_for(draft, state, Value::of(term), Sort::integer, program_.pointer_bits)].name =
          kind + name;
  };
  std::vector<std::string> names(state.objects.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string name = draft.formula.variables[i + 1].name;
    if (!values[i].is_pointer()) continue;
    if (names[values[i].id].empty() || values[i].points_to_start()) names[values[i].id] = name;
    add("offset_of_", name, values[i].term);
  }
  for (const PointsTo& cell : draft.formula.cells) {
    const auto owner = static_cast<size_t>(std::ranges::find(draft.objects, cell.source) - draft.objects.begin());
    for (size_t field = 0; field < cell.values.size(); ++field) {
      const auto target =
          static_cast<size_t>(std::ranges::find(draft.objects, cell.values[field]) - draft.objects.begin());
      if (target < names.size() && names[target].empty() && !names[owner].empty())
        names[target] = names[owner] + "_" + definitions_.records[cell.record].fields[field].name;
    }
  }
  for (size_t number = 0; number < names.size(); ++number) {
    const Object& cell = state.objects[number];
    if (cell.form != Form::cell || names[number].empty()) continue;
    add("size_of_", names[number], cell.extent);
    const auto is_letters = [&](const Segment& run) {
      return run.is_run() && domain_.elements[run.element].stride == 1 &&
             domain_.elements.sort_of(run.element) == ElementSort::nonzero;
    };
    const std::vector<Segment>& runs = cell.segments;
    if (runs.size() > 1 && runs[0].from == Term() && is_letters(runs[0]) && runs[1].from == runs[0].to &&
        runs[1].is_run() && runs[1].element == Elements::kZero)
      add("strlen_of_", names[number], runs[0].to);
  }
}

PredicateId Describer::predicate_for(const Part& part) {
  const auto [entry, added] = predicates_.try_emplace(part);
  if (added) {
    entry->second = definitions_.predicates.add(
        {definitions_.unused_name(definitions_.records[part.ports[0]].name + "_" + domain_.name_for(part.facts))});
    parts_[entry->second] = part;
    undefined_.push_back(part);
  }
  return entry->second;
}

void Describer::define_part(const Part& part) {
  const forest::Signature& signature = domain_.signature(part.number);
  Draft blank{.records = part.ports};
  for (unsigned port = 0; port < signature.arity; ++port) {
    const char* role = port == 0                              ? "x"
                       : forest::has(signature.inside, port)  ? "last"
                       : forest::has(signature.forward, port) ? "to"
                                                              : "from";
    blank.objects.push_back(
        blank.formula.add_variable({role, Sort::pointer, port == 0 ? RecordId() : part.ports[port]}));
  }
  const Object model{
      .part = part.number, .facts = part.facts, .marks = std::vector<Marks>(has_marks_ ? signature.arity : 0)};
  for (const auto& [name, term] : domain_.parameters_of(model)) blank.formula.add_variable({name, Sort::integer});
  blank.formula.free_count = count(blank.formula.variables) - 1;
  std::vector<Formula> rules;
  for (const State& heap : rules_.unfoldings(part.number, part.facts)) {
    budget_.tick(100);
    Draft draft = blank;
    for (Var parameter = 0; parameter < count(heap.ghosts); ++parameter) {
      const Var variable = 1 + signature.arity + parameter;
      const Linear value = heap.numbers.linear(heap.ghosts[parameter].term);
      const auto [least, most] = heap.numbers.bounds(value);
      const auto bound = [](Wide number) { return LinearTerm::number(static_cast<int64_t>(number)); };
      draft.integers.push_back({variable, heap.ghosts[parameter].term});
      if (least == most) draft.formula.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), bound(least)));
    }
    add_heap(draft, heap);
    add_relations(draft.formula, heap.numbers, draft.integers);
    rules.push_back(std::move(draft.formula));
  }
  Predicate& predicate = definitions_.predicates[predicates_.at(part)];
  predicate.parameters.assign(blank.formula.variables.begin() + 1, blank.formula.variables.end());
  predicate.rules = std::move(rules);
}

bool Describer::implies(const Formula& a, Formula b) {
  if (a.calls.size() != b.calls.size()) return false;
  const std::vector<cairn::Call> calls = b.calls;
  for (size_t i = 0; i < calls.size(); ++i) b.calls[i].predicate = a.calls[i].predicate;
  return static_cast<const Atoms&>(a) == b &&
         std::ranges::equal(a.calls, calls, [&](const cairn::Call& x, const cairn::Call& y) {
           const Part& large = parts_.at(y.predicate);
           const Part& small = parts_.at(x.predicate);
           return large.facts == small.facts && domain_.includes(large.number, small.number);
         });
}

Formula Describer::describe(const State& state, std::span<const Variable> variables, const std::vector<Value>& values) {
  Draft draft{{}, std::vector<Var>(state.objects.size(), kNone)};
  for (size_t i = 0; i < values.size(); ++i) {
    const Var free = draft.formula.free_count = draft.formula.add_variable(variables[i]);
    const Value& value = values[i];
    if (value.points_to_start() && variables[i].sort == Sort::pointer && draft.objects[value.id] == kNone)
      draft.objects[value.id] = free;
  }
  add_heap(draft, state);
  for (Var free = 1; free <= values.size(); ++free) {
    const size_t known = draft.formula.variables.size();
    const Var value = variable_for(draft, state, values[free - 1], variables[free - 1].sort, 32);
    if (value < known) {
      if (value != free) draft.formula.equate(free, value);
      continue;
    }
    std::vector<Var> renaming(known + 1);
    std::iota(renaming.begin(), renaming.end(), 0);
    renaming[value] = free;
    draft.formula.rename(renaming);
    draft.formula.variables.pop_back();
    if (!draft.integers.empty() && draft.integers.back().variable == value) draft.integers.back().variable = free;
  }
  add_extents(draft, state, values);
  std::ranges::stable_sort(draft.integers, {}, &NamedInteger::variable);
  add_relations(draft.formula, state.numbers, draft.integers);
  return std::move(draft.formula);
}

Definitions& Describer::finish() {
  while (!undefined_.empty()) {
    const Part part = undefined_.back();
    undefined_.pop_back();
    define_part(part);
  }
  return definitions_;
}

}  // namespace cairn::analysis
