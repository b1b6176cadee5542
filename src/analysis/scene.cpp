#include "analysis/scene.hpp"

#include <algorithm>
#include <set>

#include "analysis/moments.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;
using AtomKind = ltl::Atom::Kind;

namespace {

constexpr int64_t kMaxPointerFields = 16;

/// The variable that a parameter is copied or stored into, before anything else uses it.
program::Register variable_of_parameter(const program::Program& program, const program::Function& function,
                                        uint32_t parameter) {
  uint32_t holder = parameter;
  for (const program::Instruction& instruction : function.code) {
    if (instruction.operands.empty() || !instruction.operands.back().is_register() ||
        instruction.operands.back().index != holder)
      continue;
    if (instruction.op == Op::zero_extend) holder = instruction.result;
    if (instruction.op == Op::copy && !function.registers[instruction.result].name.empty()) {
      program::Register variable = function.registers[instruction.result];
      if (program.garbage_collected) variable.type = function.registers[parameter].type;
      return variable;
    }
    for (const program::Instruction& local : function.code) {
      if (instruction.op != Op::store || local.op != Op::local || local.result != instruction.operands[0].index)
        continue;
      if (local.record == kNone || !is_scalar(program.records[local.record])) return {local.text};
      const program::Record::Field& content = program.records[local.record].fields[0];
      return {.name = local.text, .pointer = content.pointer, .type = content.type};
    }
  }
  return {};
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
  for (uint32_t reg = 0; reg < function.parameters; ++reg)
    parameters.push_back(variable_of_parameter(program, function, reg).name);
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
  uint32_t found = kNone;
  for (uint32_t number = 0; number < count(program.globals); ++number) {
    const program::Global& global = program.globals[number];
    if (global.name == name && !global.constant && !global.external && std::exchange(found, number) != kNone)
      throw InputError(kUsageError, "the program has several globals called '" + name + "'");
  }
  return found;
}

void Scene::number_slots() {
  const auto number = [&](Origin& origin) {
    if (origin.kind != Origin::Kind::variable && origin.kind != Origin::Kind::global) return;
    origin.slot = slots.size();
    slots.push_back(origin);
  };
  number(marked);
  std::ranges::for_each(originals, number);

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

void Scene::set_global(program::Writer& out, const Variable& variable, Operand value) const {
  const uint32_t global = global_named(variable.name);
  const uint32_t record = program.globals[global].record;
  const bool pointer = variable.sort == Sort::pointer;
  if (record == kNone || !is_scalar(program.records[record]) || is_pointer_variable(record) != pointer)
    throw GiveUp("a precondition on the global '" + variable.name + "', which has another type, is not supported");
  const uint8_t bits = 8 * std::min(program.globals[global].size, 8U);
  const Operand stored = pointer ? value : fitted(out, value, program.records[record].fields[0].type, bits);
  out.emit(Op::store, {{Operand::Kind::global, global}, stored}, bits);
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
          if (variable == kNone) continue;
          own.operands[i + 1] = values[variable];
          const program::Function& callee = program.functions[staging.function];
          if (i < callee.parameters && !input.is_pointer(variable))
            own.operands[i + 1] =
                fitted(out, values[variable], variable_of_parameter(program, callee, i).type, callee.registers[i].bits);
        }
        for (Var variable = 1; variable <= input.free_count; ++variable) {
          if (std::ranges::count(parameters, input.variables[variable].name) == 0)
            set_global(out, input.variables[variable], values[variable]);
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

// Only a call that names the function, in one that the function itself never calls, can be led to the observer.
void Scene::require_direct_first_call(const program::Flow& flow) const {
  const auto is_watched = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::function && operand.index == staging.function;
  };
  const std::vector<bool> inner = flow.callees(staging.function);

  Graph named(program.functions.size());
  std::vector<uint32_t> starts{program.start};
  for (const program::Global& global : program.globals) {
    for (const program::Initializer& item : global.content) {
      if (item.value.kind != Operand::Kind::function || staging.function == program.entry) continue;

      starts.push_back(item.value.index);
    }
  }
  for (uint32_t number = 0; number < count(named); ++number) {
    for (const program::Instruction& instruction : program.functions[number].code) {
      for (const Operand& operand : instruction.operands) {
        if (operand.kind != Operand::Kind::function || number == staging.function) continue;
        const bool is_led = !inner[number] && instruction.op == Op::call && &operand == instruction.operands.data();
        if (!is_watched(operand) || !is_led) named[number].push_back(operand.index);
      }
    }
  }
  if (reachable(named, starts)[staging.function])
    throw GiveUp("the first call of '" + program.functions[staging.function].name +
                 "' may come through a pointer or from its own recursion, which is not supported");
}

void Scene::write_observer(const ltl::Formula& formula) {
  // Calls from outside reach the observer, and those from within the function reach the original.
  entry = count(program.functions);
  observer = entry + 1;
  const program::Flow flow(program);
  require_direct_first_call(flow);
  const std::vector<bool> inner = flow.callees(staging.function);
  for (uint32_t number = 0; number < entry; ++number) {
    if (!program.garbage_collected && number != program.start) add_moments(program.functions[number]);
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
  if (uses_term(formula, "@old") || uses_term(formula, "@node") || uses_atom(formula, AtomKind::visited) ||
      uses_atom(formula, AtomKind::preserved))
    mark(out, arguments, uses_atom(formula, AtomKind::preserved));
  for (const ltl::Atom& atom : formula.atoms) {
    for (const ltl::Term& term : atom.terms) {
      if (term.name == "@old" && !origins_.contains({"@old", term.fields[0]})) keep_original(out, term.fields[0]);
    }
  }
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
  variables.resize(program.functions.size());
  if (speaks_of_all) watch_all_variables();
  // Garbage that no atom can see would only pile up.
  staging.keeps_garbage = staging.keeps_garbage && std::ranges::any_of(formula.atoms, [](const ltl::Atom& atom) {
                            return atom.kind >= AtomKind::acyclic && atom.kind != AtomKind::shape;
                          });
}

void Scene::watch_all_variables() {
  for (uint32_t number = staging.calls_are_steps ? entry : 0; number <= observer; ++number) {
    std::vector<program::Register>& registers = program.functions[number].registers;
    for (uint32_t reg = 0; reg < count(registers); ++reg) {
      if (!registers[reg].pointer || registers[reg].name.empty()) continue;
      registers[reg].watched = true;
      variables[number].push_back(reg);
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

// A cell of a type without the field has no value for it.
void Scene::keep_original(program::Writer& out, const std::string& field) {
  const Operand node = Operand::reg(marked.registers[0]);
  const Operand original = out.add_register(64);
  out.function.registers[original.index].watched = true;
  const uint32_t first = out.next_pc();
  for (const program::Record* record : records_in_use()) {
    for (int64_t position = 0; record->pointer_field(position) != nullptr; ++position) {
      if (record->pointer_field(position) != field_named(*record, 0, field)) continue;
      const Operand is_of_record = out.compute(Op::heap_block, {node}, 64);
      out.function.code.back().record = record - program.records.data();
      out.when(is_of_record, [&] { out.assign(original, Op::member, {node}).offset = position; });
    }
  }
  if (out.next_pc() == first)
    throw InputError(kUsageError, "no struct or class of the program has a pointer field '" + field + "'");
  origins_[{"@old", field}] = {.kind = Origin::Kind::variable, .function = observer, .registers = {original.index}};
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
    if (instruction.op != Op::local || instruction.text != name ||
        std::ranges::count(origin.registers, instruction.result) > 0)
      continue;
    if (!origin.registers.empty())
      throw InputError(kUsageError, "'" + source.name + "' has several variables called '" + name + "'");
    origin.registers = {instruction.result};
    origin.in_memory = true;
  }
  for (const uint32_t reg : origin.registers) source.registers[reg].watched = true;
  return origin.registers.empty() ? std::nullopt : std::optional(origin);
}

Origin Scene::find_variable(const ltl::Term& term) {
  const std::string& name = term.name;
  if (name == "@node") return marked;
  if (name == "@old") return {Origin::Kind::old};
  if (name == "null" || name.find_first_of("-0123456789") == 0)
    return {.number = name == "null" ? 0 : std::stoll(name)};
  if (std::ranges::count(std::span(program.functions).first(entry), term.function, &program::Function::name) > 1)
    throw InputError(kUsageError, "the program has several functions called '" + term.function + "'");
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
  if (staging.input.weakened)
    throw GiveUp("the atom '" + atom.text + "' needs the indices of the grammar, which are not supported");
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

    fields.insert(fields.end(), term.fields.begin(), term.fields.end());
  }
  for (const std::string& field : fields) {
    if (std::ranges::none_of(program.records,
                             [&](const program::Record& record) { return field_named(record, 0, field) != nullptr; }))
      throw InputError(kUsageError, "no struct or class of the program has a field '" + field + "'");
  }
  const bool follows_pointers = atom.kind == AtomKind::reaches || atom.kind == AtomKind::leads_to ||
                                atom.kind == AtomKind::acyclic || atom.kind == AtomKind::garbage_free;
  for (const program::Record::Field& field : open_pointers(program, staging.input)) {
    if (follows_pointers && is_among(field, atom.fields) && std::ranges::count(unfollowed, field.name) == 0)
      unfollowed.push_back(field.name);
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
