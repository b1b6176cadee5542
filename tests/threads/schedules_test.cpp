// On generated programs: the search of schedules against making every one of them and against ThreadSanitizer, and the
// proofs against that search.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "analysis/safety/ladder.hpp"
#include "analysis/threads/interleaver.hpp"
#include "frontend/c_program.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "search/explaining/account.hpp"
#include "search/inputs/random_inputs.hpp"
#include "search/threads/interleavings.hpp"
#include "threads/generated_threads.hpp"

namespace cairn::harness {
namespace {

using search::Property;
using search::Violation;

/// Allocations never fail in it.
program::Program compiled(const std::string& text, Property property, program::Rules rules) {
  const Sandbox sandbox;
  sandbox.write("p.c", threaded_prelude() + text);
  program::Semantics semantics = search::semantics_for({property}, rules);
  semantics.allocation_may_fail = false;
  Budget budget;
  return frontend::compile_c(std::filesystem::path(program_path()).replace_filename("../lib/cairn/cairn-cc"),
                             {{sandbox.path("p.c")}, {}, "main", semantics}, budget);
}

/// Whether the program has no fault, and nothing undefined, if the search can tell. Each fault is confirmed by the
/// referee.
std::optional<bool> is_sound_by_search(const analysis::Subject& subject, Property property) {
  Budget budget;
  search::Trials trials(subject.executable, property, budget);
  search::Interleavings interleavings(trials);
  while (!interleavings.is_idle() && !trials.misbehaves()) {
    const std::optional<search::Outcome> outcome = interleavings.advance(100000);
    if (!outcome) continue;
    EXPECT_FALSE(failures_of(subject.executable, property, *outcome, 1, budget).empty());
    return false;
  }
  if (trials.misbehaves()) return false;
  return interleavings.is_complete() ? std::optional(true) : std::nullopt;
}

/// Counts through all sequences of choices, as an odometer does. Nothing if there are too many.
std::optional<bool> is_sound_in_each_run(const analysis::Subject& subject, Property property) {
  constexpr unsigned kMostRuns = 20000;
  Budget budget;
  search::Trials trials(subject.executable, property, budget);
  std::vector<int64_t> values;
  for (unsigned run = 0; run < kMostRuns; ++run) {
    search::Outcome outcome = trials.run(search::scripted(values), machine::Layout::spaced, UINT64_MAX);
    if (outcome.violation != Violation::none || trials.misbehaves()) return false;
    const auto is_spent = [](const machine::Input& input) {
      return input.request.choice != program::Choice::schedule || input.value == input.request.highest;
    };
    while (!outcome.inputs.empty() && is_spent(outcome.inputs.back())) outcome.inputs.pop_back();
    if (outcome.inputs.empty()) return true;
    values.clear();
    for (const machine::Input& input : outcome.inputs) values.push_back(input.value);
    ++values.back();
  }
  return std::nullopt;
}

/// With turns that may change at every access.
bool is_sound_in_fine_runs(const analysis::Subject& subject, Property property) {
  Budget budget;
  search::Trials trials(subject.executable, property, budget);
  search::RandomInputs random(subject.program);
  for (int run = 0; run < 100; ++run) {
    const auto fine = [others = random.next()](const machine::Request& request) {
      return request.choice == program::Choice::preemption ? 1 : others(request);
    };
    if (trials.run(fine, machine::Layout::spaced, UINT64_MAX).violation != Violation::none) return false;
  }
  return !trials.misbehaves();
}

/// By one abstraction alone, with no run to stop it.
bool is_proved(const analysis::Subject& source, Property property, const analysis::Policy& policy) {
  constexpr uint64_t kMostSteps = 1200000;
  const analysis::Instrumented instrumented(source.program, source.flow, property);
  const analysis::Subject subject(instrumented.program);
  const analysis::Precision precision{.data = false, .summaries = false, .owning = false};
  analysis::Lessons lessons{policy};
  analysis::Links links;
  Budget budget;
  bool proved = false;
  budget.venture(kMostSteps, [&] {
    while (!proved) {
      try {
        const std::unique_ptr<analysis::Domain> domain = make_domain(subject, links, precision, {}, budget);
        proved =
            analysis::Interleaver(instrumented, subject, property, *domain, precision, lessons, budget).run(kMostSteps);
      } catch (const analysis::Unlearned&) {
        continue;
      } catch (const analysis::Relearned&) {
        continue;
      } catch (const analysis::Alarm&) {
        if (!lessons.discipline.take_news()) return;
      }
    }
  });
  return proved;
}

std::pair<Property, program::Rules> question_for(uint32_t seed) {
  constexpr std::array kQuestions = {
      std::pair(Property::memsafety, program::Rules::c), std::pair(Property::memsafety, program::Rules::sv_comp),
      std::pair(Property::unreach_call, program::Rules::sv_comp), std::pair(Property::no_data_race, program::Rules::c)};
  return kQuestions[seed % kQuestions.size()];
}

TEST(LargeSchedules, TheSearchAgreesWithMakingEveryRun) {
  std::map<bool, unsigned> verdicts;
  for (uint32_t seed = 0; seed < seed_count(20); ++seed) {
    const std::string text = threaded_program(seed, {.statements = 1, .slips = 50});
    const program::Program program = compiled(text, Property::memsafety, program::Rules::c);
    const analysis::Subject subject(program);
    const std::optional<bool> expected = is_sound_in_each_run(subject, Property::memsafety);
    if (!expected) continue;
    ++verdicts[*expected];
    EXPECT_EQ(is_sound_by_search(subject, Property::memsafety), expected) << "seed " << seed << "\n" << text;
  }
  EXPECT_TRUE(seen_more_than(verdicts[true], 3U));
  EXPECT_TRUE(seen_more_than(verdicts[false], 1U));
}

TEST(LargeSchedules, NoProofCoversAFaultySchedule) {
  const uint32_t seeds = seed_count(24);
  std::array<unsigned, 3> proofs{};
  unsigned faulty = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const auto [property, rules] = question_for(seed);
    const ThreadShape shape{.threads = seed % 5 == 0 ? 3U : 2U, .statements = 2, .slips = seed % 3 == 0 ? 0U : 35U};
    const std::string text = threaded_program(seed, shape);
    SCOPED_TRACE(fmt::format("{}, seed {}\n{}", name_of(property), seed, text));
    const program::Program program = compiled(text, property, rules);
    const analysis::Subject subject(program);
    const std::optional<bool> verdict = is_sound_by_search(subject, property);
    EXPECT_TRUE(verdict == true || shape.slips > 0);
    if (!verdict) continue;
    const bool is_sound = *verdict;
    faulty += is_sound ? 0 : 1;
    EXPECT_TRUE(!is_sound || is_sound_in_fine_runs(subject, property));
    const std::array<analysis::Policy, 3> policies{
        {{}, {.most_from_one_site = 0}, {.most_from_one_site = 0, .lingers = true, .forgets_links = true}}};
    for (size_t i = 0; i < policies.size(); ++i) {
      const bool proved = is_proved(subject, property, policies[i]);
      EXPECT_TRUE(is_sound || !proved) << "policy " << i;
      proofs[i] += proved ? 1 : 0;
    }
  }
  EXPECT_TRUE(seen_more_than(faulty, seeds / 8));
  EXPECT_TRUE(seen_more_than(proofs[0], seeds / 4));
  EXPECT_TRUE(seen_more_than(proofs[1], seeds / 8));
}

TEST(LargeSchedules, ThreadSanitizerSeesNoRaceWhereTheSearchSeesNone) {
  std::string sound_ones = threaded_prelude();
  std::string calls;
  unsigned count = 0;
  for (uint32_t seed = 0; seed < seed_count(16); ++seed) {
    const ThreadShape shape{.statements = 3, .slips = 12};
    const program::Program program = compiled(threaded_program(seed, shape), Property::memsafety, program::Rules::c);
    if (is_sound_by_search(analysis::Subject(program), Property::memsafety) != true) continue;
    sound_ones += threaded_program(seed, shape, fmt::format("run{}", seed));
    calls += fmt::format("run{0}(); run{0}_world = (struct world){{0}};\n", seed);
    ++count;
  }
  EXPECT_TRUE(seen_more_than(count, 3U));
  const Sandbox sandbox;
  sandbox.write("all.c", sound_ones + "int main(void) { for (int i = 0; i < 20; i++) {\n" + calls + "} }\n");
  const Outcome native = sandbox.run({"bash", "-c", "gcc -w -g -fsanitize=thread -pthread all.c -o all && ./all"});
  EXPECT_EQ(native.status, 0) << native.err;
}

TEST(LargeSchedules, ThreadSanitizerSeesEachRaceThatAHarnessForces) {
  unsigned races = 0;
  for (uint32_t seed = 0; seed < seed_count(5); ++seed) {
    const Sandbox sandbox;
    const std::string text = threaded_program(seed, {.statements = 3, .slips = 40});
    sandbox.write("p.c", threaded_prelude() + text);
    const Outcome outcome = sandbox.cairn(
        {"analyze", "--json", "--property", "no-data-race", "--malloc-never-fails", "--harness", "harness.c", "p.c"});
    // A harness forces the turns that end at calls.
    if (outcome.json("/verdict") != "false" || contains(sandbox.read("harness.c"), "The run changes threads")) continue;
    ++races;
    const Outcome native =
        sandbox.run({"bash", "-c", "gcc -w -g -fsanitize=thread -pthread p.c harness.c -o p && ./p"});
    EXPECT_TRUE(contains(native.err, "ThreadSanitizer: data race") || contains(native.err, "use-after-free"))
        << "seed " << seed << "\n"
        << text << native.err;
  }
  EXPECT_TRUE(seen_more_than(races, 0U));
}

}  // namespace
}  // namespace cairn::harness
