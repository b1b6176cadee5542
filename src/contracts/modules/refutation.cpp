#include "contracts/modules/refutation.hpp"

#include "contracts/sampling/caller/world.hpp"
#include "search/explaining/account.hpp"

namespace cairn::contracts {

namespace {

constexpr uint64_t kMostStepsOfReplay = 20'000'000;

std::vector<int64_t> slots_of(const Library& library, const Command& command) {
  std::vector<int64_t> slots{command.operands[0]};
  if (command.kind == Command::Kind::store) slots.push_back(command.operands[2]);
  if (command.kind == Command::Kind::load) slots.push_back(command.operands[1]);
  if (command.kind != Command::Kind::call) return slots;
  const Signature& signature = library.interface.signatures[command.signature];
  slots.clear();
  for (size_t i = 0; i < signature.results.size(); ++i) slots.push_back(command.operands[0] + static_cast<int64_t>(i));
  for (size_t i = 1; i < command.operands.size(); ++i) {
    if (library.function(signature).registers[i - 1].pointer && command.operands[i] != 0)
      slots.push_back(command.operands[i]);
  }
  return slots;
}

/// The commands that share slots with the last, directly or not. Where there are globals, so may any call without a
/// struct.
std::vector<Command> related_to_last(const Library& library, const std::vector<Command>& calls) {
  std::vector<bool> is_related(Library::kSlots + 1);
  std::vector<bool> is_kept(calls.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t i = calls.size(); i-- > 0;) {
      const std::vector<int64_t> slots = slots_of(library, calls[i]);
      const Signature& signature = library.interface.signatures[calls[i].signature];
      const auto is_struct = [&](const Type::Member& parameter) { return library.cell_of(parameter.type) != kNone; };
      const bool is_global = calls[i].kind == Command::Kind::call && !library.globals.empty() &&
                             library.cell_of(signature.result) == kNone &&
                             std::ranges::none_of(signature.parameters, is_struct);
      if (is_kept[i] || !(i + 1 == calls.size() || is_global ||
                          std::ranges::any_of(slots, [&](int64_t slot) { return is_related[slot]; })))
        continue;
      for (const int64_t slot : slots) is_related[slot] = true;
      is_kept[i] = changed = true;
    }
  }
  std::vector<Command> kept;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (is_kept[i]) kept.push_back(calls[i]);
  }
  return kept;
}

}  // namespace

std::optional<search::Failure> confirm(const Library& library, const machine::Executable& executable,
                                       std::vector<Command>& calls, Budget& budget) {
  search::Trials trials(executable, search::Property::memsafety, budget);
  const auto run = [&](const std::vector<Command>& script) {
    return trials.run(search::scripted(inputs_of(script)), machine::Layout::spaced, kMostStepsOfReplay);
  };
  search::Outcome outcome = run(calls);
  if (outcome.violation == search::Violation::none) return std::nullopt;
  std::vector<Command> fewer = related_to_last(library, calls);
  const search::Outcome shorter = run(fewer);
  if (shorter.violation == outcome.violation && shorter.mark == outcome.mark &&
      run({fewer.begin(), fewer.end() - 1}).violation == search::Violation::none) {
    outcome = shorter;
    calls = std::move(fewer);
  }
  // A block that is lost on the way to a crash may be one that the caller was to free.
  constexpr size_t kMostFaults = 8;
  std::vector<search::Failure> failures =
      failures_of(executable, search::Property::memsafety, outcome,
                  machine::is_memory_fault(outcome.ending) ? kMostFaults : 1, budget);
  if (failures.empty()) return std::nullopt;
  failures.back().follows_loss = false;
  return std::move(failures.back());
}

}  // namespace cairn::contracts
