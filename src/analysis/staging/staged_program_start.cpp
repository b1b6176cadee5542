// The staged program's start, which builds an input and hands it to the function.
#include <algorithm>

#include "analysis/staging/staged_program.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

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
      if (local.record == kNone || !is_scalar(program.records[local.record]))
        return {.name = local.text, .type = {.is_other = true}};
      const program::Record::Field& content = program.records[local.record].fields[0];
      return {.name = local.text, .pointer = content.pointer, .type = content.type};
    }
  }
  return {};
}

}  // namespace

void StagedProgram::name_parameters() {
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
      if (std::ranges::count(parameters, name) > 0 || global_named(name) != kNone) continue;
      if (std::ranges::count(program.globals, name, &program::Global::name) > 0)
        throw GiveUp("a precondition on the global '" + name + "', which is constant or external, is not supported");
      parameters.push_back(name);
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

std::vector<std::string> StagedProgram::open_parameters() const {
  const program::Function& function = program.functions[staging.function];
  std::vector<std::string> names;
  for (uint32_t reg = 0; !staging.input.graphs && reg < function.parameters; ++reg) {
    const auto omits = [&](const Formula& input) { return input.find_free(parameters[reg]) == kNone; };
    if (function.registers[reg].pointer && !parameters[reg].empty() && std::ranges::any_of(staging.input.cases, omits))
      names.push_back(parameters[reg]);
  }
  return names;
}

void StagedProgram::set_global(program::Writer& out, const Variable& variable, Operand value,
                               const std::vector<Operand>& held) const {
  const uint32_t global = global_named(variable.name);
  const uint32_t record = program.globals[global].record;
  const bool pointer = variable.sort == Sort::pointer;
  if (record == kNone || !is_scalar(program.records[record]) || is_pointer_variable(record) != pointer)
    throw GiveUp("a precondition on the global '" + variable.name + "', which has another type, is not supported");
  const uint8_t bits = 8 * std::min(program.globals[global].size, 8U);
  const Operand stored = pointer ? value : fitted(out, value, program.records[record].fields[0].type, bits, held);
  out.emit(Op::store, {{Operand::Kind::global, global}, stored}, bits);
}

// The start keeps its way of making the arguments that the precondition does not name.
void StagedProgram::build_start(Budget& budget) {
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
            own.operands[i + 1] = fitted(out, values[variable], variable_of_parameter(program, callee, i).type,
                                         callee.registers[i].bits, values);
        }
        for (Var variable = 1; variable <= input.free_count; ++variable) {
          if (std::ranges::count(parameters, input.variables[variable].name) == 0)
            set_global(out, input.variables[variable], values[variable], values);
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

}  // namespace cairn::analysis
