// Fingerprints, the rules' descriptions, and `--baseline`.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

class Baseline : public testing::Test {
 protected:
  /// `main` gets a case for each of the statements.
  void write_program(const std::vector<std::string>& cases, const std::string& before = "") const {
    std::string text = before + "#include <stdlib.h>\nint __VERIFIER_nondet_int(void);\nint main(void) {\n";
    for (const std::string& statement : cases)
      text += "if (__VERIFIER_nondet_int()) {\n" + statement + "\nreturn 0; }\n";
    sandbox.write("p.c", text + "}\n");
  }
  Outcome compare(const std::string& file = "p.c") const {
    return sandbox.cairn({"analyze", file, "--baseline", "old.sarif", "--sarif", "new.sarif"});
  }

  Sandbox sandbox;
  const std::string null_write = "int *p = 0; *p = 1;";
  const std::string double_free = "int *q = malloc(4); free(q); free(q);";
};

TEST_F(Baseline, AMovedFaultIsKnownAndAnotherIsNew) {
  write_program({null_write});
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--sarif", "old.sarif"}).status, 1);
  write_program({"", "\t int *p = 0;  *p=1;\r"}, "// A new comment.\n\n");
  EXPECT_EQ(compare().status, 0);
  EXPECT_EQ(compare(sandbox.path("p.c")).status, 0);
  EXPECT_CONTAINS(sandbox.read("new.sarif"), R"("baselineState":"unchanged")");

  write_program({double_free, null_write});
  const Outcome changed = compare();
  EXPECT_EQ(changed.status, 1);
  EXPECT_CONTAINS(changed.out, "1 new, 1 known.\n    new: p.c:5: a block is freed twice [valid-free]");
  write_program({null_write, null_write});
  EXPECT_EQ(compare().status, 1);
  write_program({});
  EXPECT_EQ(compare().status, 0);
}

TEST_F(Baseline, AnotherBlockThatIsLostAtTheSameLineIsNew) {
  write_program({"void *a = malloc(1);\nvoid *b = 0;"});
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--sarif", "old.sarif"}).status, 1);
  EXPECT_EQ(compare().status, 0);
  write_program({"void *a = 0;\nvoid *b = malloc(2);"});
  EXPECT_EQ(compare().status, 1);
}

TEST_F(Baseline, AKnownLeakHidesNoOtherFault) {
  const auto status_with = [&](const std::string& statements, const char* option) {
    sandbox.write("p.c",
                  "#include <stdlib.h>\n_Bool __VERIFIER_nondet_bool(void);\nint main(void) {\n"
                  "void *known = malloc(1), *other = 0;\n" +
                      statements + "\nreturn 0; }");
    return sandbox.cairn({"analyze", "p.c", "--malloc-never-fails", option, "old.sarif"}).status;
  };
  ASSERT_EQ(status_with("", "--sarif"), 1);
  EXPECT_EQ(status_with("if (__VERIFIER_nondet_bool()) free(malloc(2));", "--baseline"), 0);
  EXPECT_EQ(status_with("other = malloc(2);", "--baseline"), 1);
  EXPECT_EQ(status_with("if (__VERIFIER_nondet_bool()) other = malloc(2);", "--baseline"), 1);
  ASSERT_EQ(status_with("known = 0;", "--sarif"), 1);
  EXPECT_EQ(status_with("known = 0;\nif (__VERIFIER_nondet_bool()) *(int *)other = 1;", "--baseline"), 1);
}

using LargeBaseline = Baseline;

TEST_F(LargeBaseline, AKnownCrashHidesNoFaultThatIsHardToFind) {
  write_program({null_write});
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--sarif", "old.sarif"}).status, 1);
  write_program(
      {null_write, "unsigned x = __VERIFIER_nondet_int();\nif (x * 2654435761u == 123456789) {" + double_free + "}"});
  EXPECT_CONTAINS(compare().out, "1 new, 1 known.\n    new: p.c:9: a block is freed twice");
}

TEST_F(Baseline, AnotherKindOfFaultOnAKnownLineIsNew) {
  write_program({"int *p = malloc(4);\n*p = 1;\nfree(p);"});
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--sarif", "old.sarif"}).status, 1);
  write_program({"int *p = malloc(2);\n*p = 1;\nfree(p);"});
  EXPECT_EQ(compare().status, 1);
}

