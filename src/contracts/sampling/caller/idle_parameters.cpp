#include "contracts/sampling/caller/idle_parameters.hpp"

#include <utility>

#include "support/ids.hpp"

namespace cairn::contracts {

using program::Op;
using program::Operand;

namespace {

bool is_direct_call(const program::Instruction& instruction) {
  return instruction.op == Op::call && instruction.operands[0].kind == Operand::Kind::function;
}

}  // namespace

void clear_idle_arguments(program::Program& program) {
  std::vector<std::vector<bool>> is_used;
  is_used.reserve(program.functions.size());
  for (const program::Function& function : program.functions)
    is_used.emplace_back(function.registers.size(), function.is_library());
  const auto needs = [&](size_t function, const program::Instruction& instruction, size_t operand) -> bool {
    if (instruction.op == Op::copy) return is_used[function][instruction.result];
    const uint32_t callee = instruction.operands[0].index;
    return !is_direct_call(instruction) || operand > program.functions[callee].parameters ||
           is_used[callee][operand - 1];
  };
  const auto for_registers = [&](const auto& visit) {
    for (size_t function = 0; function < program.functions.size(); ++function) {
      for (program::Instruction& instruction : program.functions[function].code) {
        for (size_t i = 0; i < instruction.operands.size(); ++i) {
          if (instruction.operands[i].is_register()) visit(function, instruction, i);
        }
      }
    }
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for_registers([&](size_t function, const program::Instruction& instruction, size_t operand) {
      const uint32_t reg = instruction.operands[operand].index;
      if (!is_used[function][reg] && needs(function, instruction, operand)) changed = is_used[function][reg] = true;
    });
  }
  for_registers([&](size_t function, program::Instruction& instruction, size_t operand) {
    if (is_direct_call(instruction) && !needs(function, instruction, operand) &&
        program.functions[instruction.operands[0].index].registers[operand - 1].pointer)
      instruction.operands[operand] = Operand::integer(0);
  });
}

}  // namespace cairn::contracts
