#include "analysis/scene.hpp"

#include <algorithm>
#include <set>

#include "program/flow.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;
using AtomKind = ltl::Atom::Kind;

namespace {

constexpr int64_t kMaxPointerFields = 16;

/// A parameter is copied or stored into its variable before anything else uses it.
std::string parameter_name(const program::Function& function, uint32_t parameter) {
  for (const program::Instruction& instruction : function.code) {
    if (instruction.operands.empty() || !instruction.operands.back().is_register() ||
        instruction.operands.back().index != parameter)
      continue;
    if (instruction.op == Op::copy && !function.registers[instruction.result].name.empty())
      return function.registers[instruction.result].name;
    for (const program::Instruction& local : function.code) {
      if (instruction.op == Op::store && local.op == Op::local && local.result == instruction.operands[0].index)
        return local.text;
    }
  }
  return "";
}

bool uses_term(const ltl::Formula& formula, std::string_view name) {
  return std::ranges::any_of(
      formula.atoms, [&](const ltl::Atom& atom) { return std::ranges::count(atom.terms, name, &ltl::Term::name) > 0; });
}

bool uses_atom(const ltl::Formula& formula, AtomKind kind) {
  return std::ranges::count(formula.atoms, kind, &ltl::Atom::kind) > 0;
}

}  // namespace

Scene::Scene(program::Program source, Staging chosen, const ltl::Formula* watched, Budget& budget)
    : program(std::move(source)), staging(std::move(chosen)), layouts(layouts_of(staging.input.definitions, program)) {
  given_shapes = std::make_unique<GivenShapes>(staging.input.definitions, layouts, program, staging.domains);
  name_parameters();
  observer = staging.function;
  if (watched != nullptr) write_observer(*watched);
  if (!staging.input.cases.empty()) build_start(budget);
  for (size_t atom = 0; watched != nullptr && atom < watched->atoms.size(); ++atom) resolve(watched->atoms[atom]);
  number_slots();
}

void Scene::name_parameters() {
  const program::Function& function = program.functions[staging.function];
  for (uint32_t reg = 0; reg < function.parameters; ++reg) parameters.push_back(parameter_name(function, reg));
  const size_t first = !parameters.empty() && parameters[0] == "this" ? 1 : 0;
  for (Formula& input : staging.input.cases) {
    for (Var variable = 1; variable <= input.free_count; ++variable) {
      std::string& name = input.variables[variable].name;
      for (size_t i = 0; i < function.parameters; ++i) {
        if (name != (i < first ? "@this:" : "@parameter" + std::to_string(i - first) + ":")) continue;
        name = parameters[i] = parameters[i].empty() ? name : parameters[i];
      }
      if (std::ranges::count(parameters, name) == 0 && global_named(name) == kNone) parameters.push_back(name);
    }
  }
  if (staging.input.graphs || parameters.size() == function.parameters) return;
  for (const program::Register& reg : function.registers) {
    const auto names_it = [&](const Formula& input) { return input.find_free(reg.name) != kNone; };
    if (reg.pointer && !reg.name.empty() && std::ranges::count(parameters, reg.name) > 0 &&
        std::ranges::none_of(staging.input.cases, names_it))
      throw InputError(kUsageError, "the precondition names '" + parameters[function.parameters] +
                                        "', which is no parameter of '" + function.name +
                                        "', and says nothing of its parameter '" + reg.name + "'");
  }
}

uint32_t Scene::global_named(const std::string& name) const {
  const auto global = std::ranges::find(program.globals, name, &program::Global::name);
  return global == program.globals.end() || global->constant || global->external ? kNone
                                                                                 : global - program.globals.begin();
}

void Scene::number_slots() {
  const auto number = [&](Origin& origin) {
    if (origin.kind != Origin::Kind::variable && origin.kind != Origin::Kind::global) return;
    origin.slot = slots.size();
    slots.push_back(origin);
  };
  number(marked);
  std::ranges::for_each(originals, number);
  std::ranges::for_each(variables, number);
  for (auto& [name, origin] : origins_) number(origin);
}

program::Program Scene::unwatched() const {
  program::Program plain = program;
  for (program::Function& function : plain.functions) {
    for (program::Register& reg : function.registers) reg.watched = false;
  }
  std::vector<program::Instruction>& code = plain.functions[observer].code;
  const auto beginning =
      static_cast<uint32_t>(std::ranges::find(code, program::kBeginning, &program::Instruction::text) - code.begin());
  if (beginning > 0) code[0] = {.op = Op::jump, .target = beginning};
  return plain;
}

