#include "contracts/learning/branches.hpp"

#include <algorithm>

namespace cairn::contracts {

using program::Op;

program::Place branch_of(const machine::Executable& executable, uint32_t outcome) {
  const auto& callees = executable.callees();
  const auto function = static_cast<uint32_t>(
      std::ranges::upper_bound(callees, outcome / 2, {}, &machine::Callee::start) - callees.begin() - 1);
  return {function, outcome / 2 - callees[function].start};
}

program::Place target_of(const machine::Executable& executable, uint32_t outcome) {
  const program::Place place = branch_of(executable, outcome);
  const program::Instruction& branch = instruction_at(executable.program, place);
  return {place.function, outcome % 2 == 1 ? branch.target : branch.otherwise};
}

namespace {

/// What follows an outcome.
struct Sequel {
  bool fails = false;
  bool works = false;
  bool assigns = false;
};

Sequel sequel_of(const machine::Executable& executable, uint32_t outcome, bool passes_joins) {
  program::Place place = target_of(executable, outcome);
  const bool is_in_source =
      instruction_at(executable.program, branch_of(executable, outcome)).role == program::Role::condition;
  Sequel sequel;
  std::vector<bool> is_seen(executable.program.functions[place.function].code.size());
  for (std::vector<uint32_t> pending{place.pc}; !pending.empty();) {
    place.pc = pending.back();
    pending.pop_back();
    const program::Instruction& instruction = instruction_at(executable.program, place);
    if (is_seen[place.pc] || (!passes_joins && executable.flow.is_join(place))) continue;
    is_seen[place.pc] = true;
    if (instruction.op == Op::error && !passes_joins) return {.fails = true};
    sequel.works = sequel.works || instruction.op == Op::load || instruction.op == Op::store ||
                   instruction.op == Op::call || instruction.op == Op::move || instruction.op == Op::fill ||
                   (instruction.op == Op::unsupported && is_in_source && !passes_joins);
    sequel.assigns = sequel.assigns || instruction.op == Op::copy;
    if (!ends_block(instruction.op)) pending.push_back(place.pc + 1);
    if (instruction.op == Op::jump && instruction.target > place.pc) pending.push_back(instruction.target);
    if (instruction.op == Op::branch && !sequel.works)
      pending.insert(pending.end(), {instruction.target, instruction.otherwise});
  }
  return sequel;
}

bool may_allocate(const machine::Executable& executable, const program::Instruction& instruction) {
  if (instruction.op != Op::call) return instruction.op == Op::allocate;
  if (instruction.operands[0].kind != program::Operand::Kind::function) return true;
  const std::vector<bool> called = executable.flow.callees(instruction.operands[0].index);
  for (size_t function = 0; function < called.size(); ++function) {
    if (called[function] &&
        std::ranges::count(executable.program.functions[function].code, Op::allocate, &program::Instruction::op) > 0)
      return true;
  }
  return false;
}

}  // namespace

bool does_work(const machine::Executable& executable, uint32_t outcome) {
  return sequel_of(executable, outcome, false).works;
}

bool may_lead_to_fault(const machine::Executable& executable, uint32_t outcome) {
  const Sequel own = sequel_of(executable, outcome, false);
  if (own.fails) return false;
  const program::Place branch = branch_of(executable, outcome);
  const std::vector<program::Instruction>& code = executable.program.functions[branch.function].code;
  return own.works || (own.assigns && sequel_of(executable, outcome, true).works) ||
         std::any_of(code.begin(), code.begin() + branch.pc,
                     [&](const auto& one) { return may_allocate(executable, one); });
}

bool compares_parameters(const machine::Executable& executable, uint32_t outcome) {
  const program::Place branch = branch_of(executable, outcome);
  const program::Function& function = executable.program.functions[branch.function];
  const program::Operand& condition = function.code[branch.pc].operands[0];
  const auto is_parameter = [&](const program::Operand& operand) {
    // The code begins by copying each parameter into its variable.
    return operand.is_register() && function.registers[operand.index].pointer &&
           std::ranges::any_of(function.code, [&](const program::Instruction& one) {
             return one.op == Op::copy && one.result == operand.index && one.operands[0].is_register() &&
                    one.operands[0].index < function.parameters;
           });
  };
  return condition.is_register() && std::ranges::any_of(function.code, [&](const program::Instruction& one) {
           return one.result == condition.index && is_comparison(one.op) &&
                  std::ranges::all_of(one.operands, is_parameter);
         });
}

}  // namespace cairn::contracts
