#include <gtest/gtest.h>

#include "harness/program.hpp"

namespace cairn::harness {
namespace {

constexpr std::string_view kTwoFaults = R"(field f: Int
method first(x: Ref, n: Int) requires acc(x.f) && x.f == 7 && n > 3 {
  assert n > 0 && n != 5
  assert n != 6
}
method good() {}
method second() { assert false }
)";

TEST(VerifyCommand, ShowsTheLineACaretAndTheConjunct) {
  const Outcome outcome = Sandbox().cairn({"verify", "-", "--select", "fir*"}, kTwoFaults);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "false\n");
  EXPECT_EQ(outcome.err,
            "-:3:10: error: this assertion might fail: 'n != 5' might not hold [assert.failed:assertion.false]\n"
            "    assert n > 0 && n != 5\n"
            "           ^~~~~~~~~~~~~~~\n");
}

TEST(VerifyCommand, GivesValuesOnRequest) {
  const Outcome outcome = Sandbox().cairn({"verify", "-", "--json", "--counterexample"}, kTwoFaults);
  EXPECT_EQ(outcome.json("/counterexamples/0/values"), R"({"n":"5","x":"ref1","x.f":"7"})");
}

TEST(VerifyCommand, ErrorsAreInSourceOrderOnAnyNumberOfThreads) {
  const auto errors = [](const char* threads) {
    return Sandbox().cairn(
        {"verify", "-", "--json", "--numberOfErrorsToReport", "0", "--numberOfParallelVerifiers", threads}, kTwoFaults);
  };
  const Outcome alone = errors("1");
  EXPECT_EQ(alone.json("/errors/0/line") + alone.json("/errors/1/line") + alone.json("/errors/2/line"), "347");
  EXPECT_EQ(errors("3").out, alone.out);
}

TEST(VerifyCommand, MembersCanBeLeftOut) {
  EXPECT_EQ(Sandbox().cairn({"verify", "--excludeMethods", "first,second", "-"}, kTwoFaults).out, "true\n");
  EXPECT_EQ(Sandbox().cairn({"verify", "--parseOnly", "-"}, kTwoFaults).status, 0);
}

TEST(VerifyCommand, EachSelectedNameMustExist) {
  const Outcome outcome = Sandbox().cairn({"verify", "-", "--json", "--select", "good,secnod"}, kTwoFaults);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.json("/errors/0/id"), "usage.error");
  EXPECT_EQ(outcome.json("/errors/0/message"),
            "there is no method, function or predicate 'secnod' to select; did you mean 'second'?");
  EXPECT_EQ(Sandbox().cairn({"verify", "-", "--includeMethods", "f"}, kTwoFaults).status, 2);
}

TEST(VerifyCommand, DotStarStandsForAnyText) {
  EXPECT_EQ(Sandbox().cairn({"verify", "-", "--includeMethods", ".*"}, kTwoFaults).out, "false\n");
  EXPECT_EQ(Sandbox().cairn({"verify", "-", "--excludeMethods", ".*s.*"}, kTwoFaults).out, "true\n");
}

TEST(VerifyCommand, EachFileHasItsVerdictAndImportsMayBeCyclic) {
  const Sandbox sandbox;
  sandbox.write("a.vpr", "import \"b.vpr\"\nimport <decreases/all.vpr>\nmethod a() { b() }");
  sandbox.write("b.vpr", "import \"./a.vpr\"\nmethod b() { assert decreasing(1, 2) }");
  sandbox.write("jump.vpr", "method m(b: Bool) { if (b) { goto in_loop } while (b) { label in_loop } }");
  sandbox.write("bad.vpr", "method m() { x := y }");
  const Outcome outcome = sandbox.cairn({"verify", "--json", "a.vpr", "jump.vpr", "bad.vpr", "missing.vpr"});
  EXPECT_EQ(outcome.verdicts(), "true unknown error error");
  EXPECT_EQ(outcome.json("/reason", 1), "m: a 'goto' enters a loop in another place than its head");
  EXPECT_EQ(outcome.json("/errors/1/id", 2), "typechecker.error");
  EXPECT_EQ(outcome.status, 2);
}

}  // namespace
}  // namespace cairn::harness
