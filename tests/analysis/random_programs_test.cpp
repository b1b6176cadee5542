// The abstract explorations against all short runs, and the interpreter against the machine.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>

#include "analysis/audit/audit.hpp"
#include "analysis/pointer_programs.hpp"
#include "analysis/questions/analysis.hpp"
#include "analysis/safety/ladder.hpp"
#include "analysis/safety/safety.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/program.hpp"

namespace cairn::analysis {
namespace {

using machine::Ending;

constexpr uint64_t kExplorationSteps = 150000;

/// The error calls that a finished exploration can reach; nothing if it raises an alarm or does not finish.
std::optional<std::set<program::Place>> explore(const Subject& subject, Property property, const Precision& precision,
                                                uint64_t steps = kExplorationSteps) {
  Links links;
  Budget budget;
  for (;;) {
    try {
      Exploration exploration(subject, property, links, precision, budget);
      bool finished = false;
      budget.attempt(steps, [&] { finished = exploration.explorer.run(steps); });
      EXPECT_EQ(finished ? audit(subject, exploration, 6, budget).breach : "", "");
      return finished ? std::optional(exploration.explorer.errors()) : std::nullopt;
    } catch (const Relearned&) {
      continue;
    } catch (const Alarm&) {
      return std::nullopt;
    } catch (const GiveUp&) {
      return std::nullopt;
    }
  }
}

TEST(RandomPrograms, EveryAbstractionReachesTheErrorCallsThatRunsReach) {
  const uint32_t seeds = harness::seed_count(24);
  size_t finished = 0;
  size_t reached = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const std::string text = harness::pointer_prelude() + harness::pointer_function(seed, "run", false);
    const program::Program program = harness::compile_text(text, "run");
    const Subject subject(program);
    const std::vector<Precision> ladder = precisions(subject);
    std::set<program::Place> errors;
    harness::for_all_runs(program, 8, [&](const machine::Interpreter& machine, const std::string&) {
      if (machine.ending() == Ending::error) errors.insert(machine.place());
    });
    for (const size_t level : {size_t{0}, 1 + seed % (ladder.size() - 1)}) {
      const auto found = explore(subject, Property::termination, ladder[level]);
      if (!found) continue;
      ++finished;
      reached += errors.size();
      EXPECT_TRUE(std::ranges::includes(*found, errors)) << "level " << level << text;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(finished, seeds / 2));
  EXPECT_TRUE(harness::seen_more_than(reached, seeds));
}

TEST(RandomPrograms, TheGrammarReachesTheErrorCallsThatRunsReach) {
  const uint32_t seeds = harness::seed_count(12);
  const Definitions definitions = harness::pointer_shapes();
  size_t finished = 0;
  std::optional<GivenShapes> shapes;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const std::string text = harness::pointer_prelude() + harness::pointer_function(seed, "run", false);
    const program::Program program = harness::compile_text(text, "run");
    // The programs have the same struct, so they can share the lemmas.
    if (!shapes) shapes.emplace(definitions, layouts_of(definitions, program), program, DomainChoice::grammar);
    const Subject subject(program, &*shapes);
    const auto found = explore(subject, Property::termination, precisions(subject)[seed % 2], 4 * kExplorationSteps);
    if (!found) continue;
    ++finished;
    harness::for_all_runs(program, 8, [&](const machine::Interpreter& machine, const std::string& inputs) {
      EXPECT_TRUE(machine.ending() != Ending::error || found->contains(machine.place())) << inputs << text;
    });
  }
  EXPECT_TRUE(harness::seen_more_than(finished, seeds / 6));
}

TEST(LargeRandomPrograms, NoAbstractionProvesAFaultyProgramSafe) {
  const uint32_t seeds = harness::seed_count(40);
  size_t proved = 0;
  size_t faulty = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const std::string text = harness::pointer_prelude() + harness::pointer_function(seed, "run", true);
    const program::Program program = harness::compile_text(text, "run");
    const Subject subject(program);
    bool fails = false;
    harness::for_all_runs(program, 7, [&](const machine::Interpreter& machine, const std::string&) {
      fails = fails || machine.ending() > Ending::error || !machine.lost_blocks().empty();
    });
    faulty += fails ? 1 : 0;
    const std::vector<Precision> ladder = precisions(subject);
    for (const size_t level : {size_t{0}, 1 + seed % (ladder.size() - 1)}) {
      if (!explore(subject, Property::memsafety, ladder[level])) continue;
      ++proved;
      EXPECT_FALSE(fails) << "level " << level << text;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(proved, seeds / 8));
  EXPECT_TRUE(harness::seen_more_than(faulty, seeds / 8));
}

// Its proof is out of reach, but no short run may be taken for a faulty one.
TEST(RedBlackInsertion, RaisesNoFalseAlarm) {
  std::ifstream file(harness::source_path("tests/programs/patterns/red_black.c"));
  std::string text(std::istreambuf_iterator<char>(file), {});
  text.replace(text.find("pattern.h"), 9, harness::source_path("tests/programs/patterns/pattern.h"));
  const program::Program program = harness::compile_text(text);
  size_t largest = 0;
  harness::for_all_runs(program, 10, [&](const machine::Interpreter& machine, const std::string& inputs) {
    EXPECT_TRUE(machine.ending() == Ending::exited && machine.lost_blocks().empty()) << inputs;
    largest = std::max(largest, machine.allocated_blocks().size());
  });
  EXPECT_TRUE(harness::seen_at_least(largest, 4));
  Budget budget;
  Result result;
  budget.attempt(20'000'000, [&] { result = analyze(program, {}, budget); });
  EXPECT_NE(result.holds, false);
  EXPECT_TRUE(result.holds || budget.steps() >= 20'000'000) << result.reason;
}

TEST(LargeRandomPrograms, ALoopThatIsProvedToEndEndsInEveryRun) {
  const uint32_t seeds = harness::seed_count(12);
  size_t proved = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const std::string text = harness::pointer_prelude() + harness::pointer_function(seed, "run", true);
    const program::Program program = harness::compile_text(text, "run");
    const program::Flow flow(program);
    Budget budget;
    Result result;
    budget.attempt(4 * kExplorationSteps, [&] { result = analyze(program, {Property::termination}, budget); });
    for (const Termination& loop : result.loops) {
      if (loop.ends != true || loop.recursion) continue;
      ++proved;
      harness::for_all_runs(program, 6, [&](const machine::Interpreter& machine, const std::string& inputs) {
        // A run that is still going stands in the innermost loop that is endless.
        const program::Position position = instruction_at(program, machine.place()).position;
        const bool alone = std::ranges::count(result.loops, position.line,
                                              [](const Termination& other) { return other.position.line; }) == 1;
        EXPECT_FALSE(machine.ending() == Ending::running && alone && position.line == loop.position.line)
            << inputs << text;
      });
    }
  }
  EXPECT_TRUE(harness::seen_more_than(proved, 0));
}

