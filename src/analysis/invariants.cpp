#include "analysis/invariants.hpp"

#include <numeric>

#include "analysis/fields.hpp"
#include "forest/inclusion.hpp"

namespace cairn::analysis {

using forest::StateId;

namespace {

class InvariantWriter {
 public:
  InvariantWriter(const Subject& subject, const ForestDomain& domain, const std::vector<State>& states, Budget& budget)
      : program_(subject.program),
        domain_(domain),
        automata_(domain.automata()),
        budget_(budget),
        simulation_(automata_, parts_of(states), budget) {
    std::map<program::Place, std::vector<const State*>> by_loop;
    for (const State& state : states) by_loop[state.place()].push_back(&state);
    for (const auto& [head, cases] : by_loop) {
      const program::Position position = subject.flow.loops()[subject.flow.loop_at(head)].position;
      const std::string name = program_.functions[head.function].name + "_line_" + std::to_string(position.line);
      result_.loops.push_back(definitions().predicates.add({definitions().unused_name(name)}));
    }
    auto loop = result_.loops.begin();
    for (const auto& [head, cases] : by_loop) define_loop(*loop++, cases);
    while (!undefined_.empty()) {
      const Part part = undefined_.back();
      undefined_.pop_back();
      define_part(part);
    }
    if (!result_.loops.empty()) result_.document.first_predicate = result_.loops[0];
  }

  Invariants take() { return std::move(result_); }

 private:
  struct Part {
    StateId state;
    std::vector<RecordId> ports;

    auto operator<=>(const Part&) const = default;
  };
  /// A formula in the making, with a variable and a record for each object.
  struct Draft {
    Formula formula;
    std::vector<Var> objects;
    std::vector<RecordId> records;
  };
  struct Binding {
    Variable variable;
    Value value;
    unsigned bits;
  };

  Definitions& definitions() { return result_.document.definitions; }

  static std::vector<StateId> parts_of(const std::vector<State>& states) {
    std::vector<StateId> parts;
    for (const State& state : states) {
      for (const Object& object : state.objects) {
        if (object.form == Form::part) parts.push_back({object.part});
      }
    }
    return parts;
  }

  /// A block of no known type is a row of pointers. Of the members of a union, the first is kept.
  RecordId record_for(uint32_t size, uint32_t known) {
    constexpr uint32_t kMaxWords = 16;
    const auto [entry, added] = records_.try_emplace({size, known});
    if (!added) return entry->second;
    program::Record source{"block" + std::to_string(size), size};
    if (known != kNone) source = program_.records[known];
    const uint32_t word = program_.pointer_bits / 8;
    for (uint32_t i = 0; known == kNone && i < std::clamp(size / word, 1U, kMaxWords); ++i)
      source.fields.push_back({"at" + std::to_string(i * word), i * word, word, true});
    Record record{source.name.empty() ? "variable" : source.name};
    while (definitions().find_record(record.name).valid()) record.name += "_";
    auto& layout = layouts_.emplace_back();
    for (const program::Record::Field& field : source.fields) {
      if (!layout.empty() && field.offset < layout.back().offset + layout.back().size) continue;
      layout.push_back(field);
      record.fields.push_back(
          {field.name.empty() ? "value" : field.name, field.pointer ? Sort::pointer : Sort::integer});
    }
    return entry->second = definitions().records.add(std::move(record));
  }

  /// The record of an inside port, in some tree of the state.
  RecordId record_inside(StateId state, unsigned port) {
    std::vector<std::pair<StateId, unsigned>> places{{state, port}};
    for (size_t next = 0;; ++next) {
      const auto [here, name] = places.at(next);
      for (const forest::Transition& transition : automata_[here].transitions) {
        const forest::Box& box = automata_.box(transition.box);
        if (name == 0) return record_for(domain_.kind(box.kind).size, domain_.kind(box.kind).record);
        for (size_t i = 0; i < box.children.size(); ++i) {
          const std::pair<StateId, unsigned> below{transition.children[i],
                                                   std::ranges::find(box.children[i], name) - box.children[i].begin()};
          if (forest::has(automata_.signature(below.first).inside, below.second) &&
              std::ranges::count(places, below) == 0)
            places.push_back(below);
        }
      }
    }
  }

