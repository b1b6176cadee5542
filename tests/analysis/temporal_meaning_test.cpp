// What the moments, terms and atoms of a formula mean at their edges.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/pointer_programs.hpp"
#include "analysis/temporal/temporal.hpp"
#include "harness/program.hpp"

namespace cairn::harness {
namespace {

using testing::HasSubstr;

class TemporalMeaning : public testing::Test {
 protected:
  Outcome ask(const std::string& source, const Arguments& formulas, const Arguments& options = {}) const {
    const std::string file = source.starts_with("class") ? "P.java" : "p.c";
    const std::string prelude = "#include <stdlib.h>\nint __VERIFIER_nondet_int(void); void __VERIFIER_assume(int);\n";
    sandbox_.write(file, file == "p.c" ? prelude + source : source);
    Arguments call{"analyze", "--json", file, "--entry", "f"};
    call.insert(call.end(), options.begin(), options.end());
    for (const std::string& formula : formulas) call.insert(call.end(), {"--ltl", formula});
    return sandbox_.cairn(call);
  }

  Arguments given(const std::string& definitions, const std::string& precondition) const {
    sandbox_.write("shapes.sl", definitions);
    return {"--defs", "shapes.sl", "--pre", precondition};
  }

  /// Whether the formula is proved without the help of concrete runs, which would find a small counterexample first.
  static bool is_proved(const std::string& source, const std::string& start, const std::string& text) {
    const program::Program program = compile_text("int __VERIFIER_nondet_int(void);\n" + source, start,
                                                  {.allocation_may_fail = false, .marks_statements = true});
    const auto watched = std::ranges::find(program.functions, "f", &program::Function::name);
    const ltl::Formula formula = ltl::parse(text);
    Budget budget;
    const analysis::StagedProgram staged(
        program, {.function = static_cast<uint32_t>(watched - program.functions.begin())}, &formula, budget);
    return analysis::proves_formula(staged, formula, 1000000, budget);
  }

  Sandbox sandbox_;
};
using LargeTemporalMeaning = TemporalMeaning;

TEST_F(TemporalMeaning, NoRunIsLostWhereManyPathsMeet) {
  std::string source = "int sum;\nvoid f(void) {\n  int a = 0;\n";
  for (int bit = 1; bit < 128; bit *= 2) source += "  if (__VERIFIER_nondet_int()) a += " + std::to_string(bit) + ";\n";
  source += "  sum = a;\n}\n";
  for (const char* text : {"G sum != 1", "G sum != 64", "G sum != 126", "G sum != 127"})
    EXPECT_FALSE(is_proved(source, "f", text)) << text;
  EXPECT_TRUE(is_proved(source, "f", "G sum != 128"));
}

TEST_F(TemporalMeaning, AStatementHasOneMoment) {
  const std::string source = R"(#include <string.h>
int g;
void f(int a, int b) {
first:
  if (a && b) g = a > b ? 2 : 3;
  { char text[] = "ab"; g = strlen(text) - 1; }
})";
  EXPECT_EQ(ask(source, {"at(first)", "X g == 0", "F (g == 1 & X terminated)", "X X X terminated"}).verdicts(),
            "true true true false");
}

TEST_F(TemporalMeaning, AScopeEndsBeforeTheLabelThatFollowsIt) {
  const std::string source = R"(void f(int n) {
  if (n) goto inside;
  {
    int y = 1;
  inside:
    goto last;
  }
last:
  return;
})";
  EXPECT_EQ(ask(source, {"F at(last)", "G !(at(last) & y == 1)"}).verdicts(), "true true");
}

TEST_F(TemporalMeaning, JavasParametersAreBoundAtTheFirstMoment) {
  EXPECT_EQ(ask("class P { P next; static void f(P x) { x.next = x; } }", {"x != null U terminated"},
                given("struct P { struct P *next; };", "x |-> P{.next = nil}"))
                .verdicts(),
            "true");
}

TEST_F(TemporalMeaning, JavasVariablesStayApartInOneSlot) {
  EXPECT_EQ(ask("class P { P next; static void f() { P y = new P(); { P a = null; y.next = a; } { P b = y; } } }",
                {"G !(a == y)", "F a == null"})
                .verdicts(),
            "true true");
  EXPECT_EQ(ask("class P { P next; static void f() { { P a = new P(); a.next = a; } { int a = 3; a++; } } }",
                {"G garbage_free"})
                .verdicts(),
            "true");
}

