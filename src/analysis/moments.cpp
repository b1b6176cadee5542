#include "analysis/moments.hpp"

#include <algorithm>

#include "program/writer.hpp"

namespace cairn::analysis {

using program::Op;

namespace {

/// The first instruction after those that copy the parameters into their variables.
uint32_t end_of_binding(const program::Function& function) {
  std::vector<bool> holds_argument(function.registers.size());
  std::fill_n(holds_argument.begin(), function.parameters, true);
  const auto is_argument = [&](const program::Operand& operand) {
    return operand.is_register() && holds_argument[operand.index];
  };
  uint32_t pc = 0;
  for (; !ends_block(function.code[pc].op); ++pc) {
    const program::Instruction& instruction = function.code[pc];
    if (acts(instruction.op) && (instruction.op == Op::call || std::ranges::none_of(instruction.operands, is_argument)))
      break;
    if (instruction.op == Op::zero_extend) holds_argument[instruction.result] = true;
  }
  return pc;
}

}  // namespace

void add_moments(program::Function& function) {
  const std::vector<bool> heads = program::loop_heads(function);
  const uint32_t bound = end_of_binding(function);
  // Where a loop comes first, the moment at its head is the first.
  const program::Instruction& opening = function.code[bound];
  const uint32_t first = opening.op == Op::jump && heads[opening.target] ? kNone : bound;
  uint32_t line = 0;
  insert_instructions(function, [&](uint32_t pc) -> std::optional<program::Instruction> {
    const program::Instruction& next = function.code[pc];
    if (pc < bound) return std::nullopt;
    const bool new_line = acts(next.op) && std::exchange(line, next.position.line) != next.position.line;
    if (next.op == Op::jump) line = 0;
    if (next.op == Op::observe || !(pc == first || heads[pc] || new_line)) return std::nullopt;
    return program::Instruction{.op = Op::observe, .position = next.position};
  });
}

}  // namespace cairn::analysis
