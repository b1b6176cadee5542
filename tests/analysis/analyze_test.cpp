// `cairn analyze` as users call it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/program.hpp"

namespace cairn::harness {
namespace {

using testing::HasSubstr;

constexpr const char* kHeaders = R"c(#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int __VERIFIER_nondet_int(void);
#define any() __VERIFIER_nondet_int()
struct node { struct node *next; int data; };
static struct node *push(struct node *next) { struct node *n = calloc(1, sizeof *n); n->next = next; return n; }
)c";

Outcome analyze_text(const std::string& text, Arguments arguments = {}) {
  const Sandbox sandbox;
  sandbox.write("p.c", kHeaders + text);
  arguments.insert(arguments.begin(), {"analyze", "--json", "--malloc-never-fails", "p.c"});
  return sandbox.cairn(arguments);
}

/// The violation, or else the verdict.
std::string answer(const Outcome& outcome) { return outcome.json(outcome.status == 1 ? "/violation" : "/verdict"); }

class Example : public testing::TestWithParam<std::pair<const char*, const char*>> {};

TEST_P(Example, IsSafeAndItsPlantedBugHappensNatively) {
  const auto [name, violation] = GetParam();
  const std::string file = source_path(std::string("examples/c/") + name + ".c");
  const Sandbox sandbox;
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", file})), "true");
  ASSERT_EQ(answer(sandbox.cairn({"analyze", "--json", file, "--harness", "harness.c", "--", "-DBUG"})), violation);
  const Outcome built = sandbox.run({"gcc", "-DBUG", "-fsanitize=address", file, "harness.c", "-o", "program"});
  ASSERT_EQ(built.status, 0) << built.err;
  // A run goes on after a leak, and may come to worse.
  EXPECT_THAT(sandbox.run({"./program"}).err,
              HasSubstr(violation == std::string("valid-memtrack") ? "Sanitizer: " : "ERROR: AddressSanitizer"));
}

INSTANTIATE_TEST_SUITE_P(Analyze, Example,
                         testing::Values(std::pair("queue", "valid-deref"), std::pair("intrusive_list", "valid-free"),
                                         std::pair("remove", "valid-memtrack"), std::pair("hash_table", "valid-deref"),
                                         std::pair("lru_cache", "valid-deref"), std::pair("recursion", "valid-free")));
INSTANTIATE_TEST_SUITE_P(Large, Example,
                         testing::Values(std::pair("search_tree", "valid-memtrack"),
                                         std::pair("parent_tree", "valid-deref"),
                                         std::pair("skip_list", "valid-deref")));

TEST(Analyze, GivesEachLoopAVerdictOnTermination) {
  for (const std::string name : {"reverse", "traverse", "ring"}) {
    const Arguments call{"analyze", "--property", "termination", source_path("examples/c/termination/" + name + ".c")};
    const Outcome sound = Sandbox().cairn(call);
    EXPECT_EQ(sound.status, 0) << sound.out;
    EXPECT_THAT(sound.out, HasSubstr("fewer cells are left"));
    const Outcome faulty = Sandbox().cairn({call[0], call[1], call[2], call[3], "--", "-DBUG"});
    EXPECT_EQ(faulty.status, 1) << faulty.out;
    EXPECT_THAT(faulty.out, testing::AllOf(HasSubstr("can run for ever"), HasSubstr(" ends: ")));
  }
}

TEST(Analyze, DoesNotLoseWhatTheEntryFunctionReturns) {
  const char* const makers = R"c(struct list { struct node *head; int size; };
    struct list as_struct(void) { return (struct list){push(0), 1}; }
    uintptr_t as_integer(void) { return (uintptr_t)push(0); })c";
  for (const char* entry : {"as_struct", "as_integer"})
    EXPECT_EQ(answer(analyze_text(makers, {"--entry", entry})), "true") << entry;
}

