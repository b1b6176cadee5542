// Programs that have made verifiers prove what is false, or that would if a shortcut of this one went too far.
#include <gtest/gtest.h>

#include "programs.hpp"

namespace cairn::viper {
namespace {

TEST(ViperSoundness, InverseFunctions) {
  expect_as_marked(R"(
field f: Int
domain D { function at(i: Int): Ref function flag(b: Bool): Ref }
method unconditioned(x: Ref) requires flag(true) != flag(false) {
  inhale forall b: Bool :: acc(flag(b).f)
  inhale acc(x.f)
  assert false // fails: assert.failed:assertion.false
}
method zero_amounts() requires at(1) == at(2) {
  inhale forall i: Int :: acc(at(i).f, i == 1 ? write : none)
  at(2).f := 1
  assert false // fails: assert.failed:assertion.false
}
method injective_on_one_branch(b: Bool) requires b ==> at(0) != at(1) {
  if (b) { inhale forall i: Int :: 0 <= i < 2 ==> acc(at(i).f) }
  inhale forall i: Int :: 0 <= i < 2 ==> acc(at(i).f) // fails: inhale.failed:qp.not.injective
}
predicate p(i: Int)
function weight(i: Int): Int requires p(i)
method empty_predicates() {
  exhale forall i: Int :: {weight(i)} false ==> p(i)
  inhale p(1)
  assert weight(1) == 0 // fails: assert.failed:assertion.false
})");
}

TEST(ViperSoundness, ValuesAreForgottenWithTheirPermissions) {
  expect_as_marked(R"(
field f: Int
define all(s, p) forall r: Ref :: r in s ==> acc(r.f, p)
predicate cell(x: Ref) { acc(x.f) && x.f == 1 }
method given_back(s: Set[Ref], x: Ref) requires all(s, write) && x in s {
  exhale all(s, 1/2)
  inhale all(s, 1/2)
  assert x.f == old(x.f)
  exhale acc(x.f)
  inhale acc(x.f)
  assert x.f == old(x.f) // fails: assert.failed:assertion.false
}
method looked_inside(s: Set[Ref], x: Ref) requires all(s, write) && cell(x) {
  assert unfolding cell(x) in x.f == 1
  exhale cell(x)
  inhale acc(x.f)
  assert x.f == 1 // fails: assert.failed:assertion.false
}
method one_is_missing(s: Set[Ref], x: Ref) requires all(s, write) && x in s {
  exhale acc(x.f, wildcard)
  exhale all(s, write) // fails: exhale.failed:insufficient.permission
}
method in_a_loop(s: Set[Ref], x: Ref, b: Bool) requires all(s, write) && x in s {
  while (b) invariant acc(x.f) { x.f := 0 }
  assert forall r: Ref :: r in s && r != x ==> r.f == old(r.f)
  assert x.f == old(x.f) // fails: assert.failed:assertion.false
})");
}

TEST(ViperSoundness, WhatIsTakenOnTrustWasChecked) {
  expect_as_marked(R"(
field f: Int
function apart(x: Ref, y: Ref): Bool requires x != y ensures x != y { true }
method exhaled_side(x: Ref) requires [acc(x.f), true] requires x.f == 1 // fails: not.wellformed:insufficient.permission
method other_location(x: Ref, y: Ref) requires acc(y.f) && y.f == 1 {
  exhaled_side(x) // fails: call.precondition:insufficient.permission
}
method nested_sides(b: Bool) { assert b || [true, false] } // fails: assert.failed:assertion.false
function promises(): Int ensures false { 0 } // fails: postcondition.violated:assertion.false
function self_made(): Bool ensures result { false } // fails: postcondition.violated:assertion.false
domain D { axiom { self_made() || !self_made() } }
method guarded(x: Ref, y: Ref) {
  inhale x != y ==> apart(x, y)
  assert x != y // fails: assert.failed:assertion.false
})");
  EXPECT_EQ(findings(R"(field f: Int
function apart(x: Ref, y: Ref): Bool requires x != y ensures x != y { true }
predicate pair(x: Ref, y: Ref) { acc(x.f) && acc(y.f) && apart(x, y) }
method half(x: Ref) requires acc(x.f) { fold acc(pair(x, x), 1/2); assert false })"),
            Findings{"3: application.precondition:assertion.false"});
}

TEST(ViperSoundness, AFractionOfAPredicateLendsNoFullAmounts) {
  expect_as_marked(R"(
field f: Int
predicate cell(x: Ref) { acc(x.f) && asserting (acc(x.f, 1/2) && acc(x.f, wildcard)) in true }
method m(x: Ref) requires acc(cell(x), 1/4) {
  unfold acc(cell(x), 1/4)
  assert false // fails: assert.failed:assertion.false
})");
  expect_as_marked(R"(
field f: Int
field g: Int
predicate cell(x: Ref) { acc(x.f) }
function get(x: Ref): Int requires cell(x) && ((unfolding cell(x) in x.f > 0) ==> acc(x.g))
predicate box(x: Ref) { cell(x) && acc(x.g) && get(x) > 0 }
method m(x: Ref) requires acc(x.f, 1/2) && acc(box(x), 1/2) {
  unfold acc(box(x), 1/2)
  assert false // fails: assert.failed:assertion.false
})",
                   {.respect_function_amounts = true});
}

TEST(ViperSoundness, WholeAmountsProveNothingOfAFraction) {
  EXPECT_EQ(findings(R"(
field f: Int
function apart(x: Ref, y: Ref): Int requires acc(x.f) && acc(y.f) ensures x != y { 1 }
predicate pair(x: Ref, y: Ref) { acc(x.f) && acc(y.f) && apart(x, y) > 0 }
method halves(x: Ref) requires acc(x.f) { fold acc(pair(x, x), 1/2); assert false })",
                     {.respect_function_amounts = true}),
            Findings{"halves: unknown"});
  EXPECT_EQ(findings(R"(
field f: Int
function differ(x: Ref, y: Ref): Bool requires x != y ensures x != y { true }
function apart(x: Ref, y: Ref): Bool requires acc(x.f) && acc(y.f) { differ(x, y) }
predicate pair(x: Ref, y: Ref) { acc(x.f) && acc(y.f) && apart(x, y) }
predicate box(x: Ref, y: Ref) { pair(x, y) && unfolding pair(x, y) in true }
method by_a_call(x: Ref) requires acc(x.f) { fold acc(pair(x, x), 1/2); assert false }
method one_level_down(x: Ref) requires acc(box(x, x), 1/2) { unfold acc(box(x, x), 1/2); assert false })",
                     {.respect_function_amounts = true}),
            (Findings{"by_a_call: unknown", "one_level_down: unknown"}));
  expect_as_marked(R"(
field f: Int
function differ(x: Ref, y: Ref): Bool requires x != y ensures x != y { true }
predicate box(x: Ref, y: Ref) { pair(x, y) && unfolding pair(x, y) in true }
predicate pair(x: Ref, y: Ref) {
  acc(x.f) && acc(y.f) && differ(x, y) // fails: application.precondition:assertion.false
    && (false ==> box(x, y) && unfolding box(x, y) in true)
}
method m(x: Ref) requires acc(box(x, x), 1/2) { unfold acc(box(x, x), 1/2); assert false })");
}

