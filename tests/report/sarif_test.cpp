#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

/// The steps of the first result, as `line depth message`.
std::string code_flow(const Outcome& log) {
  std::string text;
  for (int i = 0;; ++i) {
    const std::string step = "/runs/0/results/0/codeFlows/0/threadFlows/0/locations/" + std::to_string(i);
    if (log.json(step) == "(missing)") return text;
    text += log.json(step + "/location/physicalLocation/region/startLine") + " " + log.json(step + "/nestingLevel") +
            " " + log.json(step + "/location/message/text") + "\n";
  }
}

TEST(Sarif, ABugOfAProgramHasItsPath) {
  const Sandbox sandbox;
  sandbox.write("my p#.c", R"(#include <stdlib.h>
int __VERIFIER_nondet_int(void);
void drop(int *p) { free(p); }
int main(void) {
  int *p = malloc(4);
  if (__VERIFIER_nondet_int() == 1)
    drop(p);
  /* é */ free(p);
})");
  const Outcome log = sandbox.cairn({"analyze", "my p#.c", "--sarif", "-"});
  EXPECT_EQ(log.status, 1);
  EXPECT_EQ(log.json("/version"), "2.1.0");
  EXPECT_EQ(log.json("/runs/0/results/0/ruleId"), "valid-free");
  EXPECT_EQ(log.json("/runs/0/tool/driver/rules/0/id"), "valid-free");
  EXPECT_EQ(log.json("/runs/0/results/0/locations/0/physicalLocation"),
            R"({"artifactLocation":{"uri":"my%20p%23.c"},"region":{"startColumn":11,"startLine":8}})");
  EXPECT_EQ(log.json("/runs/0/results/0/relatedLocations/1/physicalLocation/region/startLine"), "3");
  EXPECT_EQ(
      code_flow(log),
      "4 0 line 4\n5 0 allocates a1\n6 0 __VERIFIER_nondet_int gives 1\n7 0 calls drop\n3 1 frees a1\n8 0 line 8\n"
      "8 0 a block is freed twice\n");
}

TEST(Sarif, ATemporalBugHasItsMoments) {
  const Outcome log = Sandbox().cairn({"analyze", source_path("examples/ltl/lists.c"), "--entry", "reverse", "--driver",
                                       "main", "--ltl", "G !at(turn)", "--sarif", "-"});
  EXPECT_EQ(log.json("/runs/0/results/0/ruleId"), "ltl");
  EXPECT_CONTAINS(code_flow(log), "5 1 no atom holds\n");
  EXPECT_CONTAINS(code_flow(log), "8 1 true here: at(turn)\n");
}

TEST(Sarif, AViperErrorHasTheTurnsThatLeadToIt) {
  const Sandbox sandbox;
  sandbox.write("p.vpr", R"(method callee(n: Int)
  requires n > 0
method m(a: Bool, x: Int) {
  var y: Int := 0
  if (a) { y := 1 }
  if (x > 3) {} else {
    callee(x)
  }
})");
  const Outcome log = sandbox.cairn({"verify", "p.vpr", "--sarif", "-"});
  EXPECT_EQ(log.json("/runs/0/results/0/ruleId"), "call.precondition:assertion.false");
  EXPECT_EQ(code_flow(log),
            "3 0 'm' begins\n6 0 'x > 3' is false\n2 0 'n > 0' might not hold\n"
            "7 0 the method's precondition might fail: 'n > 0' might not hold\n");
}

TEST(Sarif, WhatHasNoVerdictIsANotificationAndNoResult) {
  const Sandbox sandbox;
  sandbox.write("fine.vpr", "method m() {}");
  sandbox.write("open.c", "void unknown(void); int main(void) { unknown(); }");
  const std::string invocation = "/runs/0/invocations/0/";
  const Outcome fine = sandbox.cairn({"verify", "fine.vpr", "--sarif", "-"});
  EXPECT_EQ(fine.json("/runs/0/results"), "[]");
  EXPECT_EQ(fine.json(invocation + "executionSuccessful"), "true");
  const Outcome missing = sandbox.cairn({"verify", "fine.vpr", "none.vpr", "--sarif", "-"});
  EXPECT_EQ(missing.json(invocation + "executionSuccessful"), "false");
  EXPECT_EQ(missing.json(invocation + "toolExecutionNotifications/0/descriptor/id"), "io.error");
  const Outcome open = sandbox.cairn({"analyze", "open.c", "--sarif", "-"});
  EXPECT_EQ(open.status, 3);
  EXPECT_EQ(open.json("/runs/0/results"), "[]");
  EXPECT_CONTAINS(open.json(invocation + "toolExecutionNotifications/0/message/text"), "unknown: ");
}

}  // namespace
}  // namespace cairn::harness
