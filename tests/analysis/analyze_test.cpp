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
  arguments.insert(arguments.begin(), {"analyze", "--json", "p.c"});
  return sandbox.cairn(arguments);
}

/// The violation, or else the verdict.
std::string answer(const Outcome& outcome) { return outcome.json(outcome.status == 1 ? "/violation" : "/verdict"); }

struct Case {
  const char* expected;
  const char* body;
  const char* before = "";
};

void expect_answers(const std::string& property, std::initializer_list<Case> cases) {
  for (const auto& [expected, body, before] : cases) {
    const Outcome outcome =
        analyze_text(std::string(before) + "\nint main(void) { " + body + " }\n", {"--property", property});
    EXPECT_EQ(answer(outcome), expected) << body << "\n" << outcome.out;
  }
}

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
                                         std::pair("parent_tree", "valid-memtrack"),
                                         std::pair("skip_list", "valid-deref")));

class MisleadingPattern : public testing::TestWithParam<const char*> {};

TEST_P(MisleadingPattern, IsProvedSafe) {
  const std::string file = source_path(std::string("tests/analysis/patterns/") + GetParam() + ".c");
  EXPECT_EQ(answer(Sandbox().cairn({"analyze", "--json", file})), "true");
}

INSTANTIATE_TEST_SUITE_P(Analyze, MisleadingPattern,
                         testing::Values("stailq_remove", "list_remove_in_callee", "tail_in_first_prev",
                                         "first_and_last"));
INSTANTIATE_TEST_SUITE_P(Large, MisleadingPattern, testing::Values("tagged_parent"));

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

TEST(Analyze, DecidesTerminationOfCountersAndGrowingHeaps) {
  expect_answers(
      "termination",
      {
          {"true", "unsigned n = any(); while (n--) for (int i = 0; i < 1000; i += 2) putchar(i);"},
          {"true", "int a = any(), b = any(); while (a > 0) if (b > 0) b--; else a--, b = any();"},
          {"termination", "struct node *x = 0; while (any()) x = push(x);"},
          {"termination", "for (struct node *x = push(0); x; x = x->next) x->next = push(0);"},
          {"termination", "for (unsigned char c = any(); c <= 255; c++) {}"},
          {"termination", "struct node *x = push(0); x->next = x; int length = 0; for (; x; x = x->next) length++;"},
          {"termination", "f(any());", "void f(int n) { if (n) f(n); }"},
          {"termination", "int n = any(); again: if (n == 3) goto again;"},
      });
}

