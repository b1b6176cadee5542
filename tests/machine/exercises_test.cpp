// The interpreter and the models of the C library against the machine and glibc, on the programs in exercises/.
#include <gtest/gtest.h>

#include "harness/c_runs.hpp"
#include "harness/generator.hpp"
#include "search/explaining/account.hpp"

namespace cairn::harness {
namespace {

using machine::Ending;
using machine::Interpreter;

/// The first line that differs, after those that lead up to it; or nothing.
std::string first_difference(const std::string& own, const std::string& native) {
  constexpr size_t kContext = 300;
  if (own == native) return "";
  const size_t same = std::ranges::mismatch(own, native).in1 - own.begin();
  const size_t line = own.rfind('\n', same - 1) + 1;
  const size_t start = line - std::min(line, kContext);
  return own.substr(start, line - start) + "Cairn: " + own.substr(line, own.find('\n', same) - line) +
         "\nglibc: " + native.substr(line, native.find('\n', same) - line);
}

void expect_native_output(const std::string& name, Arguments flags, uint32_t seed) {
  const std::string file = source_path("tests/machine/exercises/" + name + ".c");
  flags.insert(flags.end(), {"-D_GNU_SOURCE", "-DSEED=" + std::to_string(seed)});
  const Sandbox sandbox;
  Arguments command{"clang-19", "-w", "-fno-builtin", file, "-lm", "-o", "native"};
  command.insert(command.end(), flags.begin(), flags.end());
  const Outcome built = sandbox.run(command);
  ASSERT_EQ(built.status, 0) << built.err;
  const Outcome native = sandbox.run({"./native"});
  ASSERT_EQ(native.status, 0) << native.err;

  const Runnable runnable(file, flags);
  Interpreter machine(runnable.executable, search::scripted({}));
  Budget budget;
  machine.run(UINT64_MAX, budget);
  EXPECT_EQ(machine.ending(), Ending::exited) << search::obstacle_of(runnable.program, machine);
  EXPECT_TRUE(machine.lost_blocks().empty());
  const std::string difference = first_difference(machine.world().output(), native.out);
  EXPECT_TRUE(difference.empty()) << name << ", seed " << seed << "\n" << difference;
}

class Exercise : public testing::TestWithParam<const char*> {};

TEST_P(Exercise, PrintsWhatItPrintsNatively) {
  for (uint32_t seed = 0; seed < seed_count(1); ++seed) expect_native_output(GetParam(), {}, seed);
}

TEST_P(Exercise, PrintsTheSameWithThirtyTwoBits) {
  expect_native_output(GetParam(), {"-m32", "-msse2", "-mfpmath=sse"}, 1000);
}

TEST_P(Exercise, PrintsTheSameWithTheMacrosOfAnOptimisedBuild) {
  expect_native_output(GetParam(), {"-O2", "-D_FORTIFY_SOURCE=1"}, 2000);
}

TEST_P(Exercise, TheQuickLoopAndTheRefereeAgreeWithSingleSteps) {
  constexpr uint64_t kSteps = 300000;
  const Runnable runnable(source_path(std::string("tests/machine/exercises/") + GetParam() + ".c"),
                          {"-D_GNU_SOURCE", "-DSEED=3000"});
  machine::Coverage quick_coverage(runnable.executable.size());
  machine::Coverage slow_coverage(runnable.executable.size());
  search::Failure run;
  Interpreter quick(runnable.executable, search::scripted({}));
  Interpreter slow(runnable.executable, search::recording(search::scripted({}), run.inputs));
  quick.report_to(&quick_coverage);
  slow.report_to(&slow_coverage);
  Generator random(1);
  Budget budget;
  while (quick.steps() < kSteps && quick.ending() == Ending::running) {
    quick.run(quick.steps() + 1 + random.below(1U << random.below(15)), budget);
    while (slow.steps() < quick.steps() && slow.step()) continue;
    ASSERT_EQ(quick.fingerprint(), slow.fingerprint()) << "after " << quick.steps() << " steps";
  }
  EXPECT_EQ(quick.world().output(), slow.world().output());
  EXPECT_EQ(quick.orders().decisive(), slow.orders().decisive());
  EXPECT_EQ(quick.dependence().on_addresses, slow.dependence().on_addresses);
  for (uint32_t site = 0; site < runnable.executable.size(); ++site) {
    ASSERT_EQ(quick_coverage[site].visits, slow_coverage[site].visits) << site;
    ASSERT_EQ(quick_coverage[site].last, slow_coverage[site].last) << site;
  }
  run.steps = slow.steps();
  EXPECT_TRUE(search::is_confirmed(runnable.executable, run, budget));
}

INSTANTIATE_TEST_SUITE_P(Machine, Exercise,
                         testing::Values("string", "numbers", "printing", "scanning", "files", "wide", "math", "time",
                                         "options", "language"),
                         [](const auto& exercise) { return exercise.param; });

}  // namespace
}  // namespace cairn::harness