std::vector<const program::Record*> Scene::records_in_use() const {
  std::set<uint32_t> numbers;
  for (const Layout& layout : layouts) numbers.insert(layout.record);
  for (const program::Global& global : program.globals)
    numbers.insert(global.constant || global.external ? kNone : global.record);
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code) numbers.insert(instruction.record);
  }
  numbers.erase(kNone);
  std::vector<const program::Record*> records;
  records.reserve(numbers.size());
  for (const uint32_t number : numbers) records.push_back(&program.records[number]);
  return records;
}

// The start keeps its way of making the arguments that the precondition does not name.
void Scene::build_start(Budget& budget) {
  program::Writer out;
  out.function = program.functions[program.start];
  std::vector<program::Instruction>& code = out.function.code;
  if (code.size() < 2 || code[code.size() - 2].op != Op::call) return;
  const program::Instruction end = code.back();
  const program::Instruction call = code[code.size() - 2];
  code.resize(code.size() - 2);
  build_input(
      program, staging.input, out,
      [&](const Formula& input, const std::vector<Operand>& values) {
        program::Instruction own = call;
        for (size_t i = 0; i < parameters.size(); ++i) {
          const Var variable = input.find_free(parameters[i]);
          if (i + 1 >= own.operands.size()) own.operands.push_back(Operand::integer(0));
          if (variable != kNone) own.operands[i + 1] = values[variable];
        }
        for (Var variable = 1; variable <= input.free_count; ++variable) {
          const std::string& name = input.variables[variable].name;
          const uint32_t global = global_named(name);
          if (global == kNone || std::ranges::count(parameters, name) > 0) continue;
          const uint32_t record = program.globals[global].record;
          if (record == kNone || !is_scalar(program.records[record]) ||
              program.records[record].fields[0].pointer != input.is_pointer(variable))
            throw GiveUp("a precondition on the global '" + name + "', which has another type, is not supported");
          const uint8_t bits = 8 * std::min(program.globals[global].size, 8U);
          const Operand value =
              input.is_pointer(variable) ? values[variable] : out.compute(Op::truncate, {values[variable]}, bits);
          out.emit(Op::store, {{Operand::Kind::global, global}, value}, bits);
        }
        code.push_back(own);
        // For C the caller still holds its arguments, so that they are not lost when the function returns.
        code.push_back(end);
        if (!program.garbage_collected && entry == kNone)
          code.back().operands.insert(code.back().operands.end(), own.operands.begin() + 1, own.operands.end());
      },
      budget);
  program.functions[program.start] = std::move(out.function);
}

void Scene::write_observer(const ltl::Formula& formula) {
  // Calls from outside reach the observer, and those from within the function reach the original.
  entry = count(program.functions);
  observer = entry + 1;
  const std::vector<bool> inner = program::Flow(program).callees(staging.function);
  for (uint32_t number = 0; number < entry; ++number) {
    if (!program.garbage_collected) add_moments(program.functions[number]);
    for (program::Instruction& instruction : program.functions[number].code) {
      Operand* callee = instruction.op == Op::call ? instruction.operands.data() : nullptr;
      if (!inner[number] && callee != nullptr && callee->kind == Operand::Kind::function &&
          callee->index == staging.function)
        callee->index = observer;
    }
  }
  program.functions.push_back(program::Function(program.functions[staging.function]));
  const program::Function& function = program.functions[entry];

  program::Writer out("<observer>");
  std::vector<Operand> arguments;
  arguments.reserve(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i)
    arguments.push_back(out.add_register(64, true, i < function.parameters ? "" : parameters[i]));
  out.function.parameters = count(arguments);
  const bool with_originals = uses_term(formula, "@old") || uses_atom(formula, AtomKind::preserved);
  if (with_originals || uses_term(formula, "@node") || uses_atom(formula, AtomKind::visited))
    mark(out, arguments, with_originals);
  out.emit(Op::observe).text = program::kBeginning;

  std::vector<Operand> operands{{Operand::Kind::function, entry}};
  operands.insert(operands.end(), arguments.begin(), arguments.begin() + function.parameters);
  const Operand result = out.add_register(64, true, "return");
  out.function.registers[result.index].watched = true;
  out.assign(result, Op::call, operands);
  for (size_t ghost = function.parameters; ghost < arguments.size(); ++ghost) {
    out.function.registers[ghost].watched = true;
    out.assign(arguments[ghost], Op::undefine, {});
  }
  out.emit(Op::exit);
  program.functions.push_back(std::move(out.function));

  const bool speaks_of_all = std::ranges::any_of(formula.atoms, [](const ltl::Atom& atom) {
    return atom.kind == AtomKind::visited || (atom.kind == AtomKind::garbage_free && atom.terms.empty());
  });
  for (uint32_t number = staging.calls_are_steps ? entry : 0; speaks_of_all && number <= observer; ++number) {
    for (const program::Register& reg : program.functions[number].registers) {
      if (reg.pointer && !reg.name.empty()) variables.push_back(*variable_in(number, reg.name));
    }
  }
}

