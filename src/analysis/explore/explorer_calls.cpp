// The explorer's calls by summaries. An entry is shared by all callers of one skeleton, and each of its exits relates
// the integers at the end to those at the start, so a caller takes from it only what fits its own.
#include "analysis/explore/explorer.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

void Explorer::make_call(uint32_t number, State state) {
  constexpr size_t kMaxShared = 12;
  std::vector<State> forks;
  Executor executor(setting_, monitor_, state, forks);
  const uint32_t function = executor.callee();
  const std::vector<Value> registers = executor.arguments(function);
  const bool is_recursive = subject_.flow.recursive(function);
  losses_.summaries = losses_.summaries || !is_recursive;
  clear_dead(state, subject_, true, !precision_.dead_variables);
  const bool builds_input = subject_.program.functions[function].author == program::Author::precondition;
  const auto [globals, added] = globals_used_.try_emplace(function);
  if (added)
    globals->second = precision_.whole_heap && !builds_input ? std::vector(state.globals.size(), true)
                                                             : subject_.flow.globals_used(function);
  const Extent extent = builds_input ? Extent::arguments : precision_.whole_heap ? Extent::all : Extent::forwards;
  auto call = std::make_unique<Call>(split_for_call(state, function, registers, globals->second, shapes_, extent));
  if (is_recursive && call->shared.size() > kMaxShared + state.globals.size())
    raise_at(state, Alarm::Kind::doubt, "the callers of a recursive function hold ever more pointers into its cells");
  call->entry.origin = monitor_.on_call(state, *call) ? CheckpointId{number} : CheckpointId();
  Checkpoint& caller = checkpoints_[number];
  caller.departures = check_in(std::move(call->entry), Point::entry);
  caller.call = std::move(call);
  std::set<CheckpointId> entries;
  for (const Departure& departure : caller.departures) entries.insert(departure.entry);
  for (const CheckpointId entry : entries) {
    std::vector<uint32_t>& callers = checkpoints_[entry.index].callers;
    if (std::ranges::count(callers, number) == 0) callers.push_back(number);
    for (const uint32_t exit : checkpoints_[entry.index].exits) {
      if (!checkpoints_[exit].queued) return_to(number, {exit}, opened(exit));
    }
  }
}

void Explorer::return_to(uint32_t caller, CheckpointId from, const State& exit) {
  for (const Departure& departure : checkpoints_[caller].departures) {
    if (departure.entry != exit.summary) continue;
    budget_.tick(8 + exit.objects.size() + departure.actuals.size());
    auto joined = rejoin(*checkpoints_[caller].call, departure, exit);
    if (!joined) continue;
    auto& [state, results] = *joined;
    if (monitor_.on_return(state, exit)) state.origin = from;
    Executor(setting_, monitor_, state, active_).deliver(std::move(results));
    active_.push_back(std::move(state));
  }
}

}  // namespace cairn::analysis
