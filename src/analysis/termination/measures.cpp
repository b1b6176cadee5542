#include "analysis/termination/measures.hpp"

#include "analysis/safety/scheduler.hpp"
#include "analysis/termination/rounds.hpp"

namespace cairn::analysis {

namespace {

constexpr uint64_t kMeasureSteps = 4000000;
constexpr unsigned kPathsKeptApart = 256;

/// A step that may be 1 or -1 gets a case for each.
std::vector<State> with_signs_apart(std::vector<State> states) {
  constexpr size_t kMostCases = 64;
  for (size_t number = 0; number < states.size(); ++number) {
    for (uint32_t symbol = 0; symbol < states[number].numbers.symbol_count() && states.size() < kMostCases; ++symbol) {
      const Linear value = Linear::of({symbol});
      const Interval bounds = states[number].numbers.bounds(value);
      if (bounds.low >= bounds.high || bounds.high - bounds.low > 2) continue;
      states.push_back(State(states[number]));
      states.back().numbers.assume(value - bounds.low - 1);
      states[number].numbers.assume_zero(value - bounds.low);
    }
  }
  return states;
}

}  // namespace

Measures::Measures(const Subject& subject, Budget& budget, const Progress& progress)
    : subject_(subject),
      budget_(budget),
      safety_(prove_safety(subject, Property::termination, links_, true, progress, budget)) {
  if (!safety_.proof) return;
  heads_ = safety_.proof->explorer.states_at(Point::loop);
  entries_ = safety_.proof->explorer.states_at(Point::entry);
}

const std::optional<std::string>& Measures::ends(program::Place place, bool recursion) {
  const auto [entry, added] = known_.try_emplace({place, recursion});
  std::optional<std::string>& why = entry->second;
  if (added && safety_.proof) {
    Precision known = safety_.proof->precision;
    known.overflow = Precision::Overflow::wraps;
    Precision finer = known;
    finer.trees.fields = true;
    finer.trees.top = finer.trees.top || finer.grammar;
    finer.trees.height = std::max(finer.trees.height, 1U);
    // A variable may say in which direction the others move.
    Precision by_cases = safety_.proof->precision;
    by_cases.splits_all = true;
    by_cases.counters = 1;
    const program::Loop* loop = recursion ? nullptr : &subject_.flow.loops()[subject_.flow.loop_at(place)];
    std::deque<std::pair<uint8_t, Precision>> tries = {
        {0, known}, {1, known}, {0, safety_.proof->precision}, {0, by_cases},
        {1, finer}, {2, known}, {kVisitsByWrite, known},       {3, known},
        {4, known}, {3, finer}, {kVisitsByWrite, finer}};
    if (!safety_.proof->explorer.losses().parts) std::erase_if(tries, [](const auto& one) { return one.first > 1; });
    const auto next = [&]() -> Scheduler::Attempt {
      if (tries.empty()) return {};
      const auto chosen = std::move(tries.front());
      tries.pop_front();
      return [&, chosen](uint64_t steps) {
        return truth_of((why = ranking(place, loop, chosen.second, chosen.first, steps)).has_value());
      };
    };
    if (Scheduler(next, {1}, budget_).turn(kMeasureSteps)) return why;
  }
  if (added && safety_.only_run_ends) why = "the program has one run, which ends";
  return why;
}

std::optional<std::string> Measures::ranking(program::Place place, const program::Loop* loop, Precision precision,
                                             uint8_t visits, uint64_t steps) {
  Domain& domain = *safety_.proof->domain;
  const uint32_t recursion = loop != nullptr ? kNone : subject_.flow.recursion_of(place.function);
  std::vector<State> starts;
  std::ranges::copy_if(loop != nullptr ? heads_ : entries_, std::back_inserter(starts), [&](const State& state) {
    return loop != nullptr ? state.place() == place : subject_.flow.recursion_of(state.place().function) == recursion;
  });
  // Paths that lower different measures must not be joined before the round is over.
  precision.paths = std::max(precision.paths, kPathsKeptApart);
  precision.unrolls = false;
  domain.distinguish(precision);
  if (precision.splits_all) starts = with_signs_apart(std::move(starts));
  Rounds rounds(subject_, loop, recursion, quantities_in(starts, subject_), visits, visits == 0,
                precision.overflow == Precision::Overflow::is_excluded &&
                    subject_.program.semantics.assumes_defined_arithmetic());
  Explorer explorer(subject_, Property::termination, domain, precision, rounds, budget_);
  try {
    for (State& state : starts) {
      rounds.prepare(state);
      explorer.start_at(std::move(state), loop != nullptr ? Point::loop : Point::entry);
    }
    if (!explorer.run(steps)) return std::nullopt;
  } catch (const Alarm&) {
    return std::nullopt;
  }
  const std::optional<std::vector<uint32_t>> measures = find_ranking(rounds.steps());
  return measures ? std::optional(rounds.explained(*measures)) : std::nullopt;
}

}  // namespace cairn::analysis