TEST(Analyze, FollowsTheRulesForMemorySafety) {
  expect_answers(
      "memsafety",
      {
          {"valid-memtrack", "struct node *x = push(0); return x->data;"},
          {"true", "static struct node *x; while (any()) x = push(x);"},
          {"true", "struct node *x = push(0); while (any()) {} exit(0);"},
          {"valid-memtrack", "push(0); *(volatile int *)0 = 1;"},
          {"valid-memtrack", "{ struct node *x = push(0); } abort();"},
          {"valid-deref", "int *p; { int i = 1; p = &i; } return *p;"},
          {"valid-deref", "return *f();", "int *f(void) { int *p = __builtin_alloca(4); *p = 1; return p; }"},
          {"valid-deref", "struct node *x; return x->data;"},
          {"valid-deref", "int *p = 0; if (!p) { p = &(int){1}; } return *p;"},
          {"true", "int *p; if ((p = &(int){1}) && any()) *p = 2; else *p = 3;"},
          {"valid-deref",
           "int *p = 0; switch (any()) { case 1:; int i = 1; p = &i; break; default: return 0; } return *p;"},
          {"true",
           "int s = 0; while (any()) { again:; int i = 1, *p = &i; if (any()) goto again; s = *p + *&(int){2}; } "
           "return s;"},
          {"unknown", "static union { void *p; char c; } u; u.p = malloc(1); u.c = 1;"},
          {"valid-deref", "char a[2] = \"a\", b[2] = \"b\"; return memcmp(a, b, 3);"},
          {"true", "perror(0); perror(\"text\"); fflush(0); fprintf(stderr, \"%s\", \"text\");"},
          {"valid-deref", "char *s = \"text\"; s[0] = 0;"},
          {"valid-deref", "char s[4]; strcpy(s, \"text\");"},
          {"true", "char *s = strdup(\"text\"), t[8]; puts(strcat(strcpy(t, s), \"s\")); free(s); while (any()) {}"},
          {"valid-deref", "char *s = strdup(\"text\"); free(s); printf(\"%d %s\", 1, s);"},
          {"valid-deref", "int a[10]; for (int i = 0; i <= 10; i++) a[i] = any();"},
          {"true", "int a[10], i = any(); while (any()) if (i >= 0 && i < 10) a[i] = 1;"},
          {"valid-deref", "int *a = malloc(8), *b = realloc(a, 16); *a = 1;"},
          {"true",
           "struct node **a = calloc(2, sizeof *a); while (any()) a[1] = push(a[1]); a = realloc(a, 64); "
           "for (struct node *n; (n = a[1]); free(n)) a[1] = n->next; free(a);"},
          {"valid-free", "int i; void (*drop)(void *) = free; drop(&i);"},
          {"true",
           "union { struct node *p; uintptr_t u; } v = {push(0)}; while (any()) v.u ^= 1; v.u &= ~1ul; free(v.p);"},
          {"true", "struct pair p = both(); while (any()) p = swap(p); free(p.a); free(p.b);",
           "struct pair { void *a, *b; }; struct pair both(void) { return (struct pair){push(0), push(0)}; }"
           "struct pair swap(struct pair p) { return (struct pair){p.b, p.a}; }"},
          {"valid-memtrack", "struct node *x = push(push(0)); memset(x, 0, sizeof *x); abort();"},
          {"true", "int own = any(); char b, *p = &b; if (own) p = malloc(1); while (any()) *p = 0; if (own) free(p);"},
          {"valid-deref",
           "struct node *x = 0; for (int i = 0; i < 500; i++) x = push(x); for (;;) { struct node *n = x->next; "
           "free(x); x = n; }"},
          {"valid-free", "struct node *x = push(0); if (any() == 123456) free(x); free(x);"},
      });
}

TEST(Analyze, ChecksAssertionsAndCleanUp) {
  expect_answers(
      "unreach-call",
      {
          {"true",
           "struct node *x = 0; while (any()) x = push(push(x)); for (; x; x = x->next->next) assert(x->next);"},
          {"true",
           "struct node *x = 0; while (any()) x = push(x); for (struct node *n = x; n; n = n->next) n->data = 7;"
           "for (; x; x = x->next) assert(x->data == 7);"},
          {"unreach-call",
           "struct node *x = 0; while (any()) x = push(x); int n = 0; for (; x; x = x->next) assert(++n < 12);"},
          {"true", "int n = any(); __VERIFIER_assume(n > 4); assert(n != 2);", "void __VERIFIER_assume(int);"},
          {"unreach-call", "void (*f)(void) = reach_error; f();", "void reach_error(void) {}"},
          {"unknown", "struct node *x = 0; if (any()) x->data = 1;"},
      });
  expect_answers("memcleanup", {
                                   {"valid-memcleanup", "static struct node *x; x = push(x);"},
                                   {"valid-memcleanup", "struct node *x = push(0); if (any()) exit(1); free(x);"},
                                   {"true", "while (any()) free(push(0));"},
                               });
}

