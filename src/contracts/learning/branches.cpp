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

bool does_work(const machine::Executable& executable, uint32_t outcome) {
  program::Place place = target_of(executable, outcome);
  const bool is_in_source =
      instruction_at(executable.program, branch_of(executable, outcome)).role == program::Role::condition;
  bool works = false;
  for (std::vector<uint32_t> pending{place.pc}; !pending.empty();) {
    place.pc = pending.back();
    pending.pop_back();
    const program::Instruction& instruction = instruction_at(executable.program, place);
    if (executable.flow.is_join(place)) continue;
    if (instruction.op == Op::error) return false;
    works = works || instruction.op == Op::load || instruction.op == Op::store || instruction.op == Op::call ||
            instruction.op == Op::move || instruction.op == Op::fill ||
            (instruction.op == Op::unsupported && is_in_source);
    if (!ends_block(instruction.op)) pending.push_back(place.pc + 1);
    if (instruction.op == Op::jump && instruction.target > place.pc) pending.push_back(instruction.target);
    if (instruction.op == Op::branch && !works)
      pending.insert(pending.end(), {instruction.target, instruction.otherwise});
  }
  return works;
}

}  // namespace cairn::contracts
