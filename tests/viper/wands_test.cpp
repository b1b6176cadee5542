#include <gtest/gtest.h>

#include "programs.hpp"

namespace cairn::viper {
namespace {

TEST(ViperWands, AListIsWalkedAndGivenBack) {
  expect_as_marked(R"(
field next: Ref
predicate list(x: Ref) { acc(x.next) && (x.next != null ==> list(x.next)) }
method last(first: Ref) returns (x: Ref) requires list(first) ensures list(first) {
  x := first
  package list(x) --* list(first)
  while (unfolding list(x) in x.next != null) invariant list(x) && (list(x) --* list(first)) {
    var previous: Ref := x
    unfold list(x)
    x := x.next
    package list(x) --* list(first) {
      fold list(previous)
      apply list(previous) --* list(first)
    }
    refute false
  }
  apply list(x) --* list(first)
  refute false
})");
}

TEST(ViperWands, TheFootprintIsTakenAndKeepsItsValues) {
  expect_as_marked(R"(
field f: Int
method values(x: Ref, y: Ref) requires acc(x.f) && acc(y.f) && y.f == 2 {
  package acc(x.f) --* acc(x.f) && acc(y.f)
  assert perm(y.f) == none && perm(acc(x.f) --* acc(x.f) && acc(y.f)) == write
  x.f := 0
  assert applying (acc(x.f) --* acc(x.f) && acc(y.f)) in x.f == 0
  x.f := 1
  apply acc(x.f) --* acc(x.f) && acc(y.f)
  assert x.f == 1 && y.f == 2
  apply acc(x.f) --* acc(x.f) && acc(y.f) // fails: apply.failed:wand.not.found
}
method missing(x: Ref) { package acc(x.f, 1/2) --* acc(x.f) } // fails: package.failed:insufficient.permission
method unframed(x: Ref) requires acc(x.f) {
  package true --* x.f == x.f // fails: package.failed:insufficient.permission
}
method framed_by_the_left_side(x: Ref) {
  package acc(x.f) --* x.f == x.f // fails: wand.not.wellformed:insufficient.permission
}
method promised(x: Ref) ensures acc(x.f) --* false {} // fails: postcondition.violated:wand.not.found
)");
}

TEST(ViperWands, NothingEscapesFromAPackage) {
  expect_as_marked(R"(
field f: Int
method contradiction(x: Ref, n: Int) requires acc(x.f) && x.f == 3 {
  package n > 0 && n < 0 --* acc(x.f)
  package acc(x.f, 1/2) && x.f == 2 --* acc(x.f) && false
  assert false // fails: assert.failed:assertion.false
}
method twins(x: Ref) {
  package true --* acc(x.f) { inhale acc(x.f) && x.f == 1 }
  package true --* acc(x.f) { inhale acc(x.f) && x.f == 2 }
  apply true --* acc(x.f)
  var first: Int := x.f
  exhale acc(x.f)
  apply true --* acc(x.f)
  assert x.f == first // fails: assert.failed:assertion.false
})");
}

TEST(ViperWands, AWandIsFoundOnlyByWellDefinedValues) {
  expect_as_marked(R"(
field f: Int
field g: Int
predicate says(b: Bool) { b }
method under_a_condition(x: Ref, b: Bool) requires b ==> says(b) && acc(x.f) && acc(x.g) {
  package true --* (b ==> acc(x.f) && old(unfolding says(b) in true)) && acc(x.g, b ? write : none)
  apply true --* (b ==> acc(x.f) && true) && acc(x.g, write) // fails: apply.failed:wand.not.found
}
method exhaled(x: Ref, y: Ref) requires acc(x.f) {
  inhale true --* old(x.f) > 0
  exhale true --* old(y.f) > 0 // fails: exhale.failed:insufficient.permission
}
method counted(i: Int) {
  assert perm(true --* 1 \ i > 0) == none // fails: assert.failed:division.by.zero
})");
}

TEST(ViperWands, AFootprintIsNeverNegative) {
  expect_as_marked(R"(
field f: Int
define all(s, p) forall r: Ref :: r in s ==> acc(r.f, p)
method single(x: Ref, p: Perm) requires acc(x.f, 1/2) && p <= 1/2 {
  package p > none --* acc(x.f, p)
  if (p == -1/2) { x.f := 1 } // fails: assignment.failed:insufficient.permission
}
method quantified(s: Set[Ref], x: Ref, p: Perm) requires all(s, 1/2) && p <= 1/2 && x in s {
  package p > none --* all(s, p)
  if (p == -1/2) { x.f := 1 } // fails: assignment.failed:insufficient.permission
})");
}

}  // namespace
}  // namespace cairn::viper