TEST(LargeAnalyze, RunsWithCopiesOfUninitialisedMemoryThatEqualTheirSource) {
  expect_answers(
      "unreach-call",
      {
          {"unknown", "struct node x, y, z; y = x; z = y; assert(z.data == x.data);"},
          {"unknown", "struct { char c; short s; } x, y; x.c = x.s = 1; y = x; assert(!memcmp(&x, &y, sizeof x));"},
          {"unknown", "int *p = malloc(4), copy; memcpy(&copy, p, 4); p = realloc(p, 8); assert(*p == copy);"},
          {"unreach-call", "struct node x, y = x; assert(y.data != 7 || x.data != 7);"},
          {"unreach-call", "int a[2], b[2]; memcpy(b, a, sizeof a); assert(b[0] == a[1]);"},
      });
  expect_answers("termination",
                 {
                     {"unknown", "struct node x, y; while (x.data != y.data) { struct node z; x = y = z; }"},
                     {"termination", "struct node x, y; while (x.data != y.data) { struct node z, w; x = z, y = w; }"},
                 });
}

TEST(Analyze, DoesNotLoseAnOperandBecauseTheRunEnds) {
  const char* const declarations = R"c(#include <stdarg.h>
    void take(void *), __VERIFIER_assume(int);
    int other(void);
    _Noreturn int die(void) { exit(1); }
    void drop(void *p, int ignored) { free(p); }
    void drop_wide(void *p, long double ignored) { free(p); }
    void drop_all(int n, ...) { va_list all; va_start(all, n); while (n--) free(va_arg(all, void *)); va_end(all); }
    void ignore(int n, ...) {})c";
  expect_answers("memsafety",
                 {
                     {"unknown", "take(push(0));", declarations},
                     {"unknown", "void (*f)(void *) = take; f(malloc(1));", declarations},
                     {"unknown", "drop(malloc(1), other());", declarations},
                     {"unknown", "drop_wide(malloc(1), 0);", declarations},
                     {"unknown", "drop_all(2, malloc(1), malloc(2));", declarations},
                     {"true", "drop(malloc(1), any() ? 1 : die());", declarations},
                     {"true", "drop(malloc(1), (assert(any()), __VERIFIER_assume(any()), 1));", declarations},
                     {"valid-memtrack", "ignore(1, malloc(1)); abort();", declarations},
                     {"valid-memtrack", "malloc(1); other();", declarations},
                     {"valid-memtrack", "for (int i = 0;; i++) { void *p = i == 0 ? malloc(1) : (abort(), NULL); }"},
                 });
  const char* const makers = R"c(struct list { struct node *head; int size; };
    struct list as_struct(void) { return (struct list){push(0), 1}; }
    uintptr_t as_integer(void) { return (uintptr_t)push(0); })c";
  for (const char* entry : {"as_struct", "as_integer"})
    EXPECT_EQ(answer(analyze_text(makers, {"--entry", entry})), "true") << entry;
}

TEST(Analyze, EndsAStructWithItsExpressionOrItsCall) {
  const char* const declarations = R"c(
    struct small { char text[4]; };
    struct large { char text[32], *end; };
    struct small small(void) { return (struct small){"a"}; }
    struct large large(void) { struct large l = {"a"}; l.end = l.text + 1; return l; }
    struct node owner(void) { return (struct node){push(0)}; }
    void clear(int **p) { **p = 0; })c";
  expect_answers(
      "memsafety",
      {
          {"true", "while (any()) puts(any() ? small().text : strchr(large().text, 'a'));", declarations},
          {"true", "struct large *l = &(struct large){\"a\"}; puts(l->text); free(owner().next);", declarations},
          {"unknown", "char *p = small().text; return *p;", declarations},
          {"unknown", "char *p = strchr(large().text, 'a'); return *p;", declarations},
          {"unknown", "void **p = (struct { void *a[1]; }){{malloc(1)}}.a; exit(0);"},
          {"unknown", "{ __attribute__((cleanup(clear))) int *p = &(int){1}; }", declarations},
          {"valid-deref", "struct large l = large(); return *l.end;", declarations},
          {"valid-memtrack", "exit(owner().data);", declarations},
          {"true",
           "switch (any()) { struct node n; default: for (n.data = 0; n.data < 3; n.data++) { if (n.data < 0) push(0); "
           "} }"},
      });
  const Sandbox sandbox;
  sandbox.write("p.c",
                "struct s { char c, *p; }; struct s make(void) { struct s s = {0, &s.c}; return s; }\n"
                "int main(void) { struct s s = make(); return *s.p; }\n");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "p.c", "--", "-m32"})), "valid-deref");
}