TEST(ViperSoundness, TheNeedForWholeAmountsMayShowLateInACycle) {
  const std::string start = R"(
field f: Int
function differ(x: Ref, y: Ref): Bool requires x != y ensures x != y { true }
)";
  EXPECT_EQ(findings(start + R"(
predicate pair(x: Ref, y: Ref) { acc(x.f) && acc(y.f) && apart(x, y) }
function early(x: Ref): Bool requires acc(pair(x, x), 1/2) ensures false { unfolding acc(pair(x, x), 1/2) in true }
function apart(x: Ref, y: Ref): Bool requires acc(x.f) && acc(y.f) ensures result ==> x != y {
  differ(x, y) && (true || early(x))
})",
                     {.respect_function_amounts = true}),
            Findings{"early: unknown"});
  EXPECT_EQ(findings(start + R"(
predicate box(x: Ref) { pair(x, x) && unfolding pair(x, x) in true }
predicate pair(x: Ref, y: Ref) { acc(x.f) && acc(y.f) && differ(x, y) && (false ==> box(x) && early(x)) }
function early(x: Ref): Bool requires box(x) ensures false { unfolding box(x) in true })"),
            Findings{"early: unknown"});
}

TEST(ViperSoundness, APostconditionDoesNotProveItself) {
  expect_as_marked(R"(
function direct(n: Int): Int ensures direct(n) > 0 { 0 } // fails: consistency.error
function one(n: Int): Int ensures other(n) > 0 && false { 0 } // fails: consistency.error
function other(n: Int): Int ensures one(n) > 0 && false { 0 } // fails: consistency.error
)");
}