TEST_F(TemporalMeaning, AParameterThatNoAtomFollowsGetsAWarning) {
  const std::string item = "struct item { struct item *next; };\n";
  const std::string source = item + "void f(struct item *x, struct item *y) { x->next = y; }";
  EXPECT_THAT(ask(source, {"G acyclic"}, given(item, "x |-> item{nil}")).out,
              HasSubstr("leaves the parameter 'y' open"));
  EXPECT_EQ(ask(source, {"G acyclic"}, given(item, "x |-> item{nil} * x == y")).verdicts(), "false");
}

TEST_F(TemporalMeaning, AnIntegerVariableOfAttestorsHeapIsNotIgnored) {
  sandbox_.write("P.java", "class P { static int flag; static void f() { while (flag == 1) {} } }");
  sandbox_.write("input.json", R"({"nodes": [{"type": "int_1", "number": 1}], "externals": [], "selectors": [],
    "variables": [{"name": "1", "target": 0}, {"name": "flag", "target": 0}], "hyperedges": []})");
  sandbox_.write("p.attestor", "-cp . -c P -m f -i input.json");
  EXPECT_EQ(sandbox_.cairn({"analyze", "--json", "p.attestor", "--root", ".", "--ltl", "F terminated"}).verdicts(),
            "unknown");
}

TEST_F(TemporalMeaning, AResultHasItsDeclaredType) {
  EXPECT_EQ(ask("unsigned char f(void) { return 200; }", {"F return == 200", "F return == -56"}).verdicts(),
            "true false");
  EXPECT_EQ(ask("double f(void) { return 1; }", {"F return == 1"}).verdicts(), "unknown");
}

TEST_F(TemporalMeaning, BitFieldsAndFloatingPointNumbersAreNoIntegers) {
  const std::string source = "struct s { unsigned a : 1, b : 1; } s; double d;\nvoid f(void) { s.a = s.b = d = 1; }";
  EXPECT_EQ(ask(source, {"F s.a == 1", "F d == 1"}).verdicts(), "unknown unknown");
  EXPECT_THAT(ask("struct s { unsigned a : 1, b : 1; };\nint f(struct s *x) { return x->b; }", {"F return == 0"},
                  given("struct s { int b; };", "x |-> s{.b = 1}"))
                  .out,
              HasSubstr("a precondition on a bit-field"));
}

TEST_F(TemporalMeaning, AFieldIsThatOfTheStructWhichThePointerPointsTo) {
  const std::string structs = "struct in { int key; }; struct mid { int pad; struct in in; int key; };\n";
  EXPECT_EQ(ask(structs + "struct { int first; struct mid mid; } whole = {0, {0, {1}, 2}}; struct mid *p = &whole.mid;"
                          "int f(void) { return p->key; }",
                {"G p.key == 2"})
                .verdicts(),
            "true");
  const Outcome twice =
      ask(structs + "struct two { struct in in; int key; } s; int f(void) { return s.key; }", {"G s.key == 0"});
  EXPECT_THAT(twice.out + twice.err, HasSubstr("several fields called 'key'"));
}

TEST_F(TemporalMeaning, ABlockThatNoStructCoversMayHoldAnything) {
  const std::string source = R"(struct item { struct item *next; } *p;
void *zeros(int size) { return calloc(1, size); }
void f(void) {
  p = zeros(2 * sizeof *p);
  p->next = p + 1;
})";
  EXPECT_EQ(ask(source, {"F (terminated & p.next.next == null)", "F (terminated & reaches(p, null))"}).verdicts(),
            "unknown unknown");
}

TEST_F(TemporalMeaning, APathMayEndAtAConstant) {
  EXPECT_FALSE(is_proved("const char *name = \"a\"; struct { const char *name; } s;\nvoid f(void) { s.name = name; }",
                         "f", "G !reaches(s, name)"));
}

