// What all commands have in common: statuses, JSON, order, standard input, usage errors and limits.
#include <gtest/gtest.h>

#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

class Contract : public testing::Test {
 protected:
  Contract() {
    sandbox.write("sat.sl", "pred p(x) = x |-> (nil);");
    sandbox.write("unsat.sl", "pred p(x) = x != x;");
    sandbox.write("faulty.sl", "pred p(x) =\n  q(x);");
    sandbox.write("hard.sl", binary_counter(60, Successor::recursive));
  }

  Sandbox sandbox;
};

TEST_F(Contract, BadInputOutranksRefutedWhichOutranksUnknown) {
  const auto status = [&](Arguments files) {
    files.insert(files.begin(), {"solve", "--memory", "1"});
    return sandbox.cairn(files).status;
  };
  EXPECT_EQ(sandbox.cairn({"solve", "sat.sl"}).status, 0);
  EXPECT_EQ(status({"sat.sl", "hard.sl"}), 3);
  EXPECT_EQ(status({"hard.sl", "unsat.sl", "sat.sl"}), 1);
  EXPECT_EQ(status({"unsat.sl", "faulty.sl", "hard.sl"}), 2);
}

TEST_F(Contract, JsonHasOneObjectForEachInputInOrder) {
  sandbox.write("slow.sl", binary_counter(6, Successor::recursive));
  for (const char* jobs : {"1", "3"}) {
    const Outcome outcome =
        sandbox.cairn({"solve", "--json", "--jobs", jobs, "slow.sl", "unsat.sl", "none.sl", "sat.sl", "faulty.sl"});
    EXPECT_EQ(outcome.verdicts(), "sat unsat error sat error");
    EXPECT_EQ(outcome.json("/input", 3), "sat.sl");
    EXPECT_EQ(outcome.json("/errors/0/id", 2), "io.error");
    EXPECT_EQ(outcome.json("/errors", 4),
              R"([{"column":3,"end_column":4,"end_line":2,"file":"faulty.sl",)"
              R"("id":"typechecker.error","line":2,"message":"the predicate 'q' is not defined"}])");
    EXPECT_EQ(outcome.err, "");
  }
}

TEST_F(Contract, JsonSurvivesAnyFileName) {
  const std::string name = "a \"b\" \\ é\n.SL";
  sandbox.write(name, "pred p() = emp;");
  EXPECT_EQ(sandbox.cairn({"solve", "--json", name}).json("/input"), name);
  EXPECT_EQ(sandbox.cairn({"solve", "--json", "\xFF"}).verdicts(), "error");
}

TEST_F(Contract, ADashIsStandardInput) {
  EXPECT_EQ(sandbox.cairn({"check", "-", "--some", "sat", "--json"}, "p <= x1 -> x1").verdicts(), "true");
  EXPECT_EQ(sandbox.cairn({"solve", "-"}, "p { x != x => p(x) }").out, "unsat\n");
  EXPECT_EQ(sandbox.cairn({"match", "sat.sl", "-"}, "([x |-> 0x1], [0x1 |-> n(0x0)])").out, "true\n");
}

TEST_F(Contract, UsageErrorsSayWhatIsWrong) {
  for (const auto& [arguments, expected] : std::initializer_list<std::pair<Arguments, const char*>>{
           {{"check", "sat.sl", "--evry", "sat"}, "there is no option '--evry'; did you mean '--every'?"},
           {{"chek", "sat.sl"}, "did you mean 'check'?"},
           {{}, "a command must come first"},
           {{"check", "sat.sl", "--some", "sat", "--every", "sat"}, "excludes"},
           {{"check", "sat.sl", "--timeout", "soon"}, "--timeout"},
           {{"check", "sat.sl", "--pred", "P"}, "defines no predicate 'P'; did you mean 'p'?"},
           {{"check", "sat.sl", "--some", "acylic"}, "did you mean 'acyclic'?"},
           {{"check", "sat.sl", "--some", "alloc(y)"}, "'y' is not among the parameters (x)"},
           {{"check", "sat.sl", "--some", "cells(1 mod 0)"}, "the modulus must be between"},
           {{"check", "sat.sl", "--formula", "p(x"}, "--formula:1:4: error"},
           {{"refine", "sat.sl"}, "--prop"},
           {{"convert", "sat.sl", "-o", "no/such/folder.sl"}, "cannot write the file"}}) {
    const Outcome outcome = sandbox.cairn(arguments);
    EXPECT_EQ(outcome.status, 2) << expected;
    EXPECT_EQ(outcome.out, "");
    EXPECT_CONTAINS(outcome.err, expected);
  }
}

