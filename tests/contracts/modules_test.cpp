// `analyze` on modules. In the files of modules/, a comment after the head of each function says its verdict.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "contracts/module_files.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "support/text.hpp"

namespace cairn::harness {
namespace {

class LargeModule : public testing::TestWithParam<std::string> {};

TEST_P(LargeModule, EachFunctionGetsItsVerdict) {
  const Sandbox sandbox;
  const std::map<std::string, std::string> expected = expected_verdicts(module_path(GetParam()));
  const Outcome outcome = sandbox.cairn({"analyze", module_path(GetParam()), "--json", "--contracts", "out.sl"});
  for (size_t line = 0; line < expected.size(); ++line) {
    const std::string& wanted = expected.at(outcome.json("/function", line));
    const std::string verdict = outcome.json("/verdict", line);
    EXPECT_TRUE(wanted.starts_with("not ") ? verdict != wanted.substr(4) && verdict != "error" : verdict == wanted)
        << outcome.json("/function", line) << " is " << verdict << ": " << outcome.json("/reason", line);
  }
  const Outcome reading = sandbox.cairn({"convert", "out.sl", "--to", "sl"});
  EXPECT_EQ(reading.status, 0) << reading.err;
}

TEST_P(LargeModule, EachFaultHappensNatively) {
  const Sandbox sandbox;
  const std::string source = module_path(GetParam());
  const Outcome outcome = sandbox.cairn({"analyze", source, "--json"});
  ASSERT_EQ(sandbox.run({"gcc", "-g", "-fsanitize=address", "-fno-builtin", "-w", "-c", source, "-o", "module.o"}).err,
            "");
  for (size_t line = 0; line < expected_verdicts(source).size(); ++line) {
    if (outcome.json("/verdict", line) != "false") continue;
    const std::string function = outcome.json("/function", line);
    sandbox.cairn({"analyze", source, "--each", "--entry", function, "--harness", function + ".c"});
    ASSERT_EQ(sandbox.run({"gcc", "-g", "-fsanitize=address", "-fno-builtin", "module.o", function + ".c"}).err, "");
    EXPECT_CONTAINS(sandbox.run({"./a.out"}).err, "Sanitizer") << function;
  }
}

INSTANTIATE_TEST_SUITE_P(Contracts, LargeModule, testing::ValuesIn(module_names()),
                         [](const auto& instance) { return instance.param; });

constexpr std::string_view kStack = R"(#include <stdlib.h>
struct cell { struct cell* next; };
struct cell* push(struct cell* list) {
  struct cell* cell = malloc(sizeof *cell);
  if (!cell) abort();
  cell->next = list;
  return cell;
}
int length(const struct cell* list) { return list ? 1 + length(list->next) : 0; }
void clear(struct cell* list) {
  for (struct cell* next; list; list = next) next = list->next, free(list);
}
)";

TEST(Module, IsTheDefaultWithoutMain) {
  const Sandbox sandbox;
  sandbox.write("stack.c", kStack);
  const Outcome outcome = sandbox.cairn({"analyze", "stack.c"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_CONTAINS(outcome.out, "3 proved, 0 faulty, 0 open");
  EXPECT_EQ(sandbox.cairn({"analyze", "stack.c", "--jobs", "2"}).out, outcome.out);
  EXPECT_EQ(sandbox.cairn({"analyze", "stack.c", "--each", "--entry", "clear", "--json"}).verdicts(), "true");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "stack.c", "--each", "--entry", "clean"}).err, "'clear'");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "stack.c", "--property", "termination"}).err, "no function 'main'");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "stack.c", "--each", "--property", "termination"}).err, "memory safety");
}

TEST(Module, StaticFunctionsCountIfThereAreNoOthers) {
  const Sandbox sandbox;
  sandbox.write("header.c", "#include <stdlib.h>\nstatic inline int first(const char* text) { return text[0]; }\n");
  EXPECT_EQ(sandbox.cairn({"analyze", "header.c", "--json"}).json("/function"), "first");
  sandbox.write("other.c", "static int second(void) { return *(volatile int*)0; }\n");
  EXPECT_EQ(sandbox.cairn({"analyze", "header.c", "other.c", "--json"}).verdicts(), "true false");
}

/// Standard input can be read only once.
TEST(Module, IsCompiledOnce) {
  const Outcome outcome = Sandbox().cairn({"analyze", "-", "--json"}, "static int one() { return 1; }\n");
  EXPECT_EQ(outcome.json("/function"), "one");
}

