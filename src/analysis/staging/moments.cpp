#include "analysis/staging/moments.hpp"

#include <utility>

#include "program/writer.hpp"

namespace cairn::analysis {

using program::Op;

void add_moments(program::Function& function) {
  const std::vector<bool> heads = program::loop_heads(function);
  bool begins_round = false;
  insert_instructions(function, [&](uint32_t pc) -> std::optional<program::Instruction> {
    const program::Instruction& next = function.code[pc];
    begins_round = begins_round || heads[pc];
    const bool goes_on = next.op == Op::jump ? next.target == pc + 1 : !acts(next.op);
    if (goes_on || !std::exchange(begins_round, false) || next.op == Op::observe) return std::nullopt;
    return program::Instruction{.op = Op::observe, .position = next.position};
  });
}

}  // namespace cairn::analysis