TEST_F(Baseline, AnotherEndlessLoopIsNew) {
  const auto status = [&](const char* option) {
    return sandbox.cairn({"analyze", "p.c", "--property", "termination", option, "old.sarif"}).status;
  };
  write_program({"for (;;);"});
  ASSERT_EQ(status("--sarif"), 1);
  EXPECT_EQ(sandbox.read("old.sarif").find("ruleIndex"), sandbox.read("old.sarif").rfind("ruleIndex"));
  write_program({"for (;;);", "for (int i = 0; i < 3; ++i);"});
  EXPECT_EQ(status("--baseline"), 0);
  write_program({"for (;;);", "while (1);"});
  EXPECT_EQ(status("--baseline"), 1);
}

TEST_F(Baseline, UnknownFailsUnlessItWasSoBefore) {
  sandbox.write("p.c", "int main(void) {}");
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--sarif", "old.sarif"}).status, 0);
  sandbox.write("p.c", "int missing(void); int main(void) { return missing(); }");
  EXPECT_EQ(compare().status, 3);
  sandbox.write("old.sarif", sandbox.read("new.sarif"));
  const Outcome again = sandbox.cairn({"analyze", "p.c", "--baseline", "old.sarif", "--json"});
  EXPECT_EQ(again.status, 0);
  EXPECT_EQ(again.json("/verdict"), "unknown");
  EXPECT_EQ(again.json("/baseline/known"), "1");
  sandbox.write("p.c", "int main(void) {");
  EXPECT_EQ(compare().status, 2);
}

TEST_F(Baseline, ViperErrorsAreKnownByTheirMembers) {
  const std::string faulty = "(x: Int) {\n  assert x > 0\n}\n";
  sandbox.write("p.vpr", "method a" + faulty);
  ASSERT_EQ(sandbox.cairn({"verify", "p.vpr", "--sarif", "old.sarif"}).status, 1);
  sandbox.write("p.vpr", "method b() {}\nmethod a" + faulty);
  EXPECT_EQ(sandbox.cairn({"verify", "p.vpr", "--baseline", "old.sarif"}).status, 0);
  sandbox.write("p.vpr", "method b" + faulty);
  EXPECT_EQ(sandbox.cairn({"verify", "p.vpr", "--baseline", "old.sarif"}).status, 1);
}

TEST_F(Baseline, AFileThatIsNoneIsRefused) {
  write_program({});
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{\n\"runs\": [", "old.sarif:2:10: error: this is not JSON"},
           {"[]", "no run of Cairn's"},
           {R"({"runs": [7]})", "this is no SARIF log"},
           {R"({"runs": [{"tool": {"driver": {"name": "Cairn"}}, "results": [{}]}]})", "write the baseline anew"}}) {
    sandbox.write("old.sarif", text);
    const Outcome outcome = compare();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, message);
  }
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "p.c", "--baseline", "old.sarif", "--sarif", "old.sarif"}).err,
                  "is an input");
}

TEST_F(Baseline, RulesHaveWhatCodeScanningRequires) {
  write_program({double_free});
  sandbox.write("p.vpr", "field f: Int\nmethod a(x: Ref) { x.f := 1 }");
  const Outcome c = sandbox.cairn({"analyze", "p.c", "--sarif", "-"});
  const Outcome viper = sandbox.cairn({"verify", "p.vpr", "--sarif", "-"});
  const std::string rule = "/runs/0/tool/driver/rules/0/";
  EXPECT_EQ(c.json(rule + "shortDescription/text"), "Invalid free");
  EXPECT_CONTAINS(c.json(rule + "fullDescription/text"), "frees a block twice");
  EXPECT_CONTAINS(c.json(rule + "help/text"), "one owner");
  EXPECT_EQ(viper.json(rule + "fullDescription/text"),
            "Not verified: assignment failed. The reason: insufficient permission.");
  EXPECT_CONTAINS(viper.json(rule + "help/text"), "unfold the predicate");
}

}  // namespace
}  // namespace cairn::harness