TEST(ViperSoundness, AUniqueConstantDoesNotDifferFromItself) {
  expect_as_marked(R"(
domain D[T] { unique function one(): Int unique function other(): Int axiom { one() == 1 } }
method m(d: D[Int], e: D[Bool]) {
  assert other() != 1
  assert false // fails: assert.failed:assertion.false
})");
}

TEST(ViperSoundness, OnlyFiniteValuesAreAboveTheirParts) {
  expect_as_marked(R"(
adt Either[A, B] { Left(left: A) Right(right: B) }
adt Stream { More(rest: Stream) }
adt Fork { Split(way: Either[Fork, Stream]) }
adt Chain { Link(next: Either[Chain, Int]) }
function drain(s: Stream): Int decreases s ensures false { drain(s.rest) } // fails: termination.failed:tuple.false
function turns(f: Fork): Int decreases f {
  f.way.isLeft ? turns(f.way.left) : 0 // fails: termination.failed:tuple.false
}
function links(c: Chain): Int decreases c { c.next.isLeft ? links(c.next.left) : 0 })");
}

TEST(ViperSoundness, AnOrderOfTheProgramReplacesTheStandardOne) {
  expect_as_marked(R"(
adt Nat { Zero() Next(before: Nat) }
domain NatWellFoundedOrder { axiom { decreasing(Next(Zero()), Zero()) && bounded(Zero()) } }
domain RationalWellFoundedOrder {}
domain MultiSetWellFoundedOrder {}
function swing(n: Nat): Int decreases n {
  n.isZero ? swing(Next(n)) : swing(n.before) // fails: termination.failed:tuple.false
}
function amount(p: Perm): Int decreases p {
  p > none ? amount(p - write) : 0 // fails: termination.failed:tuple.false
}
function bag(s: Multiset[Int]): Int decreases s {
  |s| > 0 ? bag(Multiset[Int]()) : 0 // fails: termination.failed:tuple.false
})");
}

TEST(ViperSoundness, AFunctionThatRestsOnNoWholeAmountServesAFraction) {
  expect_as_marked(R"(
field f: Int
function square(x: Ref): Int requires acc(x.f) ensures result >= 0 { x.f * x.f }
predicate cell(x: Ref) { acc(x.f) && square(x) < 10 }
method m(x: Ref) requires acc(x.f) && x.f == 3 {
  fold acc(cell(x), 1/2)
  assert false // fails: assert.failed:assertion.false
})",
                   {.respect_function_amounts = true});
}

TEST(ViperSoundness, ASnapshotHoldsWhatOnlyAFractionCanClaim) {
  expect_as_marked(R"(
field f: Int
field g: Int
define all(s) forall r: Ref :: r in s ==> acc(r.g)
predicate pair(x: Ref, y: Ref, s: Set[Ref]) { acc(x.f) && acc(y.f) && (x == y ==> all(s)) }
function get(x: Ref, s: Set[Ref]): Int requires pair(x, x, s) && x in s { unfolding pair(x, x, s) in x.g }
method m(x: Ref, s: Set[Ref]) requires acc(x.f) && all(s) && x in s {
  fold acc(pair(x, x, s), 1/2)
  var before: Int := get(x, s)
  unfold acc(pair(x, x, s), 1/2)
  x.g := x.g + 1
  fold acc(pair(x, x, s), 1/2)
  assert get(x, s) == before // fails: assert.failed:assertion.false
})");
}

