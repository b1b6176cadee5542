#include "search/search.hpp"

#include "search/explaining/account.hpp"
#include "search/explaining/shrinking.hpp"

namespace cairn::search {

namespace {

constexpr size_t kMostFaults = 10;
constexpr uint64_t kReplaySteps = 200000;
constexpr uint64_t kShortestRun = 30000;
/// The steps for further faults, and those for one that needs no failing allocation.
constexpr uint64_t kLeastSequel = 15000;
constexpr uint64_t kLeastSearchWithoutFailure = 1000000;
constexpr uint64_t kLongestSequel = 8000000;
/// Loading Z3 takes as long as this, and most faults are found sooner without it.
constexpr uint64_t kStepsBeforeSolving = 400000;
constexpr uint64_t kLongestStudy = 300000;
constexpr uint64_t kStepsBeyondRace = 3000000;

}  // namespace

bool Search::has_fault() const {
  const bool waits = trials_.property != Property::no_data_race && spent_with_race_ < kStepsBeyondRace;
  return std::ranges::any_of(
      found_, [&](const Outcome& outcome) { return outcome.violation != Violation::no_data_race || !waits; });
}

void Search::note(Outcome outcome) {
  if (outcome.violation == Violation::none) return;
  const auto same = std::ranges::find_if(
      found_, [&](const Outcome& known) { return known.violation == outcome.violation && known.mark == outcome.mark; });
  if (same == found_.end()) {
    found_.push_back(std::move(outcome));
  } else if (same->needs_failed_allocation() && !outcome.needs_failed_allocation()) {
    *same = std::move(outcome);
  }
}

void Search::fuzz(uint64_t steps, bool until_fault, bool with_failures) {
  Budget& budget = trials_.budget;
  for (const uint64_t end = budget.steps() + steps; budget.steps() < end && fuzzer_.has_choices();) {
    if (until_fault ? has_fault() : found_.size() >= 2 * kMostFaults) break;
    note(fuzzer_.try_one(std::max(kShortestRun, 2 * steps), with_failures));
  }
}

void Search::solve(uint64_t steps) {
  Budget& budget = trials_.budget;
  // A question cannot be put aside, so one that takes too long is paid for by later turns.
  for (solving_credit_ += static_cast<int64_t>(steps); solving_credit_ > 0 && has_z3_ && !has_fault();) {
    const uint64_t start = budget.steps();
    studied_.resize(fuzzer_.size());
    const auto newest = std::find(studied_.rbegin(), studied_.rend(), false);
    if (solver_.has_questions()) {
      std::optional<Script> script;
      has_z3_ = budget.venture(UINT64_MAX, [&] { script = solver_.solve_next(); });
      if (script) note(fuzzer_.try_script(*script, kReplaySteps + 200 * script->cues.size()));
    } else if (newest != studied_.rend()) {
      *newest = true;
      solver_.study(fuzzer_[studied_.rend() - newest - 1], kLongestStudy);
    } else {
      solving_credit_ = 0;
    }
    solving_credit_ -= static_cast<int64_t>(budget.steps() - start);
  }
}

void Search::advance_threads(Interleavings& interleavings, uint64_t steps) {
  Budget& budget = trials_.budget;
  const uint64_t start = budget.steps();
  const uint64_t end = start + (interleavings.is_hopeful() ? steps - steps / 8 : steps / 2);
  while (budget.steps() < end && !interleavings.is_idle() && !has_fault()) {
    if (std::optional<Outcome> outcome = interleavings.advance(end - budget.steps())) note(std::move(*outcome));
  }
  // Each step of a run with a thousand threads costs as much as a thousand, so the length of a run bounds nothing.
  const uint64_t left = steps - std::min(end - start, budget.steps() - start);
  if (!is_exhaustive()) budget.venture(2 * steps + 8 * kShortestRun, [&] { fuzz(left, true, true); });
  spent_ += budget.steps() - start;
  if (has_race()) spent_with_race_ += steps;
}

void Search::advance(uint64_t steps) {
  if (interleavings_) return advance_threads(*interleavings_, steps);
  const uint64_t start = trials_.budget.steps();
  if (std::optional<Outcome> outcome = enumeration_.advance(is_in_only_run() ? steps : steps / 2))
    note(std::move(*outcome));
  if (!is_in_only_run() && !is_exhaustive())
    fuzz(steps - std::min(steps / 2, trials_.budget.steps() - start), true, true);
  const bool stalls = fuzzer_.last_discovery() < start || spent_ > 8 * kStepsBeforeSolving;
  if (!is_in_only_run() && !enumeration_.is_hopeful() && spent_ >= kStepsBeforeSolving && stalls) solve(steps);
  spent_ += trials_.budget.steps() - start;
}

void Search::replay(const Script& script) {
  Script plain = script;
  std::erase_if(plain.cues, [](const Cue& cue) { return cue.choice == program::Choice::allocation; });
  const uint64_t steps = kReplaySteps + 200 * script.cues.size();
  Outcome outcome = fuzzer_.try_script(script, steps);
  if (outcome.needs_failed_allocation()) note(fuzzer_.try_script(plain, steps));
  for (const machine::Layout layout : {machine::Layout::ascending, machine::Layout::descending}) {
    if (outcome.depends_on_addresses && outcome.violation == Violation::none)
      note(fuzzer_.try_script({script.cues, layout}, steps));
  }
  note(std::move(outcome));
}

bool Search::is_promising() const {
  return enumeration_.is_hopeful() || (fuzzer_.has_choices() && fuzzer_.last_discovery() > trials_.budget.steps() / 16);
}

std::vector<Failure> Search::failures() {
  Budget& budget = trials_.budget;
  const auto needs_failure = [](const Outcome& outcome) { return outcome.needs_failed_allocation(); };
  const auto is_plain = [](const Failure& failure) {
    return std::ranges::none_of(failure.inputs, is_failed_allocation);
  };
  std::vector<Failure> failures;
  size_t told = 0;
  const auto tell = [&] {
    for (; told < found_.size() && failures.size() < 3 * kMostFaults; ++told) {
      std::vector<Failure> own = failures_of(trials_.executable, trials_.property, shrunk(trials_, found_[told]),
                                             kMostFaults, budget, trials_.excuses);
      is_disputed_ = is_disputed_ || own.empty();
      std::ranges::move(own, std::back_inserter(failures));
    }
  };
  try {
    std::ranges::stable_partition(found_, std::not_fn(needs_failure));
    tell();
    // A run that is long and has no input would only be made again.
    if (!found_[0].inputs.empty()) fuzz(std::clamp(spent_ / 2, kLeastSequel, kLongestSequel), false, true);
    if (std::ranges::none_of(failures, is_plain) && std::ranges::all_of(found_, needs_failure)) {
      found_.erase(found_.begin(), found_.begin() + static_cast<ptrdiff_t>(std::exchange(told, 0)));
      std::vector<Outcome> others = std::exchange(found_, {});
      fuzz(std::clamp(2 * spent_, kLeastSearchWithoutFailure, kLongestSequel), true, false);
      std::ranges::move(others, std::back_inserter(found_));
    }
    tell();
  } catch (const BudgetExhausted&) {
    if (failures.empty()) throw;
  }
  found_.clear();
  // A crash is graver than a leak, but a verdict rests on the first fault of a run.
  std::ranges::stable_sort(failures, {}, [&](const Failure& failure) {
    return std::tuple(!is_plain(failure), failure.follows_loss, failure.violation == Violation::no_data_race,
                      failure.violation == Violation::valid_memtrack);
  });
  std::set<std::pair<Violation, program::Place>> places;
  std::erase_if(failures, [&](const Failure& failure) {
    return places.size() >= kMostFaults || !places.emplace(failure.violation, failure.place).second;
  });
  return failures;
}

}  // namespace cairn::search