// A walk from the arguments and the globals, which may stop at any cell.
void Scene::mark(program::Writer& out, const std::vector<Operand>& sources, bool with_originals) {
  int64_t width = 0;
  for (const program::Record* record : records_in_use())
    width = std::max<int64_t>(width, std::ranges::count_if(record->fields, &program::Record::Field::pointer));
  if (width > kMaxPointerFields)
    throw GiveUp("marking a cell among records with more than 16 pointers is not supported");
  const Operand cell = out.add_register(64);
  const auto maybe = [&](const auto& then) { out.when(out.input(1, 0, 1, program::kInputChoice), then); };
  std::vector<Operand> starts = sources;
  for (uint32_t global = 0; global < count(program.globals); ++global) {
    if (!program.globals[global].constant && !program.globals[global].external)
      starts.push_back({Operand::Kind::global, global});
  }
  out.assign(cell, Op::copy, {starts.empty() ? Operand::integer(0) : starts[0]});
  for (size_t i = 1; i < starts.size(); ++i) maybe([&] { out.assign(cell, Op::copy, {starts[i]}); });
  const uint32_t head = out.next_pc() + 1;
  out.emit(Op::jump).target = head;
  for (int64_t field = 0; field < width; ++field) {
    maybe([&] {
      out.assign(cell, Op::member, {cell}).offset = field;
      out.when(cell, [&] { out.emit(Op::jump).target = head; });
      out.emit(Op::cut);
    });
  }
  const Operand node = out.compute(Op::heap_block, {cell}, 64);
  out.when(out.compute(Op::equal, {node, Operand::integer(0)}, 64), [&] { out.emit(Op::cut); });
  out.function.registers[node.index].watched = true;
  marked = {.kind = Origin::Kind::variable, .function = observer, .registers = {node.index}};
  for (int64_t field = 0; with_originals && field < width; ++field) {
    originals.push_back(marked);
    originals.back().registers = {out.compute(Op::member, {node}, 64).index};
    out.function.code.back().offset = field;
    out.function.registers.back().watched = true;
  }
}

// In C a moment comes before each line, and at the head of each loop.
void Scene::add_moments(program::Function& function) const {
  if (&function == &program.functions[program.start]) return;
  std::vector<bool> heads(function.code.size());
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    if (function.code[pc].target <= pc) heads[function.code[pc].target] = true;
  }
  uint32_t line = function.position.line;
  bool begun = false;
  insert_instructions(function, [&](uint32_t pc) -> std::optional<program::Instruction> {
    const program::Instruction& next = function.code[pc];
    const bool acts = next.op != Op::jump && next.op != Op::undefine && next.op != Op::release && next.op != Op::local;
    const bool new_line = acts && std::exchange(line, next.position.line) != next.position.line;
    const bool due = heads[pc] || new_line || (next.op == Op::ret && !begun);
    begun = begun || due;
    if (next.op == Op::jump) line = begun ? 0 : line;
    if (!due || next.op == Op::observe) return std::nullopt;
    return program::Instruction{.op = Op::observe, .position = next.position};
  });
}

uint32_t Scene::function_named(const std::string& name) const {
  if (program.functions[entry].name == name) return entry;
  const auto found = std::ranges::find(program.functions, name, &program::Function::name);
  if (found == program.functions.end())
    throw InputError(kUsageError, "the formula names the function '" + name + "', which is never called");
  if (staging.calls_are_steps) throw GiveUp("a call of '" + name + "' is one step, so a formula cannot look into it");
  return found - program.functions.begin();
}

std::optional<Origin> Scene::variable_in(uint32_t function, const std::string& name) {
  program::Function& source = program.functions[function];
  Origin origin{.kind = Origin::Kind::variable, .function = function};
  for (uint32_t reg = 0; reg < count(source.registers); ++reg) {
    if (source.registers[reg].name == name) origin.registers.push_back(reg);
  }
  for (const program::Instruction& instruction : source.code) {
    if (instruction.op != Op::local || instruction.text != name || !origin.registers.empty()) continue;
    origin.registers = {instruction.result};
    origin.in_memory = true;
  }
  for (const uint32_t reg : origin.registers) source.registers[reg].watched = true;
  return origin.registers.empty() ? std::nullopt : std::optional(origin);
}