TEST(ViperSoundness, WhatDiffersFromItsDeclarationIsCheckedAtItsUse) {
  expect_as_marked(R"(
field f: Int
define claim(e) (asserting (e) in true)
method counts(x: Ref) ensures [claim(perm(x.f) == none), true]
method has_more(x: Ref) requires acc(x.f) {
  counts(x) // fails: call.failed:assertion.false
}
method presumes(i: Int) requires [i > 0, true] ensures 1 \ i >= 0
method gives_less() {
  presumes(0) // fails: call.failed:division.by.zero
}
method entering(i: Int) decreases {
  while (1 \ i > 1) invariant [i > 0, true] decreases {} // fails: termination.failed:division.by.zero
}
method going_on(x: Ref) {
  var i: Int := 5
  while (i > 0 && claim(perm(x.f) == none)) decreases i { // fails: while.failed:assertion.false
    inhale acc(x.f)
  }
})");
}

TEST(ViperSoundness, NoPartOfAnAssertionGoesUnchecked) {
  expect_as_marked(R"(
field f: Int
predicate p(x: Ref, i: Int)
method no_chunk(x: Ref) {
  assert forperm r: Ref [p(r, x.f)] :: true // fails: assert.failed:insufficient.permission
}
method assumed(x: Ref) requires acc(x.f) {
  assume forall b: Bool :: acc(x.f, 1/2) // fails: inhale.failed:qp.not.injective
})");
}

TEST(ViperSoundness, EachSideOfAnAssertionIsUsedWhereItBelongs) {
  expect_as_marked(R"(
field f: Int
function circular(n: Int): Int decreases n
  ensures [true, circular(n) == circular(n)] && false // fails: termination.failed:tuple.false
{ 0 }
predicate cell(x: Ref) { acc(x.f) }
method m(x: Ref) requires cell(x) {
  inhale unfolding cell(x) in [x.f > 0, false]
  assert unfolding cell(x) in x.f > 0
})");
}

TEST(ViperSoundness, AmongManyReferencesOnlyANewOneDiffersFromAll) {
  std::string many;
  for (int i = 0; i < 80; ++i) many += " last := new(next); last.next := first; first := last;";
  expect_as_marked("field next: Ref\ndefine many {" + many + R"( }
method m(p: Ref, q: Ref, b: Bool) {
  var first: Ref := p
  var last: Ref
  if (b) { many }
  many
  assert first != p && first != null && first.next != first && first.next.next != first.next
  assert perm(first.next) == write
  refute p != q
  var later: Ref
  refute later != first
  last := new()
  assert last != later && last != q && last != first.next
  assert false // fails: assert.failed:assertion.false
})");
}

TEST(ViperSoundness, ALimitIsNeitherAProofNorARefutation) {
  std::string pigeons = "method m(";
  std::string facts;
  for (int i = 0; i < 9; ++i) {
    const std::string name = "p" + std::to_string(i);
    pigeons += (i == 0 ? "" : ", ") + name + ": Int";
    facts += " requires 0 <= " + name + " < 8";
    for (int j = 0; j < i; ++j) facts += " requires " + name + " != p" + std::to_string(j);
  }
  pigeons += ")" + facts;
  EXPECT_EQ(findings(pigeons + " { assert false }", {.prover_milliseconds = 1}),
            Findings{"1: assert.failed:assertion.false (limit)"});
  EXPECT_EQ(findings(pigeons + " { refute false }", {.prover_milliseconds = 1}),
            Findings{"1: refute.failed:refutation.true (limit)"});
}

}  // namespace
}  // namespace cairn::viper
