// Random C functions: the analysis against the interpreter, and the interpreter against the sanitizers.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "analysis/questions/analysis.hpp"
#include "harness/c_generator.hpp"
#include "harness/c_runs.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/text.hpp"
#include "search/inputs/random_inputs.hpp"
#include "search/runs/trial.hpp"

namespace cairn::harness {
namespace {

using machine::Ending;
using search::Property;
using search::Violation;

constexpr uint64_t kLongestRun = 100000;

/// Random inputs, after the key and a size that the function accepts.
machine::Chooser unlocking(search::RandomInputs& random, bool locked, bool with_failures) {
  std::vector<int64_t> first{1 + static_cast<int64_t>(random.below(random.one_in(2) ? 3 : 12))};
  if (locked) first.push_back(kKey);
  return [first, others = random.next(64, with_failures)](const machine::Request& request) mutable {
    if (first.empty()) return others(request);
    const int64_t value = first.back();
    first.pop_back();
    return value;
  };
}

/// Whether some run breaks the property, or does what C leaves undefined.
bool misbehaves(const Runnable& runnable, Property property, bool locked) {
  Budget budget;
  search::Trials trials(runnable.executable, property, budget);
  search::RandomInputs random(runnable.program);
  for (int run = 0; run < 200; ++run) {
    if (trials.run(unlocking(random, locked, true), machine::Layout::spaced, kLongestRun).violation != Violation::none)
      return true;
  }
  return trials.misbehaves();
}

TEST(LargeRandomC, TheAnalysisAgreesWithTheRuns) {
  constexpr uint64_t kAnalysisSteps = 1500000;
  constexpr std::array kProperties = {Property::memsafety, Property::memsafety, Property::unreach_call,
                                      Property::no_overflow, Property::initialised};
  const uint32_t seeds = seed_count(60);
  std::map<std::optional<bool>, uint32_t> verdicts;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const CShape shape{.slips = seed % 3 == 0 ? 0U : 30U, .statements = 3, .locked = seed % 2 != 0};
    const Property property = kProperties[seed % kProperties.size()];
    const std::string text = c_function(seed, "run", shape);
    const Sandbox sandbox;
    sandbox.write("p.c", c_prelude() + text);
    const Runnable runnable(sandbox.path("p.c"), {}, "run", property);
    Budget budget;
    analysis::Result result;
    budget.venture(kAnalysisSteps, [&] {
      result = analysis::analyze(runnable.program, {.property = property, .audited_runs = 8}, budget);
    });
    EXPECT_FALSE(contains(result.reason, "leaves the invariant")) << result.reason << ", seed " << seed << "\n" << text;
    ++verdicts[result.holds];
    const bool is_faulty = misbehaves(runnable, property, shape.locked);
    EXPECT_FALSE(is_faulty && result.holds == true) << name_of(property) << ", seed " << seed << "\n" << text;
    if (shape.slips > 0 || property == Property::no_overflow) continue;
    EXPECT_FALSE(is_faulty || result.holds == false) << name_of(property) << ", seed " << seed << "\n" << text;
  }
  EXPECT_TRUE(seen_more_than(verdicts[true], seeds / 30));
  EXPECT_TRUE(seen_more_than(verdicts[false], seeds / 60));
}

TEST(LargeRandomC, TheInterpreterEndsAsNativeRunsUnderTheSanitizersDo) {
  const uint32_t seeds = seed_count(40);
  std::string text = c_prelude();
  std::string table;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    text += c_function(seed, fmt::format("run{}", seed), {.slips = 25, .statements = 6});
    table += fmt::format("run{}, ", seed);
  }
  const Sandbox sandbox;
  sandbox.write("runs.c", text + "void (*const runs[])(void) = {" + table + "};\nvoid all(int n) { runs[n](); }\n");
  sandbox.write("driver.c", R"c(#include <stdlib.h>
void all(int);
static char **inputs;
const char *__asan_default_options(void) { return "detect_leaks=0:symbolize=0:redzone=128"; }
int __VERIFIER_nondet_int(void) { return *inputs ? atoi(*inputs++) : 0; }
int main(int argc, char **argv) { inputs = argv + 2; all(atoi(argv[1])); }
)c");
  const Outcome built = sandbox.run({"gcc", "-w", "-fno-builtin", "-fwrapv", "-fsanitize=address,undefined",
                                     "-fno-sanitize-recover=all", "runs.c", "driver.c", "-o", "runs"});
  ASSERT_EQ(built.status, 0) << built.err;

  const Runnable runnable(sandbox.path("runs.c"), {}, "all");
  search::RandomInputs random(runnable.program);
  Budget budget;
  std::map<Ending, uint32_t> endings;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    std::map<std::pair<Ending, program::Place>, int> seen;
    for (int run = 0; run < 40; ++run) {
      Arguments command{"./runs", std::to_string(seed)};
      machine::Chooser chooser = unlocking(random, false, false);
      machine::Interpreter machine(runnable.executable, [&](const machine::Request& request) -> int64_t {
        if (request.place.function == runnable.program.start) return seed;
        if (request.choice != program::Choice::value) return request.usual();
        const int64_t value = std::clamp(chooser(request), request.lowest, request.highest);
        command.push_back(std::to_string(value));
        return value;
      });
      const bool goes_on = machine.run(kLongestRun, budget);
      // No sanitizer sees a string that leaves its member array and stays in the struct, or a byte of `malloc(0)`.
      if (goes_on || machine.dependence().on_garbage || contains(machine.problem(), "member array or row has") ||
          contains(machine.problem(), "of 0 bytes") || ++seen[{machine.ending(), machine.own_frame().place}] > 2)
        continue;
      ++endings[machine.ending()];
      const Outcome native = sandbox.run(command);
      const bool is_reported = contains(native.err, "AddressSanitizer") || contains(native.err, "runtime error");
      SCOPED_TRACE(testing::PrintToString(command) + machine.problem() + "\n" + native.err.substr(0, 300) +
                   c_function(seed, "run", {.slips = 25, .statements = 6}));
      EXPECT_EQ(is_reported, machine.ending() > Ending::error);
      EXPECT_EQ(contains(native.err, "Assertion"), machine.ending() == Ending::error);
      EXPECT_EQ(native.out, machine.world().output());
    }
  }
  EXPECT_TRUE(seen_more_than(endings[Ending::exited], seeds));
  EXPECT_TRUE(seen_more_than(endings[Ending::invalid_deref], seeds / 4));
}

}  // namespace
}  // namespace cairn::harness