TEST_F(TemporalMeaning, ANameMeansOneThing) {
  const auto complaint = [&](const std::string& source, const std::string& formula, const Arguments& options = {}) {
    const Outcome outcome = ask(source, {formula}, options);
    return outcome.out + outcome.err;
  };
  const std::string sentinel = "int cell, *nil = &cell;\nint g(void) { return 1; }\nint *f(void) { g(); return nil; }";
  EXPECT_THAT(complaint(sentinel, "F return == nil"), HasSubstr("write 'f::nil' for the variable"));
  EXPECT_EQ(ask(sentinel, {"F return == f::nil", "F return == NULL"}).verdicts(), "true false");
  EXPECT_THAT(complaint(sentinel, "F g::return == 1"), HasSubstr("'g' has no variable 'return'"));
  EXPECT_THAT(complaint(sentinel, "reaches(return, null, [])"), HasSubstr("expected a field"));
  EXPECT_EQ(ask("_Bool f(void) { return 1; }", {"F return == true", "F return == false"}).verdicts(), "true false");
  EXPECT_THAT(complaint("extern int n; void f(void) { n = 0; }", "n == 1 U terminated", given("", "n == 1")),
              HasSubstr("constant or external"));
  EXPECT_THAT(complaint("class P { static void f() {} static void f(int n) {} static void run() { f(1); f(); } }",
                        "F terminated", {"--driver", "run"}),
              HasSubstr("several functions called 'f'"));
}

TEST_F(TemporalMeaning, TheCallsOfTheDriverAreUnderWay) {
  EXPECT_EQ(ask("void f(void) {}\nint main(void) { f(); }", {"in(main)"}, {"--driver", "main"}).verdicts(), "true");
  const std::string source = R"(void f(void) {}
void down(int n) { if (n > 0) down(n - 1); else f(); }
int main(void) { int depth = 2; down(depth); })";
  EXPECT_FALSE(is_proved(source, "main", "G !(main::depth == 2)"));
  EXPECT_FALSE(is_proved(source, "main", "G !in(main)"));
}

TEST_F(TemporalMeaning, ClassFilesMayLackTheNamesOfVariables) {
  sandbox_.write("P.java", "class P { P next; void f(P x) { P y = x; y.next = null; } }");
  ASSERT_EQ(sandbox_.run({"javac", "-d", "classes", "P.java"}).status, 0);
  sandbox_.write("input.heap", "F(@this:{P}, @parameter0:{P}) <= @this:.next -> null * @parameter0:.next -> @this:;");
  sandbox_.write("p.attestor", "-cp classes -c P -m f -ih input.heap");
  EXPECT_EQ(sandbox_
                .cairn({"analyze", "--json", "p.attestor", "--root", ".", "--ltl", "F terminated", "--ltl",
                        "F this.next == null", "--ltl", "F visited"})
                .verdicts(),
            "true true unknown");
}

TEST_F(TemporalMeaning, AShapeSeesTheDataThatTheRunReads) {
  const std::string source = "struct cell { int key; };\nint f(struct cell *x) { return x->key > 0; }";
  const Arguments input =
      given("struct cell { int key; };\npred positive(cell *x) = exists k: x |-> cell{.key = k} * k > 0;",
            "exists k: x |-> cell{.key = k}");
  EXPECT_EQ(ask(source, {"F return == 1 -> positive(x)", "positive(x)"}, input).verdicts(), "unknown false");
}

TEST_F(LargeTemporalMeaning, ALongRunMayStillBreakAnAssumption) {
  const std::string source = "void f(int n) {\n  for (int i = 0; i < 9000000; ++i) {}\n  __VERIFIER_assume(n == 1);\n}";
  EXPECT_NE(ask(source, {"n != 0"}).verdicts(), "false");
}

TEST_F(TemporalMeaning, AStateRecursOnlyWithWhatItsGarbagePointsTo) {
  const std::string source = R"(struct item { struct item *next; };
void f(struct item *x) {
  { struct item *lost = malloc(sizeof *lost); lost->next = x; }
  for (;;) { struct item *y = malloc(sizeof *y); y->next = 0; free(x); x = y; }
})";
  const Arguments input =
      given("struct item { struct item *next; };\npred list(item *x) = x == nil || exists n: x |-> item{n} * list(n);",
            "x |-> item{nil}");
  EXPECT_EQ(ask(source, {"F !L(list)", "G L(list)"}, input).verdicts(), "unknown false");
}

}  // namespace
}  // namespace cairn::harness
