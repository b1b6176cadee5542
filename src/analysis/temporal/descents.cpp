#include "analysis/temporal/descents.hpp"

#include <algorithm>
#include <numeric>

namespace cairn::analysis {

namespace {

/// Runs on small inputs show what there is to find, and comparing with all callers would take quadratic time.
constexpr size_t kDeepestDescent = 64;

std::vector<int64_t> state_at_entry(const program::Program& program, const machine::Interpreter& machine) {
  std::vector<machine::Word> call{{0, machine.place().function}};
  for (uint32_t reg = 0; reg < program.functions[machine.place().function].parameters; ++reg)
    call.push_back(machine.register_of(machine.frames().back(), reg));
  std::vector<uint32_t> blocks(machine.memory().size());
  std::iota(blocks.begin(), blocks.end(), 0);
  return machine.memory().fingerprint(call, blocks);
}

}  // namespace

std::optional<Descents::Mark> Descents::enter(const program::Program& program, const machine::Interpreter& machine,
                                              const Mark& now, const std::vector<Input>& inputs, Budget& budget) {
  const size_t depth = machine.frames().size();
  if (depth > kDeepestDescent) return std::nullopt;
  std::vector<int64_t> state = state_at_entry(program, machine);
  budget.tick(state.size() / 8);
  std::vector<Mark> equal;
  for (const Entry& entry : entries_) {
    if (entry.state == state) equal.push_back(entry.mark);
  }
  entries_.push_back({depth, std::move(state), now});
  if (equal.size() < 2) return std::nullopt;
  const Mark first = equal[equal.size() - 2];
  const Mark second = equal.back();
  const std::span all(inputs);
  const bool repeats = second.steps - first.steps == now.steps - second.steps &&
                       std::ranges::equal(all.first(second.inputs).subspan(first.inputs), all.subspan(second.inputs),
                                          {}, &Input::value, &Input::value);
  return repeats ? std::optional(second) : std::nullopt;
}

}  // namespace cairn::analysis
