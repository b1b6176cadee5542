#include "machine/executable.hpp"

#include <algorithm>

namespace cairn::machine {

using program::Op;
using program::Operand;
using program::Role;

Executable::Executable(const program::Program& source, const program::Flow& paths) : program(source), flow(paths) {
  for (const program::Function& function : program.functions) {
    callees_.push_back({count(code_), function.parameters, count(function.registers), function.is_library()});
    for (const program::Instruction& instruction : function.code) code_.push_back(encoded(instruction));
  }
  for (uint32_t function = 0; function < count(program.functions); ++function) {
    for (uint32_t pc = 0; pc < count(program.functions[function].code); ++pc) link(function, pc);
  }
  std::ranges::reverse(constants_);
}

Quick Executable::encoded(const program::Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  const Op op = instruction.op;
  const uint32_t result = instruction.results > 0 ? instruction.result : kNone;
  Quick quick{.op = instruction.role == Role::proving ? Op::jump : op,
              .bits = instruction.bits,
              .is_signed = instruction.is_signed,
              .plain = instruction.role != Role::revealing && operands.size() <= UINT16_MAX &&
                       (op != Op::load || result != kNone),
              .result = result,
              .copy = result,
              .a = operands.empty() ? 0 : encoded(operands[0]),
              .offset = instruction.offset};
  if (op == Op::call) {
    quick.b = static_cast<int32_t>(arguments_.size());
    for (size_t i = 1; i < operands.size(); ++i) arguments_.push_back(encoded(operands[i]));
    quick.plain = quick.plain && instruction.results <= 1 && instruction.record == kNone;
  } else if (operands.size() > 1) {
    quick.b = encoded(operands[1]);
  }
  quick.count = operands.size() - (op == Op::call ? 1 : 0);
  return quick;
}

void Executable::link(uint32_t function, uint32_t pc) {
  constexpr uint32_t kMostInRow = 8;
  const std::vector<program::Instruction>& code = program.functions[function].code;
  const program::Instruction& instruction = code[pc];
  Quick& quick = code_[number_of({function, pc})];
  const auto edge_to = [&](uint32_t target, uint32_t steps) {
    for (uint32_t jumps = 0; jumps < kMostInRow && target < code.size() && code[target].op == Op::jump;
         ++jumps, ++steps)
      target = code[target].target;
    return Quick::Edge{code_of(function) + target, steps};
  };
  if (instruction.op == Op::jump || instruction.op == Op::branch) {
    quick.next = edge_to(instruction.role == Role::proving ? instruction.otherwise : instruction.target, 1);
    if (quick.op == Op::branch) quick.otherwise = edge_to(instruction.otherwise, 1);
    return;
  }
  if (ends_block(instruction.op)) return;
  const auto takes_result = [&](Op op) {
    const program::Instruction& next = code[pc + 1];
    return next.op == op && next.role != Role::revealing && next.role != Role::proving &&
           next.operands[0].is_register() && next.operands[0].index == quick.result;
  };
  uint32_t own = 1;
  if (instruction.op == Op::undefine) {
    while (own < kMostInRow && code[pc + own].op == Op::undefine) ++own;
    quick.count = own;
  } else if (takes_result(Op::copy)) {
    quick.copy = code[pc + own++].result;
  }
  quick.decides = is_comparison(instruction.op) && takes_result(Op::branch);
  quick.next = edge_to(pc + own, own);
}

int32_t Executable::encoded(const Operand& operand) {
  if (operand.is_register()) return static_cast<int32_t>(operand.index);
  const uint32_t first = operand.kind == Operand::Kind::global ? count(program.functions) : 0;
  constants_.push_back(
      {operand.number, operand.kind == Operand::Kind::integer ? Word::kInteger : first + operand.index});
  return -static_cast<int32_t>(constants_.size());
}

}  // namespace cairn::machine
