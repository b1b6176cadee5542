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
            "                    ^~~~~~\n");
}

constexpr std::string_view kFaultyCall = R"(method callee(n: Int)
  requires n > 0 && n < 9
method caller(n: Int) {
  if (n > 0) {
    callee(
      n)
  }
})";

TEST(VerifyCommand, AConjunctElsewhereGetsANote) {
  EXPECT_TRUE(Sandbox()
                  .cairn({"verify", "-"}, kFaultyCall)
                  .err.ends_with("-:2:21: note: 'n < 9' might not hold\n"
                                 "    requires n > 0 && n < 9\n"
                                 "                      ^~~~~\n"));
}

TEST(VerifyCommand, AnErrorHasItsEndMemberCauseAndBranches) {
  const Outcome outcome = Sandbox().cairn({"verify", "-", "--json"}, kFaultyCall);
  EXPECT_EQ(outcome.json("/errors/0/end_line") + ":" + outcome.json("/errors/0/end_column"), "6:9");
  EXPECT_EQ(outcome.json("/errors/0/member"), "caller");
  EXPECT_EQ(outcome.json("/errors/0/cause"), R"({"column":21,"end_column":26,"end_line":2,"file":"-","line":2})");
  EXPECT_EQ(outcome.json("/errors/0/branches"),
            R"([{"column":7,"condition":"n > 0","end_column":12,"end_line":4,"file":"-","holds":true,"line":4}])");
  const Outcome log = Sandbox().cairn({"verify", "-", "--sarif", "-"}, kFaultyCall);
  EXPECT_EQ(log.json("/runs/0/results/0/relatedLocations/0/physicalLocation/region"),
            R"({"endColumn":26,"endLine":2,"startColumn":21,"startLine":2})");
}

TEST(VerifyCommand, TakesTheOptionsOfTheFrontEnds) {
  const std::string plugins =
      "--plugin=viper.silver.plugin.standard.refute.RefutePlugin:viper.silver.plugin.standard.termination."
      "TerminationPlugin";
  for (Arguments options : std::vector<Arguments>{
           {"--logLevel", "ERROR", "--disableCatchingExceptions", "--moreJoins=1", "--exhaleMode=1",
            "--useOldAxiomatization", "--disableNL", "--conditionalizePermissions", "--parallelizeBranches", "--prover",
            "Z3", "--counterexample"},
           {"--z3Exe", "z3", "--alternativeFunctionVerificationOrder", "--z3ResourcesPerMillisecond=9000",
            "--disableDefaultPlugins", plugins, "--enableBranchconditionReporting", "--counterexample=native"},
           {"--assertTimeout", "0", "--timeout", "0", "--z3ConfigArgs", "\"a=b\"", "--ideModeAdvanced",
            "--proverConfigArgs", "smt.qi.eager_threshold=9 model.partial=false", "--checkTimeout", "5",
            "--counterexample", "mapped"}}) {
    options.insert(options.begin(), {"verify", "--json"});
    options.emplace_back("-");
    const Outcome outcome = Sandbox().cairn(options, kTwoFaults);
    EXPECT_EQ(outcome.json("/counterexamples/0/values/n"), "5") << outcome.err;
  }
}

TEST(VerifyCommand, AnOptionThatChangesTheMeaningIsHonouredOrRefused) {
  for (const char* option :
       {"--setAxiomatizationFile=sets.vpr", "--enableSmokeDetection", "--plugin=my.Plugin", "--logLevel"}) {
    const Outcome outcome = Sandbox().cairn({"verify", "-", option}, kTwoFaults);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
  }
  const auto verdicts = [](const char* option, std::string_view program) {
    return Sandbox().cairn({"verify", "-"}, program).out + Sandbox().cairn({"verify", "-", option}, program).out;
  };
  EXPECT_EQ(verdicts("--disableTerminationPlugin", "method m(n: Int) decreases n { while (true) decreases n {} m(n) }"),
            "false\ntrue\n");
  EXPECT_EQ(verdicts("--disableHavocHack407", R"(field f: Int
method ___silicon_hack407_havoc_all_f()
method m(x: Ref) requires acc(x.f) { ___silicon_hack407_havoc_all_f(); assert x.f == old(x.f) })"),
            "false\ntrue\n");
}

TEST(Timeout, ZeroIsNoLimitInEveryCommand) {
  const Sandbox sandbox;
  sandbox.write("a.sl", "import <lists>;\nsat sll(x);");
  sandbox.write("a.c", "int main(void) { return 0; }");
  for (Arguments command : std::vector<Arguments>{
           {"solve", "a.sl"}, {"check", "a.sl"}, {"convert", "a.sl"}, {"analyze", "a.c"}, {"run", "a.c"}}) {
    command.insert(command.end(), {"--timeout", "0"});
    EXPECT_EQ(sandbox.cairn(command).status, 0) << command[0];
  }
  EXPECT_EQ(sandbox.cairn({"solve", "a.sl", "--timeout", "-1"}).status, 2);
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
