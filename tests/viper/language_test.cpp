// Each feature with what it must prove and what it must not.
#include <gtest/gtest.h>

#include "programs.hpp"

namespace cairn::viper {
namespace {

TEST(ViperLanguage, Permissions) {
  expect_as_marked(R"(
field f: Int
method one_of_two(x: Ref, y: Ref, z: Ref) requires acc(x.f) && acc(y.f) && (z == x || z == y) {
  z.f := 1
  assert x.f == 1 || y.f == 1
  exhale acc(z.f)
  assert perm(x.f) + perm(y.f) == write
  x.f := 2 // fails: assignment.failed:insufficient.permission
}
method wildcards(x: Ref) requires acc(x.f) && x.f == 3 {
  exhale acc(x.f, wildcard) && acc(x.f, wildcard)
  assert x.f == 3 && forperm r: Ref [r.f] :: r.f == 3
  x.f := 4 // fails: assignment.failed:insufficient.permission
}
method symbolic(x: Ref, p: Perm) { inhale acc(x.f, p) } // fails: inhale.failed:negative.permission
method assumed(x: Ref, y: Ref) requires acc(x.f) {
  assume acc(y.f, 1/2)
  assert x == y
  quasihavoc x.f
  assert x.f == old(x.f) // fails: assert.failed:assertion.false
})");
}

TEST(ViperLanguage, WellDefinedness) {
  expect_as_marked(R"(
field f: Int
function half(n: Int): Int requires n % 2 == 0 { n / 2 }
method guarded(n: Int, s: Seq[Int]) { assert n != 0 && 0 <= n < |s| ==> s[n] / n == s[n] / n }
method a(n: Int) { var q: Int := 1 / n } // fails: assignment.failed:division.by.zero
method b(s: Seq[Int]) { if (s[0] > 0) {} } // fails: if.failed:seq.index.length
method c(m: Map[Int, Int]) { inhale m[1] == 1 } // fails: inhale.failed:map.key.contains
method d() { assert half(3) == 1 } // fails: application.precondition:assertion.false
method e(x: Ref) requires acc(x.f) ensures x.f == 0 // fails: not.wellformed:insufficient.permission
method g(on: Bool) { if (on) { label l } assert old[l](true) } // fails: assert.failed:labelled.state.not.reached
predicate p(x: Ref) { x.f > 0 } // fails: predicate.not.wellformed:insufficient.permission
)");
}

TEST(ViperLanguage, LoopsAndJumps) {
  expect_as_marked(R"(
field f: Int
method frame(x: Ref, y: Ref) requires acc(x.f) && acc(y.f) && x.f == 0 {
  label again invariant acc(x.f) && x.f <= 10
  if (x.f == 10) { goto out }
  x.f := x.f + 1
  goto again
  label out
  assert x.f == 10 && y.f == old(y.f)
  refute false
}
method unkept() {
  var i: Int := 0
  while (i < 5) invariant i < 5 { i := i + 1 } // fails: invariant.not.preserved:assertion.false
}
method skipped_declaration(b: Bool) {
  if (b) { goto late }
  var n: Int := 1
  label late
  assert b || n == 1
  assert n == 1 // fails: assert.failed:assertion.false
}
method dead(n: Int) { if (n < n - 1) { refute false } } // fails: refute.failed:refutation.true
)");
  EXPECT_EQ(findings("method m(b: Bool) { if (b) { goto in2 } while (b) { label in2 } }"), Findings{"m: unknown"});
}

TEST(ViperLanguage, FunctionsAreFramedByTheirPreconditions) {
  expect_as_marked(R"(
field f: Int
function total(s: Set[Ref]): Int requires forall r: Ref :: r in s ==> acc(r.f)
predicate cell(x: Ref) { acc(x.f) }
function content(x: Ref): Int requires cell(x)
function cells(s: Set[Ref]): Int requires forall r: Ref :: r in s ==> cell(r)
@opaque() function one(): Int { 1 }
method outside(s: Set[Ref], x: Ref, y: Ref) requires acc(x.f) && y in s && forall r: Ref :: r in s ==> acc(r.f) {
  x.f := 1
  assert total(s) == old(total(s))
  y.f := 1
  assert total(s) == old(total(s)) // fails: assert.failed:assertion.false
}
method refolded(s: Set[Ref], x: Ref) requires x in s && forall r: Ref :: r in s ==> cell(r) {
  unfold cell(x)
  fold cell(x)
  assert content(x) == old(content(x)) && cells(s) == old(cells(s))
  unfold cell(x)
  x.f := x.f + 1
  fold cell(x)
  assert cells(s) == old(cells(s)) // fails: assert.failed:assertion.false
}
method revealed() { assert @reveal() one() == 1 }
method hidden() { assert one() == 1 } // fails: assert.failed:assertion.false
)");
}

TEST(ViperLanguage, QuantifiedPermissions) {
  expect_as_marked(R"(
field f: Int
domain Grid {
  function cell(i: Int, j: Int): Ref
  function row(r: Ref): Int
  function column(r: Ref): Int
  axiom { forall i: Int, j: Int :: {cell(i, j)} row(cell(i, j)) == i && column(cell(i, j)) == j }
}
method across_chunks(n: Int)
  requires forall i: Int, j: Int :: 0 <= i < n ==> acc(cell(i, j).f, j < 0 ? 1/4 : 1/2)
  requires forall i: Int :: 0 <= i < n ==> acc(cell(i, 1).f, 1/2)
{
  exhale forall i: Int :: 1 <= i <= n ==> acc(cell(i - 1, 1).f)
  exhale n > 0 ==> acc(cell(0, -1).f, 1/2) // fails: exhale.failed:insufficient.permission
}
method repeated(s: Seq[Ref]) {
  inhale forall i: Int :: 0 <= i < |s| ==> acc(s[i].f) // fails: inhale.failed:qp.not.injective
}
method many_writes() requires forall i: Int :: acc(cell(i, 0).f) {
  define put(i) { cell(i, 0).f := cell(i - 1, 0).f + 1 }
  define four(i) { put(i); put(i + 1); put(i + 2); put(i + 3) }
  four(1); four(5); four(9); four(13); put(3)
  assert forall i: Int :: 0 <= i <= 16 ==> cell(i, 0).f == old(cell(0, 0).f) + i
  assert cell(17, 0).f == old(cell(17, 0).f)
  assert cell(16, 0).f == old(cell(16, 0).f) // fails: assert.failed:assertion.false
})");
}

TEST(ViperLanguage, DataTypesAndTermination) {
  expect_as_marked(R"(
adt Tree[T] { Leaf() Fork(left: Tree[T], item: T, right: Tree[T]) }
function count(t: Tree[Int]): Int ensures result >= 0 decreases t { t.isLeaf ? 0 : count(t.left) + 1 + count(t.right) }
function ackermann(m: Int, n: Int): Int requires m >= 0 && n >= 0 ensures result >= 0 decreases m, n {
  m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1))
}
function liar(n: Int): Int decreases n { liar(n) + 1 } // fails: termination.failed:tuple.false
function falls(n: Int): Int decreases n { falls(n - 1) } // fails: termination.failed:tuple.false
method spins()
method caller() decreases { spins() } // fails: termination.failed:termination.condition.false
method shapes(t: Tree[Bool]) {
  assert Fork(Leaf(), 1, Leaf()).item == 1 && (t.isLeaf || t == Fork(t.left, t.item, t.right))
  assert t.isFork // fails: assert.failed:assertion.false
})");
}