TEST(Analyze, DoesNotGuessTheScopeOfADeclarationThatIsSkipped) {
  expect_answers("memsafety",
                 {
                     {"unknown", "switch (any()) { void *p; default: p = malloc(1); exit(0); }"},
                     {"valid-memtrack", "struct node *x = ({ struct node *n = push(0); n; }); x = 0; exit(0);"},
                     {"unknown", "int *p; goto on; int i; on: { p = &i; } *p = 1;"},
                     {"valid-memtrack", "({ pick(); })->data = 1; exit(0);",
                      "struct node *pick(void) { if (any()) return push(0); return push(0); }"},
                 });
}

TEST(Analyze, KeepsTheLibraryApartFromTheProgramsOwnVersions) {
  const std::string overrun = R"c(
    void *memset(void *to, int c, size_t n) { for (size_t i = 0; i <= n; i++) ((char *)to)[i] = c; return to; }
    int main(void) { char text[4]; memset(text, 0, 4); })c";
  EXPECT_THAT(analyze_text(overrun).json("/reason"), HasSubstr("-fno-builtin"));
  EXPECT_EQ(answer(analyze_text(overrun, {"--", "-fno-builtin"})), "valid-deref");
  expect_answers("memsafety", {{"true", "char *s = strdup(\"text\"); s[4] = 0; free(s);",
                                "size_t strlen(const char *s) { return 0; }"}});
}

TEST(Analyze, NamesWhatItCannotModel) {
  for (const auto& [body, reason] :
       std::initializer_list<std::pair<std::string, std::string>>{{"void other(void); other();", "'other'"},
                                                                  {"__asm__(\"nop\");", "inline assembly"},
                                                                  {"int n = 2, a[n]; a[0] = 0;", "variable length"},
                                                                  {"int n; printf(\"%n\", &n);", "%n"},
                                                                  {"size_t n = -1; free(calloc(n, n));", "'calloc'"}}) {
    const Outcome outcome = analyze_text("int main(void) { " + body + " }");
    EXPECT_EQ(outcome.status, 3) << body;
    EXPECT_THAT(outcome.json("/reason"), testing::AllOf(HasSubstr("p.c:10"), HasSubstr(reason)));
  }
}

TEST(Analyze, TakesSeveralFilesADatabaseAnEntryAndAPropertyFile) {
  const Sandbox sandbox;
  sandbox.write(
      "a.c",
      "void *get(void), free(void *);\nint main(void) { free(get()); }\nvoid use(int n) { if (n == 5) get(); }\n");
  sandbox.write("b.c", "#include <stdlib.h>\nvoid *get(void) { char *p = malloc(SIZE); p[3] = 0; return p; }\n");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--", "-DSIZE=4"})), "true");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--", "-DSIZE=3"})), "valid-deref");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--malloc-may-fail", "--", "-DSIZE=4"})),
            "valid-deref");
  EXPECT_EQ(
      sandbox.cairn({"analyze", "--json", "a.c", "b.c", "--entry", "use", "--", "-DSIZE=4"}).json("/inputs/0/value"),
      "5");
  const std::string entry =
      R"({"directory": ")" + sandbox.path("") + R"(", "command": "gcc -O2 -fconserve-stack -DSIZE=4 -MD -c )";
  sandbox.write("compile_commands.json",
                "[" + entry + R"(a.c -o a.o", "file": "a.c"}, )" + entry + R"(b.c", "file": "b.c"}])");
  EXPECT_EQ(answer(sandbox.cairn({"analyze", "--json", "compile_commands.json"})), "true");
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
  ASSERT_EQ(sandbox.cairn({"analyze", "p.c", "--invariants", "found.sl", "--dot", "found.dot"}).status, 0);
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

}  // namespace
}  // namespace cairn::harness