// The observer keeps the pointer fields by position, so all records must agree on where this one is.
Origin Scene::find_original(const std::string& field) const {
  std::set<size_t> positions;
  for (const program::Record* record : records_in_use()) {
    for (int64_t i = 0; record->pointer_field(i) != nullptr; ++i) {
      if (record->pointer_field(i) == field_named(*record, 0, field)) positions.insert(i);
    }
  }
  if (positions.empty())
    throw InputError(kUsageError, "no struct or class of the program has a pointer field '" + field + "'");
  if (positions.size() > 1)
    throw GiveUp("@old." + field + " is not supported when several types have that field at different places");
  return originals[*positions.begin()];
}

Origin Scene::find_variable(const ltl::Term& term) {
  const std::string& name = term.name;
  if (name == "@node") return marked;
  if (name == "@old") return {Origin::Kind::old};
  if (name == "null" || name.find_first_of("-0123456789") == 0)
    return {.number = name == "null" ? 0 : std::stoll(name)};
  const uint32_t home = term.function.empty() ? entry : function_named(term.function);
  for (const uint32_t function : {home, observer}) {
    std::optional<Origin> origin = variable_in(function, name);
    if (origin && function == entry && !term.function.empty() && !staging.calls_are_steps)
      origin->twin = variable_in(staging.function, name).value_or(Origin()).function;
    if (origin) return std::move(*origin);
  }
  if (global_named(name) != kNone)
    return {.kind = Origin::Kind::global, .in_memory = true, .global = global_named(name)};
  if (staging.calls_are_steps) {
    unknown_names.push_back(name);
    return {Origin::Kind::variable};
  }
  std::vector<std::string> names;
  for (const program::Register& reg : program.functions[home].registers) names.push_back(reg.name);
  throw InputError(kUsageError,
                   "'" + program.functions[home].name + "' has no variable '" + name + "'" + suggestion(name, names));
}

ShapeQuestion Scene::shape_of(const ltl::Atom& atom) const {
  const Definitions& definitions = staging.input.definitions;
  const PredicateId predicate = definitions.find_predicate(atom.name);
  if (!predicate.valid())
    throw InputError(kUsageError, "no definitions have the predicate '" + atom.name + "'" +
                                      suggestion(atom.name, definitions.predicate_names()));
  Formula call = definitions.call_of(predicate);
  if (atom.kind != AtomKind::heap_somehow) {
    if (call.free_count != atom.terms.size())
      throw InputError(kUsageError, "'" + atom.name + "' takes " + counted(call.free_count, "argument"));
    return {call};
  }
  // An argument that is only pointed to could lie anywhere in this logic, and must lie outside in a graph grammar.
  call.free_count = 0;
  ShapeQuestion question{call, call};
  const std::vector<bool> owned = owned_parameters(definitions, predicate);
  for (size_t i = 0; i < owned.size(); ++i) {
    if (!owned[i] && call.is_pointer(i + 1)) question.sufficient.calls[0].arguments[i] = kNil;
  }
  question.sufficient.set_free({});
  return question;
}

void Scene::resolve(const ltl::Atom& atom) {
  shapes.push_back(atom.is_shape() ? shape_of(atom) : ShapeQuestion());
  std::vector<std::string> fields = atom.fields;
  for (const ltl::Term& term : atom.terms) {
    if (!origins_.contains({term.function, term.name})) origins_[{term.function, term.name}] = find_variable(term);
    if (term.name == "@old") origins_[{"@old", term.fields[0]}] = find_original(term.fields[0]);
    fields.insert(fields.end(), term.fields.begin(), term.fields.end());
  }
  for (const std::string& field : fields) {
    if (std::ranges::none_of(program.records,
                             [&](const program::Record& record) { return field_named(record, 0, field) != nullptr; }))
      throw InputError(kUsageError, "no struct or class of the program has a field '" + field + "'");
  }
  if (atom.kind == AtomKind::in) function_named(atom.name);
  bool labelled = atom.kind != AtomKind::at;
  for (const program::Function& function : program.functions) {
    const auto is_label = [&](const program::Instruction& instruction) {
      return instruction.op == Op::observe && instruction.text == atom.name;
    };
    if (atom.kind != AtomKind::at || std::ranges::none_of(function.code, is_label)) continue;
    function_named(function.name);
    labelled = true;
  }
  if (!labelled) throw InputError(kUsageError, "the program has no label '" + atom.name + "'");
}

}  // namespace cairn::analysis