TEST(ViperLanguage, InterpretedDomains) {
  const std::string byte = R"vpr(domain Byte interpretation (SMTLIB: "(_ BitVec 8)") {
  function byte(i: Int): Byte interpretation "(_ int2bv 8)"
  function odd(a: Byte): Byte interpretation "bvnot a)) (exit"
})vpr";
  expect_as_marked(byte + R"(
method wraps() { assert byte(257) == byte(1) }
method differs() { assert byte(2) == byte(1) } // fails: assert.failed:assertion.false
)");
  EXPECT_EQ(findings(byte + "method m() { assert odd(byte(1)) == byte(1) } method n(b: Bool) { assert b }"),
            (Findings{"m: unknown", "4: assert.failed:assertion.false"}));
}

TEST(ViperLanguage, SettingsChangeTheMeaning) {
  const std::string text = R"(field f: Int
function get(x: Ref): Int requires acc(x.f) { x.f }
method reads(x: Ref) requires acc(x.f, 1/2) { var n: Int := get(x) }
method takes(s: Seq[Ref]) requires forall i: Int :: 0 <= i < |s| ==> acc(s[i].f)
)";
  EXPECT_EQ(findings(text), Findings{"4: not.wellformed:qp.not.injective"});
  EXPECT_EQ(findings(text, {.assume_injectivity_on_inhale = true, .respect_function_amounts = true}),
            Findings{"3: application.precondition:insufficient.permission"});
}

}  // namespace
}  // namespace cairn::viper
