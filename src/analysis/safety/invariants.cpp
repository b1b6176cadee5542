#include "analysis/safety/invariants.hpp"

#include "analysis/shapes/description/describer.hpp"

namespace cairn::analysis {

namespace {

struct Binding {
  Variable variable;
  Value value;
};

/// The variables that the state has values for. One that lives in memory stands for its address.
std::vector<Binding> bindings_of(const program::Program& program, const State& state) {
  std::vector<Binding> bindings;
  for (size_t depth = 0; depth < state.frames.size(); ++depth) {
    const Frame& frame = state.frames[depth];
    const program::Function& function = program.functions[frame.place.function];
    const bool top = depth + 1 == state.frames.size();
    const auto bind = [&](const std::string& name, bool pointer, const Value& value) {
      if (name.empty() || value.kind == Value::Kind::undefined) return;
      std::string full = top ? name : function.name + "_" + name;
      while (std::ranges::any_of(bindings, [&](const Binding& known) { return known.variable.name == full; }))
        full += "_";
      bindings.push_back({{full, pointer ? Sort::pointer : Sort::integer}, value});
    };
    for (size_t reg = 0; reg < function.registers.size(); ++reg) {
      const program::Register& declared = function.registers[reg];
      const Value& value = state.registers[frame.first_register + reg];
      // The logic's integers have no width, so a negative one cannot stand for a large one.
      if (!declared.type.is_unsigned || !value.is_integer() || state.range_of(value).low >= 0)
        bind(declared.name, declared.pointer, value);
    }
    for (size_t local = frame.first_local; local < (top ? state.locals.size() : state.frames[depth + 1].first_local);
         ++local)
      bind(function.code[state.objects[state.locals[local].id].site].text, true, state.locals[local]);
  }
  for (size_t global = 0; global < state.globals.size(); ++global) {
    if (state.globals[global].is_pointer()) bindings.push_back({{program.globals[global].name}, state.globals[global]});
  }
  return bindings;
}

Predicate invariant_of(const program::Program& program, const std::vector<const State*>& states, Describer& describer,
                       Budget& budget) {
  Predicate loop;
  const auto parameter = [&](const Variable& variable) -> size_t {
    const auto same = [&](const Variable& other) { return other.name == variable.name && other.sort == variable.sort; };
    return std::ranges::find_if(loop.parameters, same) - loop.parameters.begin();
  };
  for (const State* state : states) {
    for (const Binding& binding : bindings_of(program, *state)) {
      if (parameter(binding.variable) == loop.parameters.size()) loop.parameters.push_back(binding.variable);
    }
  }
  for (const State* state : states) {
    budget.tick(100 + loop.rules.size());
    std::vector<Value> values(loop.parameters.size());
    for (const Binding& binding : bindings_of(program, *state)) values[parameter(binding.variable)] = binding.value;
    Formula rule = describer.describe(*state, loop.parameters, values);
    if (std::ranges::any_of(loop.rules, [&](const Formula& known) { return describer.implies(rule, known); })) continue;
    std::erase_if(loop.rules, [&](const Formula& known) { return describer.implies(known, rule); });
    loop.rules.push_back(std::move(rule));
  }
  return loop;
}

}  // namespace

Invariants invariants_of(const Subject& subject, Exploration& proof, Budget& budget) {
  const std::vector<State> states = proof.explorer.states_at(Point::loop);
  std::map<program::Place, std::vector<const State*>> by_loop;
  for (const State& state : states) {
    if (subject.flow.loop_at(state.place()) != kNone && !subject.program.functions[state.place().function].is_library())
      by_loop[state.place()].push_back(&state);
  }
  Invariants result;
  Definitions names;
  for (const auto& [head, cases] : by_loop) {
    const program::Position position = subject.flow.loops()[subject.flow.loop_at(head)].position;
    const std::string name = subject.program.functions[head.function].name + "_line_" + std::to_string(position.line);
    result.loops.push_back(names.predicates.add({names.unused_name(name)}));
  }
  Describer describer(subject.program, *proof.domain, states, names, {}, budget);
  auto loop = result.loops.begin();
  for (const auto& [head, cases] : by_loop) {
    Predicate invariant = invariant_of(subject.program, cases, describer, budget);
    invariant.name = names.predicates[*loop].name;
    describer.finish().predicates[*loop++] = std::move(invariant);
  }
  result.document.definitions = std::move(describer.finish());
  if (!result.loops.empty()) result.document.first_predicate = result.loops[0];
  return result;
}

}  // namespace cairn::analysis
