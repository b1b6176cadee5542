// The staged program's observer, which marks a cell and calls the function.
#include <algorithm>
#include <set>

#include "analysis/staging/moments.hpp"
#include "analysis/staging/staged_program.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;
using AtomKind = ltl::Atom::Kind;

namespace {

constexpr int64_t kMaxPointerFields = 16;

bool uses_term(const ltl::Formula& formula, std::string_view name) {
  return std::ranges::any_of(
      formula.atoms, [&](const ltl::Atom& atom) { return std::ranges::count(atom.terms, name, &ltl::Term::name) > 0; });
}

bool uses_atom(const ltl::Formula& formula, AtomKind kind) {
  return std::ranges::count(formula.atoms, kind, &ltl::Atom::kind) > 0;
}

bool lacks_variable_names(std::span<const program::Function> methods) {
  bool has_nameless = false;
  for (const program::Function& method : methods) {
    for (const program::Register& reg : std::span(method.registers).subspan(method.parameters)) {
      if (!reg.name.empty() && reg.name != "this") return false;
      has_nameless = has_nameless || (reg.pointer && reg.name.empty());
    }
  }
  return has_nameless;
}

}  // namespace

// Only a call that names the function, in one that the function itself never calls, can be led to the observer.
void StagedProgram::require_direct_first_call(const program::Flow& flow) const {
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

void StagedProgram::write_observer(const ltl::Formula& formula) {
  const std::string name = program.functions[staging.function].name;
  if (staging.function != program.entry && std::ranges::count(program.functions, name, &program::Function::name) > 1)
    throw InputError(kUsageError, "the program has several functions called '" + name + "'");
  // Calls from outside reach the observer, and those from within the function reach the original.
  entry = count(program.functions);
  observer = entry + 1;
  const program::Flow flow(program);
  require_direct_first_call(flow);
  const std::vector<bool> inner = flow.callees(staging.function);
  for (uint32_t number = 0; number < entry; ++number) {
    // The start and the models of the library have no lines.
    const bool has_lines = program.functions[number].position.file != kNone || number == staging.function;
    if (!program.garbage_collected && has_lines) add_moments(program.functions[number]);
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
  out.emit(Op::observe).role = program::Role::beginning;

  std::vector<Operand> operands{{Operand::Kind::function, entry}};
  operands.insert(operands.end(), arguments.begin(), arguments.begin() + function.parameters);
  const Operand result = out.add_register(64, true, "return");
  out.function.registers[result.index].watched = true;
  out.function.registers[result.index].type = function.result;
  if (function.result.is_other && uses_term(formula, "return"))
    throw GiveUp("a formula about a result that is no integer or pointer is not supported");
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

void StagedProgram::watch_all_variables() {
  if (program.garbage_collected && lacks_variable_names(std::span(program.functions).first(entry)))
    throw GiveUp("the formula speaks of all variables, which the class files do not name; compile with javac -g");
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
void StagedProgram::mark(program::Writer& out, const std::vector<Operand>& sources, bool with_originals) {
  int64_t width = 0;
  for (const program::Record* record : records_in_use())
    width = std::max<int64_t>(width, std::ranges::count_if(record->fields, &program::Record::Field::pointer));
  if (width > kMaxPointerFields)
    throw GiveUp("marking a cell among records with more than 16 pointers is not supported");
  const Operand cell = out.add_register(64);
  const auto maybe = [&](const auto& then) { out.when(out.heap_choice(1, 0, 1), then); };
  std::vector<Operand> starts = sources;
  for (uint32_t global = 0; global < count(program.globals); ++global) {
    if (!program.globals[global].constant && !program.globals[global].external && !program.globals[global].library)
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
void StagedProgram::keep_original(program::Writer& out, const std::string& field) {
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

program::Program StagedProgram::unwatched() const {
  program::Program plain = program;
  for (program::Function& function : plain.functions) {
    for (program::Register& reg : function.registers) reg.watched = false;
  }
  std::vector<program::Instruction>& code = plain.functions[observer].code;
  const auto beginning = static_cast<uint32_t>(
      std::ranges::find(code, program::Role::beginning, &program::Instruction::role) - code.begin());
  if (beginning > 0) code[0] = {.op = Op::jump, .target = beginning};
  return plain;
}

std::vector<const program::Record*> StagedProgram::records_in_use() const {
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

}  // namespace cairn::analysis