TEST_F(Contract, NoOutputReplacesAnInputOrAnotherOutput) {
  sandbox.write("p.c", "int main(void) { return *(int *)0; }");
  sandbox.write("p.prp", "CHECK( init(main()), LTL(F end) )");
  for (const auto& [arguments, expected] : std::initializer_list<std::pair<Arguments, const char*>>{
           {{"solve", "sat.sl", "--html", "./sat.sl"}, "'./sat.sl' is an input, which --html would replace"},
           {{"solve", "sat.sl", "--proof", "sat.sl"}, "is an input"},
           {{"refine", "sat.sl", "--prop", "CYC", "-o", "sat.sl"}, "is an input"},
           {{"certify", "unsat.sl", "sat.sl", "--html", "sat.sl"}, "is an input"},
           {{"analyze", "p.c", "--harness", "p.c"}, "is an input"},
           {{"analyze", "p.c", "--property", "p.prp", "--sarif", "p.prp"}, "is an input"},
           {{"solve", "sat.sl", "--html", "new", "--dot", "./new"}, "--dot and --html need a file each"},
           {{"analyze", "p.c", "--html", "-", "--sarif", "-"}, "need a file each"},
           {{"solve", "sat.sl", "--proof", "-"}, "--proof needs a file"}}) {
    const Outcome outcome = sandbox.cairn(arguments);
    EXPECT_EQ(outcome.status, 2) << expected;
    EXPECT_CONTAINS(outcome.err, expected);
  }
  EXPECT_EQ(sandbox.read("sat.sl"), "pred p(x) = x |-> (nil);");
  EXPECT_EQ(sandbox.cairn({"solve", "sat.sl", "--html", "/dev/null", "--dot", "/dev/null"}).status, 0);
}

TEST_F(Contract, HelpAndVersionSucceed) {
  EXPECT_CONTAINS(sandbox.cairn({"--help"}).out, "refine");
  EXPECT_CONTAINS(sandbox.cairn({"match", "--help"}).out, "--partial");
  EXPECT_EQ(sandbox.cairn({"--version"}).status, 0);
}

TEST_F(Contract, AnUndefinedPredicateOutOfReachIsAWarning) {
  const std::string text = "pred p() = emp; pred q() = r();";
  const Outcome outcome = sandbox.cairn({"check", "-", "--some", "sat"}, text);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_CONTAINS(outcome.err, "-:1:28: warning: the predicate 'r' is not defined");
  EXPECT_EQ(sandbox.cairn({"check", "-", "--some", "sat", "--pred", "q"}, text).status, 2);
}

TEST_F(Contract, LimitsEndInUnknown) {
  sandbox.write("full.mdl", binary_counter_heap(60));
  for (const Arguments& question :
       {Arguments{"solve", "hard.sl"}, Arguments{"check", "hard.sl"}, Arguments{"check", "hard.sl", "--every", "unsat"},
        Arguments{"refine", "hard.sl", "--prop", "sat"}, Arguments{"match", "hard.sl", "full.mdl"}}) {
    for (const auto& [option, value, reason] :
         {std::tuple("--timeout", "0.05", "time limit"), std::tuple("--memory", "1", "memory limit")}) {
      Arguments arguments = question;
      arguments.insert(arguments.end(), {"--json", option, value});
      const Outcome outcome = sandbox.cairn(arguments);
      EXPECT_EQ(outcome.verdicts(), "unknown") << question[0];
      EXPECT_CONTAINS(outcome.json("/reason"), reason);
      EXPECT_EQ(outcome.status, 3);
    }
  }
}

TEST_F(Contract, LimitsHoldWhileAHeapIsRead) {
  for (const HeapFormat format : {HeapFormat::json, HeapFormat::mdl}) {
    // The match itself would end at the first cell.
    const std::string heap = binary_tree(2000, format);
    EXPECT_EQ(sandbox.cairn({"match", "sat.sl", "-", "--json", "--memory", "1"}, heap).verdicts(), "unknown");
  }
}

TEST_F(Contract, StatsCountTheSameStepsEachTime) {
  const auto steps = [&] { return sandbox.cairn({"solve", "sat.sl", "--json", "--stats"}).json("/stats/steps"); };
  EXPECT_GT(std::stoi(steps()), 0);
  EXPECT_EQ(steps(), steps());
  EXPECT_CONTAINS(sandbox.cairn({"solve", "sat.sl", "--stats"}).err, " steps, ");
}

}  // namespace
}  // namespace cairn::harness
