// `analyze --assume`. A comment after the head of each function in clients/ and written/ says its verdict.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contracts/module_files.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

class LargeClient : public testing::TestWithParam<std::string> {};

TEST_P(LargeClient, IsProvedWithTheContractsOfItsModule) {
  const Sandbox sandbox;
  const std::string client = source_path("tests/contracts/clients/" + GetParam() + ".c");
  sandbox.cairn({"analyze", module_path(GetParam()), "--contracts", "module.sl"});
  for (const auto& [function, verdict] : expected_verdicts(client)) {
    const Outcome outcome = sandbox.cairn({"analyze", client, "--assume", "module.sl", "--entry", function, "--json"});
    EXPECT_EQ(outcome.verdicts(), verdict) << function << ": " << outcome.out;
  }
}

INSTANTIATE_TEST_SUITE_P(Contracts, LargeClient, testing::Values("callbacks", "cursor", "deque", "tree"),
                         [](const auto& instance) { return instance.param; });

TEST(WrittenContracts, AreProvedOnlyIfTheyHold) {
  const std::string source = source_path("tests/contracts/written/list.c");
  const Outcome outcome =
      Sandbox().cairn({"analyze", source, "--assume", source_path("tests/contracts/written/list.sl"), "--json"});
  const std::map<std::string, std::string> expected = expected_verdicts(source);
  for (size_t line = 0; line < expected.size(); ++line)
    EXPECT_EQ(outcome.json("/verdict", line), expected.at(outcome.json("/function", line))) << outcome.json("", line);
  EXPECT_EQ(outcome.json("/assumed", expected.size() - 1), R"(["fresh"])");
}

constexpr std::string_view kFill = R"(import <memory>;
pred fill_requires(to, int n) = buffer(to, n) && 1 <= n;
pred fill_ensures(to, int n, int result) = terminated_buffer(to, n, result);
)";

std::string verdict_with_fill(const std::string& body) {
  const Sandbox sandbox;
  sandbox.write("fill.sl", kFill);
  sandbox.write("main.c",
                "#include <stdlib.h>\n#include <string.h>\nunsigned fill(char*, unsigned);\n"
                "int main(void) { char line[8]; " +
                    body + " }");
  return sandbox.cairn({"analyze", "main.c", "--assume", "fill.sl", "--json"}).verdicts();
}

TEST(WrittenContracts, HandOverBuffers) {
  EXPECT_EQ(verdict_with_fill("line[fill(line, 8)] = 0; return strlen(line);"), "true");
  EXPECT_EQ(verdict_with_fill("return line[fill(line, 8) + 1];"), "unknown");
  EXPECT_EQ(verdict_with_fill("return fill(line, 9);"), "unknown");
  EXPECT_EQ(verdict_with_fill("return fill(line, -1);"), "unknown");
  EXPECT_EQ(verdict_with_fill("return fill(\"literal\", 8);"), "unknown");
}

TEST(WrittenContracts, AskForTheCallbacksInCells) {
  const Sandbox sandbox;
  sandbox.write("hooks.sl", R"(
    pred hooks(x) = x == nil || exists n, f: x |-> hook{.next = n, .run = f} * optional_callback(f) * hooks(n);
    pred fire_requires(x) = hooks(x);
    pred fire_ensures(x) = emp;)");
  sandbox.write("main.c", R"(#include <stdlib.h>
    struct hook { struct hook* next; void (*run)(void*); };
    void fire(struct hook*);
    int main(void) {
      struct hook* hook = malloc(sizeof *hook);
      if (hook) *hook = (struct hook){NULL, free};
      fire(hook);
    })");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "main.c", "--assume", "hooks.sl", "--json"}).json("/reason"),
                  "use the predicate 'optional_callback'");
}

TEST(WrittenContracts, AreNamedInTheVerdict) {
  const Sandbox sandbox;
  sandbox.write("fill.sl", kFill);
  sandbox.write("main.c", "int fill(char*, int);\nint main(void) { char line[8]; return fill(line, 8); }");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "main.c", "--assume", "fill.sl"}).out, "assumes the contract of fill.");
}

TEST(WrittenContracts, ThatNestTooDeeplyAreNotSupported) {
  constexpr int kLevels = 600;
  const Sandbox sandbox;
  sandbox.write("main.c", "void* make(void);\nint main(void) { return !make(); }");
  // In each level, {0} is its number and {1} that of the next.
  const auto reason_with = [&](std::string_view level) {
    std::string text = "pred make_requires() = emp; pred make_ensures(result) = p0(result);";
    for (int i = 0; i < kLevels; ++i) text += fmt::format(fmt::runtime(level), i, i + 1);
    sandbox.write("deep.sl", text + fmt::format("pred p{}(x) = x == nil;", kLevels));
    return sandbox.cairn({"analyze", "main.c", "--assume", "deep.sl", "--json"}).json("/reason");
  };
  EXPECT_CONTAINS(reason_with("pred p{0}(x) = p{1}(x) * p{1}(x);"), "too many calls");
  EXPECT_CONTAINS(reason_with("struct s{0} {{ void *next; void *down; }};"
                              "pred p{0}(x) = x == nil || exists n, d: x |-> s{0}{{n, d}} * p{0}(n) * p{1}(d);"),
                  "too many kinds of structure");
}

TEST(Client, CannotAssumeContractsThatLeaveOutFailedAllocations) {
  const Sandbox sandbox;
  sandbox.write("make.c", "#include <stdlib.h>\nchar* make(void) { return malloc(1); }\n");
  sandbox.write("main.c",
                "#include <stdlib.h>\nchar* make(void);\nint main(void) { char* p = make(); *p = 0; free(p); }");
  sandbox.cairn({"analyze", "make.c", "--malloc-never-fails", "--contracts", "make.sl"});
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "main.c", "--assume", "make.sl"}).err,
                  "make.sl:1:1: error: these contracts can be assumed only with --malloc-never-fails");
  EXPECT_EQ(sandbox.cairn({"analyze", "main.c", "--assume", "make.sl", "--malloc-never-fails", "--json"}).verdicts(),
            "true");
}

TEST(WrittenContracts, ThatDoNotFitAreErrors) {
  const Sandbox sandbox;
  sandbox.write("main.c", "int fill(char*, int);\nint main(void) { return fill(0, 0); }");
  const auto error_with = [&](std::string_view contracts) {
    sandbox.write("bad.sl", contracts);
    const Outcome outcome = sandbox.cairn({"analyze", "main.c", "--assume", "bad.sl"});
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  EXPECT_CONTAINS(error_with("pred list(x) = emp;"), "has no contract");
  EXPECT_CONTAINS(error_with("\npred fill_requires(a, int n) = emp;"), "bad.sl:2:6: error: a contract has two parts");
  EXPECT_CONTAINS(error_with("pred fill_requires(a) = emp; pred fill_ensures(a) = emp;"), "has 2 parameters");
  EXPECT_CONTAINS(error_with("pred fill_requires(a, n) = emp; pred fill_ensures(a, n) = emp;"), "parameter 2");
  EXPECT_CONTAINS(error_with("pred fill_requires(a, int n) = emp; pred fill_ensures(a, int n, r) = emp;"),
                  "an 'int' for");
}

}  // namespace
}  // namespace cairn::harness
