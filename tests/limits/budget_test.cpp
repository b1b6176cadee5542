// Each input here would take far more than its limit, so a limit that is not looked at shows as another verdict or as a
// test that never ends.
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <thread>

#include "formats/definition_file.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "limits/inputs.hpp"
#include "viper/verifier.hpp"

namespace cairn::harness {
namespace {

void expect_unknown(const Outcome& outcome, std::string_view limit) {
  EXPECT_EQ(outcome.json("/verdict"), "unknown") << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.json("/reason"), limit);
}

std::string pigeons(size_t holes) {
  std::string formula = numbered("0 <= v@ && v@ < " + std::to_string(holes) + " && ", holes + 1);
  for (size_t i = 1; i <= holes; ++i) formula += numbered("v@ != v" + std::to_string(i) + " && ", i);
  return formula + "0 < 1";
}

std::string pigeon_method() {
  return "method m(" + numbered("v@: Int, ", 30) + "v30: Int) requires " + pigeons(30) + " { assert false }";
}

std::string doubling_c_program() {
  return "#define a0 x++;\n" + numbered("#define a$ a@ a@\n", 40) + "int main(void) { int x = 0; a40 }";
}

TEST(Budgets, EveryReaderOfDefinitionsStopsWhenCancelled) {
  const std::atomic<bool> cancelled = true;
  for (const char* piece : {"pred p@(x) = x == nil;", "p@ { x = nil => p@(x) };", "p@ <= emp : {x1 = nil};",
                            "(define-fun p@ ((x Int)) Bool (< x 0))"}) {
    const Source source("long", numbered(piece, 1000));
    Budget budget({.cancelled = &cancelled});
    EXPECT_THROW(DefinitionFile(source, budget), BudgetExhausted) << piece;
  }
}

TEST(Budgets, APipeThatNobodyWritesIsNotWaitedForForever) {
  const Sandbox box;
  ASSERT_EQ(mkfifo(box.path("pipe.sl").c_str(), 0600), 0);
  for (const char* command : {"check", "solve", "verify"})
    expect_unknown(box.cairn({command, "pipe.sl", "--timeout", "0.1", "--json"}), "time limit");
  ASSERT_EQ(mkfifo(box.path("Pipe.java").c_str(), 0600), 0);
  expect_unknown(box.cairn({"analyze", "Pipe.java", "--timeout", "0.1", "--json"}), "time limit");
  ASSERT_EQ(mkfifo(box.path("pipe.prp").c_str(), 0600), 0);
  box.write("empty.c", "int main(void) { return 0; }");
  expect_unknown(box.cairn({"analyze", "empty.c", "--property", "pipe.prp", "--timeout", "0.1", "--json"}),
                 "time limit");
}

TEST(Budgets, AScriptGoesOnAfterAQuestionThatIsTooHard) {
  const Sandbox box;
  // Each of 21 different pigeons is in one of 20 holes.
  box.write("pigeons.smt2", "(declare-sort U 0)" + numbered("(declare-const p$ U)", 21) +
                                numbered("(declare-const h$ U)", 20) + "(define-fun housed ((p U)) Bool (or" +
                                numbered(" (= p h$)", 20) + "))(push)(assert (distinct" + numbered(" p$", 21) + "))" +
                                numbered("(assert (housed p$))", 21) + "(check-sat)(pop)(check-sat)");
  const Outcome outcome = box.cairn({"solve", "pigeons.smt2", "--timeout", "0.5", "--json"});
  expect_unknown(outcome, "time limit");
  EXPECT_EQ(outcome.verdicts(), "unknown sat");
}

TEST(Budgets, TimeEndsTheAutomataAndTheSearches) {
  const Sandbox box;
  const std::string middle = numbered("y@, ", 14);
  const std::string permutations = "pred p(a, b, " + middle + "z) = a |-> (b) * b |-> (y0) * " +
                                   numbered("y@ |-> (y$) * ", 13) + "emp || p(b, a, " + middle + "z) || p(b, " +
                                   middle + "z, a);";
  box.write("permutations.sl", permutations);
  box.write("pairs.sl", "pred p() = emp || exists a, b: a |-> (nil) * b |-> (nil) * p();");
  box.write("odd.amd", "STACK {} HEAP {" + numbered("$ -> 0;", 61) + "}");
  for (Arguments arguments : {Arguments{"check", "permutations.sl", "--every", "acyclic"},
                              {"refine", "permutations.sl", "--prop", "acyclic"},
                              {"match", "pairs.sl", "odd.amd"}}) {
    arguments.insert(arguments.end(), {"--timeout", "0.2", "--json"});
    expect_unknown(box.cairn(arguments), "time limit");
  }
}

TEST(Budgets, TimeEndsZ3) {
  const Sandbox box;
  box.write("pigeons.sl", "sat " + pigeons(30) + ";");
  expect_unknown(box.cairn({"solve", "pigeons.sl", "--timeout", "0.1", "--json"}), "time limit");
  std::string matrix = "sat 0 < 1";
  for (int i = 0; i < 3000; ++i)
    matrix += fmt::format(" && v{} + 3 * v{} < 5 * v{} + {}", i, (7 * i + 1) % 3000, (13 * i + 5) % 3000, i % 11);
  box.write("matrix.sl", matrix + ";");
  expect_unknown(box.cairn({"solve", "matrix.sl", "--timeout", "1", "--json"}), "time limit");
  box.write("pigeons.vpr", pigeon_method());
  expect_unknown(box.cairn({"verify", "pigeons.vpr", "--assertTimeout", "200000", "--timeout", "0.5", "--json"}),
                 "time limit");
}

TEST(Budgets, TimeDoesNotWaitForZ3ToFinishWithAHugeNumber) {
  const Sandbox box;
  box.write("digits.vpr", "method m(x: Int) requires x > " + repeated("7", 10'000'000) + " { assert x * x > 0 }");
  box.write("squares.vpr", "method m() { var y: Int := 3 " + repeated("y := y * y ", 40) + "assert y > 5 }");
  const Outcome outcome = box.cairn({"verify", "digits.vpr", "squares.vpr", "--timeout", "1", "--json"});
  expect_unknown(outcome, "time limit");
  EXPECT_EQ(outcome.verdicts(), "unknown unknown");
}

TEST(Budgets, CancellingEndsZ3) {
  std::atomic<bool> cancelled = false;
  Budget budget({.cancelled = &cancelled});
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::seconds(2));
    cancelled = true;
  });
  const viper::Result result =
      viper::verify({"pigeons.vpr", pigeon_method()}, {.prover_milliseconds = 200'000}, budget);
  ASSERT_EQ(result.members.size(), 1U);
  EXPECT_EQ(result.members[0].unknown, "cancelled");
}

TEST(Budgets, TimeEndsTheCompilers) {
  const Sandbox box;
  box.write("doubling.c", doubling_c_program());
  for (const char* command : {"analyze", "run"})
    expect_unknown(box.cairn({command, "doubling.c", "--timeout", "0.3", "--json"}), "time limit");
  box.write("A.java", "class A { public static void main(String[] arguments) {} }");
  expect_unknown(box.cairn({"analyze", "A.java", "--timeout", "0.02", "--json"}), "time limit");
}

class MemoryOfChildren : public testing::TestWithParam<const char*> {};

TEST_P(MemoryOfChildren, CountsTowardsTheLimit) {
  const Sandbox box;
  box.write("doubling.c", doubling_c_program());
  expect_unknown(box.cairn({GetParam(), "doubling.c", "--memory", "200", "--timeout", "60", "--json"}), "memory limit");
}

INSTANTIATE_TEST_SUITE_P(Large, MemoryOfChildren, testing::Values("analyze", "run"),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace cairn::harness