/// A precondition that nothing satisfies, or only the empty list, would prove anything.
TEST(Module, APreconditionFitsListsOfAnyLength) {
  const Sandbox sandbox;
  sandbox.write("stack.c", kStack);
  ASSERT_EQ(sandbox.cairn({"analyze", "stack.c", "--contracts", "out.sl"}).status, 0);
  sandbox.write("asked.sl", sandbox.read("out.sl") + R"(
    pred chain(x) = x == nil || exists next: x |-> cell{.next = next} * chain(next);
    prove chain(x) |- length_requires(x);
    prove chain(x) |- clear_requires(x);
  )");
  EXPECT_EQ(sandbox.cairn({"solve", "asked.sl", "--json"}).verdicts(), "valid valid");
}

TEST(Module, ThePageDefinesThePredicates) {
  const Sandbox sandbox;
  sandbox.write("stack.c", kStack);
  sandbox.cairn({"analyze", "stack.c", "--html", "page.html"});
  EXPECT_CONTAINS(sandbox.read("page.html"), "pred cell_list(x)");
}

/// The library tests for an entry that was removed behind its cursor's back, and for one that is not in the list.
TEST(Module, APreconditionAllowsWhatTheFunctionTestsFor) {
  const Sandbox sandbox;
  sandbox.cairn({"analyze", module_path("cursor"), "--contracts", "out.sl"});
  sandbox.write("test.c", fmt::format("#include \"{}\"\n", module_path("cursor")) + R"(
    int main(void) {
      struct roster* roster = roster_new(free);
      for (int i = 0; i < 4; i++) roster_add(roster, malloc(1));
      struct cursor cursor;
      cursor_start(&cursor, roster);
      for (struct entry* entry; (entry = cursor_next(&cursor));) {
        if (roster->size % 2 == 1 && entry->next) continue;
        roster_remove(roster, entry);
        roster_discard(roster, entry);
      }
      roster_free(roster);
    })");
  const Outcome outcome = sandbox.cairn({"run", "test.c", "--contracts", "out.sl"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.err, "7 contracts checked, 0 failed");
}

TEST(Module, ASecondRunProvesOnlyWhatHasChanged) {
  const Sandbox sandbox;
  const auto run = [&](const std::string& source) {
    sandbox.write("stack.c", source);
    const Outcome outcome =
        sandbox.cairn({"analyze", "stack.c", "--json", "--cache", "cache", "--contracts", "out.sl"});
    std::string summary = outcome.verdicts();
    for (size_t line = 0; line < 3; ++line) summary += outcome.json("/cached", line) == "true" ? " cached" : " new";
    return summary;
  };
  std::string source(kStack);
  EXPECT_EQ(run(source), "true true true new new new");
  const std::string contracts = sandbox.read("out.sl");
  EXPECT_EQ(run("\n" + source), "true true true cached cached cached");
  EXPECT_EQ(sandbox.read("out.sl"), contracts);
  source.replace(source.find("list ? 1 +"), 10, "list ? 2 +");
  EXPECT_EQ(run(source), "true true true cached new cached");
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.path("cache")))
    std::filesystem::resize_file(entry, entry.file_size() - 1);
  EXPECT_EQ(run(source), "true true true new new new");
  source.replace(source.find("next = list->next, free(list)"), 29, "free(list), next = list->next");
  EXPECT_CONTAINS(run(source), "true true false");
}

TEST(Module, EachFileOfABuildWithoutMainIsOne) {
  const Sandbox sandbox;
  sandbox.write("stack.c", kStack);
  sandbox.write("user.c", "void *push(void*); void clear(void*);\nvoid once(void) { clear(push(0)); }\n");
  sandbox.write("table.c", "const int table[] = {1};\n");
  std::vector<std::string> entries;
  for (const std::string file : {"stack.c", "user.c", "table.c"})
    entries.push_back(
        fmt::format(R"({{"directory": "{}", "file": "{}", "command": "cc -c {}"}})", sandbox.path("."), file, file));
  sandbox.write("compile_commands.json", "[" + join(entries, ", ") + "]");
  const Outcome outcome = sandbox.cairn({"analyze", "compile_commands.json", "--json"});
  EXPECT_EQ(outcome.verdicts(), "true true true true");
  EXPECT_EQ(outcome.json("/program", 3) + " " + outcome.json("/function", 3), "user.c once");
  EXPECT_EQ(sandbox.cairn({"analyze", "compile_commands.json", "user.c", "--json"}).json("/function"), "once");
}

TEST(Module, EachOpenFunctionIsAResultInSarif) {
  const Sandbox sandbox;
  sandbox.write("open.c", std::string(kStack) +
                              "void elsewhere(void*);\nvoid hand_over(struct cell* list) { elsewhere(list); }\n");
  EXPECT_EQ(sandbox.cairn({"analyze", "open.c", "--json", "--sarif", "out.sarif"}).verdicts(),
            "true true true unknown");
  EXPECT_CONTAINS(sandbox.read("out.sarif"), "hand_over: ");
  EXPECT_EQ(sandbox.cairn({"analyze", "open.c", "--baseline", "out.sarif"}).status, 0);
}

}  // namespace
}  // namespace cairn::harness
