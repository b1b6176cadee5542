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
  // The line of the last moment on all paths to an instruction, or kNone. Only the head of a loop is reached backwards.
  std::vector<std::optional<uint32_t>> lines(function.code.size() + 1);
  bool begins_round = false;
  insert_instructions(function, [&](uint32_t pc) -> std::optional<program::Instruction> {
    const program::Instruction& next = function.code[pc];
    if (pc < bound) return std::nullopt;
    begins_round = begins_round || heads[pc];
    const bool is_due =
        begins_round ? acts(next.op) || next.op == Op::jump : acts(next.op) && lines[pc] != next.position.line;
    begins_round = begins_round && !is_due;
    const uint32_t line = is_due ? next.position.line : lines[pc].value_or(kNone);
    for (const uint32_t successor : {ends_block(next.op) ? kNone : pc + 1, next.target, next.otherwise}) {
      if (successor != kNone) lines[successor] = lines[successor].value_or(line) == line ? line : kNone;
    }
    if (!is_due || next.op == Op::observe) return std::nullopt;
    return program::Instruction{.op = Op::observe, .position = next.position};
  });
}

}  // namespace cairn::analysis
