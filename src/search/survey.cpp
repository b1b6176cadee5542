#include "search/survey.hpp"

#include "search/search.hpp"

namespace cairn::search {

namespace {

constexpr size_t kMostSurveyedFaults = 100;
constexpr uint64_t kFirstSurveyTurn = 4000;
/// A search that has stalled ends after a turn of the first length, in which Z3 has had its go, and any other after one
/// of the second. A program's only run gets the third.
constexpr uint64_t kLastStalledTurn = 500'000;
constexpr uint64_t kLastLivelyTurn = 4'000'000;
constexpr uint64_t kLastTurnOfOnlyRun = 64'000'000;

/// See Outcome::mark.
program::Place mark_of(const Failure& failure) {
  if (failure.violation == Violation::no_data_race && failure.race)
    return std::max(failure.race->first.place, failure.race->second.place);
  return is_leak(failure.violation) ? failure.created : failure.place;
}

std::vector<Failure> next_failures(const machine::Executable& executable, Property property, const Excuses& excuses,
                                   Budget& budget) {
  Search search(executable, property, budget, excuses);
  const uint64_t start = budget.steps();
  for (uint64_t turn = kFirstSurveyTurn; !search.has_fault() && !search.is_exhaustive(); turn *= 2) {
    search.advance(turn);
    const bool is_lively = search.last_discovery() > start + (budget.steps() - start) / 4;
    // With threads there is no enumeration of inputs, which so never leaves its first run.
    const bool is_only_run = !executable.program.has_threads() && search.is_in_only_run();
    if (turn >= (is_only_run ? kLastTurnOfOnlyRun : is_lively ? kLastLivelyTurn : kLastStalledTurn)) break;
  }
  return search.has_fault() || search.has_race() ? search.failures() : std::vector<Failure>();
}

}  // namespace

void add_hidden_failures(const program::Program& program, Property property, const Failure& first,
                         std::vector<Failure>& others, Budget& budget) {
  // The search for endless runs is another one, and each loop has a verdict of its own.
  if (property == Property::termination) return;
  const program::Flow flow(program);
  const machine::Executable executable(program, flow);
  Excuses excuses;
  const auto excuse = [&](const Failure& failure) {
    return excuses.emplace(failure.violation, mark_of(failure)).second;
  };
  excuse(first);
  std::ranges::for_each(others, excuse);
  try {
    for (size_t known = 0; known < excuses.size() && others.size() + 1 < kMostSurveyedFaults;) {
      known = excuses.size();
      for (Failure& failure : next_failures(executable, property, excuses, budget)) {
        if (others.size() + 1 < kMostSurveyedFaults && excuse(failure)) others.push_back(std::move(failure));
      }
    }
  } catch (const BudgetExhausted&) {  // NOLINT(bugprone-empty-catch): the verdict stands
  }
}

}  // namespace cairn::search