TEST(LargeRandomPrograms, TheInterpreterEndsAsNativeRunsUnderAddressSanitizerDo) {
  const uint32_t seeds = harness::seed_count(24);
  std::string text = harness::pointer_prelude();
  std::string table;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    text += harness::pointer_function(seed, fmt::format("run{}", seed), true);
    table += fmt::format("run{}, ", seed);
  }
  const harness::Sandbox sandbox;
  sandbox.write("runs.c", text + "void (*runs[])(void) = {" + table + "};\n");
  sandbox.write("driver.c", R"c(
#include <stdio.h>
#include <stdlib.h>
extern void (*runs[])(void);
static const char *inputs;
const char *__asan_default_options(void) { return "detect_leaks=0:symbolize=0"; }
int __VERIFIER_nondet_int(void) { return *inputs && *inputs++ == '1'; }
void reach_error(int line) { printf("%d", line); exit(0); }
int main(int argc, char **argv) { inputs = argv[argc - 1]; runs[atoi(argv[1])](); }
)c");
  const harness::Outcome built = sandbox.run({"gcc", "-w", "-fsanitize=address", "runs.c", "driver.c", "-o", "runs"});
  ASSERT_EQ(built.status, 0) << built.err;
  std::set<Ending> endings;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const program::Program program = harness::compile_text(text, fmt::format("run{}", seed));
    std::set<std::pair<Ending, program::Place>> seen;
    harness::for_all_runs(program, 6, [&](const machine::Interpreter& machine, const std::string& inputs) {
      const Ending ending = machine.ending();
      if (ending == Ending::running || !seen.emplace(ending, machine.place()).second) return;
      endings.insert(ending);
      const harness::Outcome native = sandbox.run({"./runs", std::to_string(seed), inputs});
      const uint32_t line = instruction_at(program, machine.place()).position.line;
      EXPECT_EQ(native.err.find("AddressSanitizer") != std::string::npos, ending > Ending::error)
          << seed << " " << inputs;
      EXPECT_EQ(native.out, ending == Ending::error ? std::to_string(line) : "") << seed << " " << inputs;
    });
  }
  EXPECT_TRUE(harness::seen_at_least(endings.size(), 3));
}

}  // namespace
}  // namespace cairn::analysis
