#include <gtest/gtest.h>

#include "programs.hpp"

namespace cairn::viper {
namespace {

TEST(ViperInput, OperatorsBindAsInViper) {
  expect_as_marked(R"(
method m(s: Seq[Int], t: Set[Int], b: Bool) {
  assert 1 + 2 * 3 == 7 && 7 - 2 - 1 == 4 && -7 / 2 == -4 && -7 % 2 == 1 && 7 \ 2 == 3
  assert false ==> false ==> false
  assert 1 < 2 <= 2 < 3 && (true == 1 < 2)
  assert 1/2 + 1/4 == 3/4 && 2 * (1/2) == write
  assert |s[..0]| == 0 && |b ? s : s| == |s| && |Set(|s|)| == 1
  assert 4294967296 * 4294967296 == 18446744073709551616 && 2147483647 + 1 > 2147483647
  assert 3 < 2 < 4 // fails: assert.failed:assertion.false
})");
}

TEST(ViperInput, MacrosDoNotCaptureTheirArguments) {
  expect_as_marked(R"(
field f: Int
define below(n) forall i: Int :: i < n ==> i <= n - 1
define swap(a, b) { var t: Int := a; a := b; b := t }
define get(x, name) x.name
method m(i: Int, x: Ref) returns (t: Int) requires acc(x.f) {
  assert below(i + 1)
  t := 1
  get(x, f) := 2
  swap(t, x.f)
  swap(t, x.f)
  swap(t, x.f)
  assert t == 2 && x.f == 1
  assert below(i) ==> t == 1 // fails: assert.failed:assertion.false
})");
}

TEST(ViperInput, SyntaxErrorsHaveTheirLine) {
  for (const char* text :
       {"method m() {\n var x Int // fails: parser.error\n}", "\n/* open // fails: parser.error",
        "\ndefine a b // fails: parser.error\ndefine b a\nmethod m() { assert a }",
        "define a(x) x\nmethod m() { assert a } // fails: parser.error", "\nimport <none.vpr> // fails: parser.error",
        "\nimport \"none.vpr\" // fails: parser.error"}) {
    expect_as_marked(text);
  }
}

TEST(ViperInput, AFileWithoutDeclarationsIsNoProof) {
  for (const char* text : {"", " \r\n\n", "\xEF\xBB\xBF", "// method m() { assert false }\n"})
    EXPECT_EQ(findings(text), Findings{"1: parser.error"});
  EXPECT_EQ(findings("field f: Int"), Findings());
}

TEST(ViperInput, TypeErrorsComeTogether) {
  expect_as_marked(R"(
field f: Integer // fails: typechecker.error
domain Box[T] { function box(t: T): Box[T] }
predicate closed(x: Ref)
function g(x: Ref): Int ensures acc(x.f) // fails: typechecker.error
method m(x: Ref, p: Perm) {
  var b: Box[Int] := box(true) // fails: typechecker.error
  x := null // fails: typechecker.error
  assert y == 1 // fails: typechecker.error
  assert 1 / p == none // fails: typechecker.error
  assert !acc(x.f) // fails: typechecker.error
  unfold closed(x) // fails: typechecker.error
  m(x) // fails: typechecker.error
  package acc(x.f) --* 1 // fails: typechecker.error
  assert forall i: Int :: {box(i + 1)} true // fails: typechecker.error
  var b: Bool // fails: typechecker.error
})");
}

TEST(ViperInput, ConsistencyErrorsComeTogether) {
  expect_as_marked(R"(
field f: Int
domain D { axiom { forall x: Ref :: x.f == 0 } } // fails: consistency.error
function g(n: Int): Int requires g(n - 1) > 0 // fails: consistency.error
function h(): Int { result } // fails: consistency.error
domain U { unique function u(i: Int): Int } // fails: consistency.error
domain I[T] interpretation (SMTLIB: "Int") {} // fails: consistency.error
method m(x: Ref) returns (r: Int)
  requires r > 0 // fails: consistency.error
  decreases r // fails: consistency.error
{
  inhale acc(x.f, 2 * wildcard) // fails: consistency.error
  assert forall i: Int, j: Int :: {g(i)} i > j // fails: consistency.error
  inhale acc(x.f, old[lhs](x.f) > 0 ? wildcard : none) // fails: consistency.error
  assert forall i: Int :: {g(i), g(0)} i > 0 // fails: consistency.error
  goto nowhere // fails: consistency.error
})");
}

TEST(ViperInput, TheListOfErrorsIsBounded) {
  std::string text = "method m() {\n";
  for (int i = 0; i < 300; ++i) text += "x := 1; fold y\n";
  EXPECT_EQ(findings(text + "}").size(), 200U);
  for (int i = 0; i < 300; ++i) text += "assert )\n";
  EXPECT_EQ(findings(text + "}").size(), 200U);
}

TEST(ViperInput, LineEndsAndMarksMakeNoDifference) {
  const std::string text =
      "\xEF\xBB\xBF// gr\xC3\xB6\xC3\x9F"
      "er\r\nmethod m()\r\n{\r\n\tassert false\r\n}";
  EXPECT_EQ(findings(text), Findings{"4: assert.failed:assertion.false"});
}

TEST(ViperInput, NestingHasALimitAndChainsAHigherOne) {
  const auto chain = [](size_t links, std::string_view link, std::string_view end) {
    std::string text = "method m(b: Bool) requires b { assert ";
    for (size_t i = 0; i < links; ++i) text += link;
    return findings(text + "b" + std::string(end) + " }");
  };
  EXPECT_EQ(chain(400, "(", std::string(400, ')')), Findings());
  EXPECT_EQ(chain(600, "(", std::string(600, ')')), Findings{"1: parser.error"});
  EXPECT_EQ(chain(600, "!", ""), Findings{"1: parser.error"});
  EXPECT_EQ(chain(9'000, "b && ", ""), Findings());
  EXPECT_EQ(chain(11'000, "b && ", ""), Findings{"1: parser.error"});
}

}  // namespace
}  // namespace cairn::viper