  /// A variable with the value, or a free one if there is no way to say it.
  Var variable_for(Draft& draft, const State& state, const Value& value, Sort sort, unsigned bits) {
    if (sort == Sort::pointer && value.is_integer() && state.range_of(value) == Range::of(0)) return kNil;
    if (sort == Sort::pointer && value.is_pointer() && value.number == 0) return draft.objects[value.id];
    const Var variable = draft.formula.add_variable({"", sort});
    if (sort == Sort::pointer && value.is_pointer() && draft.records[value.id].valid()) {
      const auto& layout = layouts_[draft.records[value.id].index];
      const auto field = static_cast<uint32_t>(
          std::ranges::find(layout, value.number, &program::Record::Field::offset) - layout.begin());
      if (field < layout.size())
        draft.formula.take_address({variable, draft.objects[value.id], draft.records[value.id], field});
    } else if (sort == Sort::integer && value.is_integer()) {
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
  void add_heap(Draft& draft, const State& state) {
    draft.objects.resize(state.objects.size(), kNone);
    draft.records.resize(state.objects.size());
    for (size_t number = 0; number < state.objects.size(); ++number) {
      const Object& object = state.objects[number];
      if (draft.objects[number] == kNone) draft.objects[number] = draft.formula.add_variable({"n"});
      if (object.form == Form::cell) draft.records[number] = record_for(object.size, object.record);
      for (unsigned port = 0; port < object.ports.size(); ++port) {
        if (forest::has(domain_.signature(object.part).inside, port))
          draft.records[object.ports[port]] = record_inside({object.part}, port);
      }
    }
    for (size_t number = 0; number < state.objects.size(); ++number) {
      const Object& object = state.objects[number];
      if (object.form == Form::cell) {
        PointsTo cell{draft.objects[number], draft.records[number]};
        for (const program::Record::Field& field : layouts_[cell.record.index]) {
          const Value value =
              field.size <= 8 ? value_at(object.fields, field.offset, field.size).value_or(Value()) : Value();
          cell.values.push_back(
              variable_for(draft, state, value, field.pointer ? Sort::pointer : Sort::integer, 8 * field.size));
        }
        draft.formula.cells.push_back(std::move(cell));
      } else if (object.form == Form::part) {
        Part part{simulation_.representative({object.part})};
        cairn::Call call;
        for (const uint32_t port : object.ports) {
          part.ports.push_back(draft.records[port]);
          call.arguments.push_back(draft.objects[port]);
        }
        call.predicate = predicate_for(part);
        draft.formula.calls.push_back(std::move(call));
      }
    }
  }

  PredicateId predicate_for(const Part& part) {
    const auto [entry, added] = predicates_.try_emplace(part);
    if (added) {
      entry->second = definitions().predicates.add(
          {definitions().unused_name(definitions().records[part.ports[0]].name + "_part")});
      states_[entry->second] = part.state;
      undefined_.push_back(part);
    }
    return entry->second;
  }

  void define_part(const Part& part) {
    const forest::Signature& signature = automata_.signature(part.state);
    Draft blank{.records = part.ports};
    for (unsigned port = 0; port < signature.arity; ++port) {
      const char* role = port == 0                              ? "x"
                         : forest::has(signature.inside, port)  ? "last"
                         : forest::has(signature.forward, port) ? "to"
                                                                : "from";
      blank.objects.push_back(
          blank.formula.add_variable({role, Sort::pointer, port == 0 ? RecordId() : part.ports[port]}));
    }
    blank.formula.free_count = signature.arity;
    std::vector<Formula> rules;
    for (const forest::Transition& transition : simulation_.reduced(part.state)) {
      budget_.tick(100);
      Draft draft = blank;
      add_heap(draft, domain_.heap_of(transition));
      rules.push_back(std::move(draft.formula));
    }
    Predicate& predicate = definitions().predicates[predicates_.at(part)];
    predicate.parameters.assign(blank.formula.variables.begin() + 1, blank.formula.variables.end());
    predicate.rules = std::move(rules);
  }

  /// The variables that the state has values for. One that lives in memory stands for its address.
  std::vector<Binding> bindings_of(const State& state) const {
    std::vector<Binding> bindings;
    for (size_t depth = 0; depth < state.frames.size(); ++depth) {
      const Frame& frame = state.frames[depth];
      const program::Function& function = program_.functions[frame.place.function];
      const bool top = depth + 1 == state.frames.size();
      const auto bind = [&](const std::string& name, bool pointer, const Value& value, unsigned bits) {
        if (name.empty() || value.kind == Value::Kind::undefined) return;
        std::string full = top ? name : function.name + "_" + name;
        while (std::ranges::any_of(bindings, [&](const Binding& known) { return known.variable.name == full; }))
          full += "_";
        bindings.push_back({{full, pointer ? Sort::pointer : Sort::integer}, value, bits});
      };
      for (size_t reg = 0; reg < function.registers.size(); ++reg) {
        const program::Register& declared = function.registers[reg];
        bind(declared.name, declared.pointer, state.registers[frame.first_register + reg], declared.bits);
      }
      for (size_t local = frame.first_local; local < (top ? state.locals.size() : state.frames[depth + 1].first_local);
           ++local)
        bind(function.code[state.objects[state.locals[local].id].site].text, true, state.locals[local], 0);
    }
    for (size_t global = 0; global < state.globals.size(); ++global) {
      if (state.globals[global].is_pointer())
        bindings.push_back({{program_.globals[global].name}, state.globals[global], 0});
    }
    return bindings;
  }

  bool implies(const Formula& a, Formula b) {
    if (a.calls.size() != b.calls.size()) return false;
    const std::vector<cairn::Call> calls = b.calls;
    for (size_t i = 0; i < calls.size(); ++i) b.calls[i].predicate = a.calls[i].predicate;
    return static_cast<const Atoms&>(a) == b &&
           std::ranges::equal(a.calls, calls, [&](const cairn::Call& x, const cairn::Call& y) {
             return is_included(automata_, states_.at(x.predicate), states_.at(y.predicate), budget_);
           });
  }

  void define_loop(PredicateId loop, const std::vector<const State*>& states) {
    Formula blank;
    const auto parameter = [&](const Variable& variable) {
      const auto same = [&](const Variable& other) {
        return other.name == variable.name && other.sort == variable.sort;
      };
      return static_cast<Var>(std::find_if(blank.variables.begin() + 1, blank.variables.end(), same) -
                              blank.variables.begin());
    };
    for (const State* state : states) {
      for (const Binding& binding : bindings_of(*state)) {
        if (parameter(binding.variable) == blank.variables.size())
          blank.free_count = blank.add_variable(binding.variable);
      }
    }
    std::vector<Formula> rules;
    for (const State* state : states) {
      budget_.tick(100 + rules.size());
      Draft draft{blank, std::vector<Var>(state->objects.size(), kNone)};
      const std::vector<Binding> bindings = bindings_of(*state);
      for (const Binding& binding : bindings) {
        const Value& value = binding.value;
        if (value.is_pointer() && value.number == 0 && binding.variable.sort == Sort::pointer &&
            draft.objects[value.id] == kNone)
          draft.objects[value.id] = parameter(binding.variable);
      }
      add_heap(draft, *state);
      for (const Binding& binding : bindings) {
        const Var value = variable_for(draft, *state, binding.value, binding.variable.sort, binding.bits);
        if (value == parameter(binding.variable)) continue;
        if (draft.formula.variables[value].name.empty()) {
          std::vector<Var> renaming(draft.formula.variables.size());
          std::iota(renaming.begin(), renaming.end(), 0);
          renaming[value] = parameter(binding.variable);
          draft.formula.rename(renaming);
          draft.formula.variables.pop_back();
        } else {
          draft.formula.equate(parameter(binding.variable), value);
        }
      }
      if (std::ranges::any_of(rules, [&](const Formula& known) { return implies(draft.formula, known); })) continue;
      std::erase_if(rules, [&](const Formula& known) { return implies(known, draft.formula); });
      rules.push_back(std::move(draft.formula));
    }
    definitions().predicates[loop].parameters.assign(blank.variables.begin() + 1, blank.variables.end());
    definitions().predicates[loop].rules = std::move(rules);
  }

  const program::Program& program_;
  const ForestDomain& domain_;
  const forest::Automata& automata_;
  Budget& budget_;
  forest::Simulation simulation_;
  std::map<std::pair<uint32_t, uint32_t>, RecordId> records_;
  std::deque<std::vector<program::Record::Field>> layouts_;
  std::map<Part, PredicateId> predicates_;
  std::map<PredicateId, StateId> states_;
  std::vector<Part> undefined_;
  Invariants result_;
};

}  // namespace

Invariants invariants_of(const Subject& subject, Exploration& proof, Budget& budget) {
  return InvariantWriter(subject, proof.domain, proof.explorer.states_at(Explorer::Point::loop), budget).take();
}

}  // namespace cairn::analysis
