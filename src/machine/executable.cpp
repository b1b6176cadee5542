#include "machine/executable.hpp"

#include <algorithm>

namespace cairn::machine {

using program::Op;
using program::Operand;
using program::Role;

Executable::Executable(const program::Program& source, const program::Flow& paths) : program(source), flow(paths) {
  for (const program::Function& function : program.functions) {
    starts_.push_back(count(code_));
    for (const program::Instruction& instruction : function.code) {
      const auto operand = [&](size_t index) {
        return index < instruction.operands.size() && instruction.op != Op::call ? encoded(instruction.operands[index])
                                                                                 : 0;
      };
      const bool proving = instruction.role == Role::proving;
      const bool plain = instruction.role != Role::revealing && (instruction.op != Op::load || instruction.results > 0);
      code_.push_back({proving ? Op::jump : instruction.op, instruction.bits, instruction.is_signed, plain,
                       instruction.result, operand(0), operand(1), instruction.offset,
                       proving ? instruction.otherwise : instruction.target, instruction.otherwise});
    }
  }
  std::ranges::reverse(constants_);
}

int32_t Executable::encoded(const Operand& operand) {
  if (operand.is_register()) return static_cast<int32_t>(operand.index);
  const uint32_t first = operand.kind == Operand::Kind::global ? count(program.functions) : 0;
  constants_.push_back(
      {operand.number, operand.kind == Operand::Kind::integer ? Word::kInteger : first + operand.index});
  return -static_cast<int32_t>(constants_.size());
}

}  // namespace cairn::machine