TEST(Analyze, TakesSeveralFilesADatabaseAnEntryAndAPropertyFile) {
  const Sandbox sandbox;
  sandbox.write(
      "a.c",
      "void *get(void), free(void *);\nint main(void) { free(get()); }\nvoid use(int n) { if (n == 5) get(); }\n");
  sandbox.write("b.c", "#include <stdlib.h>\nvoid *get(void) { char *p = malloc(SIZE); p[3] = 0; return p; }\n");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--malloc-never-fails", "--", "-DSIZE=4"})),
            "true");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--", "-DSIZE=3"})), "valid-deref");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--", "-DSIZE=4"})), "valid-deref");
  EXPECT_EQ(
      sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--malloc-never-fails", "--entry", "use", "--", "-DSIZE=4"})
          .json("/inputs/0/value"),
      "5");
  const std::string entry =
      R"({"directory": ")" + sandbox.path("") + R"(", "command": "gcc -O2 -fconserve-stack -DSIZE=4 -MD -c )";
  sandbox.write("compile_commands.json",
                "[" + entry + R"(a.c -o a.o", "file": "a.c"}, )" + entry + R"(b.c", "file": "b.c"}])");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "compile_commands.json", "--malloc-never-fails"})), "true");
  EXPECT_FALSE(sandbox.has("a.d") || sandbox.has("a.o"));
  sandbox.write("clean.prp",
                "\xEF\xBB\xBF"
                "CHECK( init(use()), LTL(G valid-memcleanup) )\r\n");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "compile_commands.json", "--property", "clean.prp"})),
            "valid-memcleanup");
  EXPECT_THAT(sandbox.cairn({"analyze", "a.c", "--property", "memsafty"}).err, HasSubstr("did you mean 'memsafety'"));
  EXPECT_THAT(sandbox.cairn({"analyze", "a.c", "--entry", "us"}).err, HasSubstr("did you mean 'use'"));
  const Outcome broken = sandbox.cairn({"analyze", "b.c"});
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("b.c:2:36: error: use of undeclared identifier 'SIZE'"));
  EXPECT_THAT(sandbox.cairn({"analyze", "a.c", "--print-ir"}).out, HasSubstr("function @main()"));
}

TEST(Analyze, ReportsABugWithItsBlockItsPathAndItsInputs) {
  const std::string text = Sandbox().cairn({"analyze", source_path("examples/c/queue.c"), "--", "-DBUG"}).out;
  for (const char* part :
       {"queue.c:30:12: error: a read in a block that was freed", "queue.c:14:21: note: the block was allocated here",
        "queue.c:28:5: note: and freed here", "queue.c:41: call of cancel", "queue.c:37: __VERIFIER_nondet_int = 1"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST(Analyze, WritesInvariantsThatHoldOfTheRightHeaps) {
  const Sandbox sandbox;
  sandbox.write("p.c",
                std::string(kHeaders) +
                    "int main(void) { struct node *list = 0; while (any()) list = push(list); exit(list == 0); }");
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--malloc-never-fails", "--invariants", "found.sl", "--dot", "found.dot"})
                .status,
            0);
  sandbox.write("same.sl", R"(import "found.sl";
    pred sll(x) = x == nil || exists n: x |-> node{.next = n} * sll(n);
    prove "found": main_line_10(x) |- sll(x);
    prove "expected": sll(x) |- main_line_10(x);)");
  EXPECT_EQ(sandbox.cairn({"solve", "--json", "same.sl"}).verdicts(), "valid valid");
  EXPECT_THAT(sandbox.run({"dot", "-Tplain", "found.dot"}).out, HasSubstr("node_part"));
  for (const std::string name : {"intrusive_list", "parent_tree", "hash_table"}) {
    ASSERT_EQ(sandbox.cairn({"analyze", source_path("examples/c/" + name + ".c"), "--invariants", "found.sl"}).status,
              0);
    EXPECT_EQ(sandbox.cairn({"check", "found.sl", "--some", "sat"}).status, 0) << name;
  }
}

TEST(LargeInvariants, ShowLengthsOrderBalanceAndSizesInTheProgramsNames) {
  const std::initializer_list<std::array<const char*, 3>> cases = {
      {"data/counted-stack.c", "memsafety", "length"},
      {"data/sorted-insert.c", "unreach-call", "node_sorted_by_key("},
      {"data/avl-insert.c", "unreach-call", "node_balanced("},
      {"tools/ring-buffer.c", "memsafety", "size_of_"}};
  for (const auto& [file, property, part] : cases) {
    const Sandbox sandbox;
    const Outcome outcome = sandbox.cairn({"analyze", source_path(std::string("tests/programs/") + file),
                                           "--malloc-never-fails", "--property", property, "--invariants", "found.sl"});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(sandbox.read("found.sl"), HasSubstr(part));
    EXPECT_EQ(sandbox.cairn({"check", "found.sl", "--some", "sat"}).status, 0) << sandbox.read("found.sl");
  }
}

}  // namespace
}  // namespace cairn::harness
