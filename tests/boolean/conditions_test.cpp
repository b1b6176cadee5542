// Verification conditions as tools write them.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "scripts.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kListDefinitions = R"(
(declare-sort L 0)
(declare-datatype Node ((node (next L) (key Int))))
(declare-heap (L Node))
(define-fun none () Bool (_ emp L Node))
(define-fun null () L (as nil L))
(declare-const x L) (declare-const y L) (declare-const z L) (declare-const w L)
(declare-const a Int) (declare-const b Int) (declare-const n Int) (declare-const m Int) (declare-const taken Bool)
(declare-const s1 (Set Int)) (declare-const s2 (Set Int)) (declare-const s3 (Set Int))
(declare-const b1 (Bag Int)) (declare-const b2 (Bag Int))
(define-fun-rec ls ((p L) (q L)) Bool
  (or (and (= p q) none) (exists ((r L) (d Int)) (and (distinct p q) (sep (pto p (node r d)) (ls r q))))))
(define-fun-rec len ((p L) (q L) (k Int)) Bool
  (or (and (= p q) (= k 0) none) (exists ((r L) (d Int)) (sep (pto p (node r d)) (len r q (- k 1))))))
(define-fun-rec keys ((p L) (q L) (s (Set Int))) Bool
  (or (and (= p q) (= s (as set.empty (Set Int))) none)
      (exists ((r L) (d Int) (t (Set Int))) (and (= s (set.insert d t)) (sep (pto p (node r d)) (keys r q t))))))
(define-fun-rec items ((p L) (q L) (s (Bag Int))) Bool
  (or (and (= p q) (= s (as bag.empty (Bag Int))) none)
      (exists ((r L) (d Int) (t (Bag Int)))
        (and (= s (bag.union_disjoint (bag d 1) t)) (sep (pto p (node r d)) (items r q t))))))
(define-fun-rec unique ((p L) (s (Set Int))) Bool
  (or (and (= p null) (= s (as set.empty (Set Int))) none)
      (exists ((r L) (d Int) (t (Set Int)))
        (and (= s (set.insert d t)) (not (set.member d t)) (sep (pto p (node r d)) (unique r t))))))
)";

std::string validity_of(const std::string& given, const std::string& wanted,
                        const std::string& declarations = kListDefinitions) {
  const std::string reply =
      replies_of(fmt::format("{}(assert {}) (assert (not {})) (check-sat)", declarations, given, wanted));
  return reply == "unsat" ? "valid" : reply == "sat" ? "invalid" : reply;
}

TEST(Conditions, Branches) {
  const std::string state =
      "(and (=> (= x null) (and (= y x) (= n 0) none))"
      "(=> (distinct x null) (exists ((d Int)) (sep (pto x (node y d)) (len y null (- n 1))))))";
  EXPECT_EQ(validity_of(state, "(len x null n)"), "valid");
  EXPECT_EQ(validity_of(state, "(len y null n)"), "invalid");
  const std::string flagged =
      "(and (= taken (> a b)) (ite taken (sep (pto x (node y a)) (len y null n)) (sep (pto x (node z b)) (len z null "
      "n))))";
  EXPECT_EQ(validity_of(flagged, "(len x null (+ n 1))"), "valid");
  EXPECT_EQ(validity_of(flagged, "(len x null (ite taken (+ n 1) n))"), "invalid");
  EXPECT_EQ(validity_of("(sep (ls x y) (ite taken (ls y null) (and (= y null) none)))", "(ls x null)"), "valid");
  EXPECT_EQ(validity_of("(and (= z (ite taken x y)) (sep (ls x null) (ls y null)))", "(sep (ls z null) true)"),
            "valid");
}

TEST(Conditions, ChoicesBetweenValues) {
  const std::string maximum = "(pto x (node null (ite (> a b) a b)))";
  EXPECT_EQ(validity_of(maximum, "(exists ((d Int)) (and (>= d a) (>= d b) (pto x (node null d))))"), "valid");
  EXPECT_EQ(validity_of(maximum, "(exists ((d Int)) (and (> d a) (pto x (node null d))))"), "invalid");
  EXPECT_EQ(validity_of("(len x null (abs n))", "(or (len x null n) (len x null (- n)))"), "valid");
  EXPECT_EQ(validity_of("(and (= (mod n 2) 1) (len x null n))", "(not none)"), "valid");
}

TEST(LargeConditions, ManyIndependentChoices) {
  std::string declarations = kListDefinitions;
  std::string given = "(sep";
  std::string wanted = "(sep";
  for (int i = 0; i < 30; ++i) {
    declarations += fmt::format("(declare-const f{0} Bool) (declare-const u{0} L) (declare-const v{0} L)", i);
    given += fmt::format(" (ite f{0} (sep (ls u{0} v{0}) (ls v{0} null)) (pto u{0} (node null a)))", i);
    wanted += fmt::format(" (ls u{} null)", i);
  }
  EXPECT_EQ(validity_of(given + ")", wanted + ")", declarations), "valid");
  EXPECT_EQ(validity_of(given + " (ls x null))", wanted + ")", declarations), "invalid");
}

TEST(Conditions, ManyPureChoices) {
  std::string script;
  std::string sum = "(+";
  for (int i = 0; i < 13; ++i) {
    script += fmt::format("(declare-const n{0} Int) (assert (or (= n{0} 0) (= n{0} 1)))", i);
    sum += fmt::format(" n{}", i);
  }
  EXPECT_EQ(replies_of(script + "(check-sat) (assert (> " + sum + ") 13)) (check-sat)"), "sat unsat");
}

TEST(Conditions, SharedTermsStayShared) {
  for (const char* connective : {"and", "or"}) {
    std::string script = "(declare-const x Int) (assert (let ((a0 (< x 0)))";
    for (int i = 1; i <= 60; ++i) script += fmt::format("(let ((a{0} ({2} a{1} a{1})))", i, i - 1, connective);
    EXPECT_EQ(replies_of(script + "(= a60 (< x 0))" + std::string(62, ')') + "(check-sat)", 1'000'000), "sat");
  }
}

TEST(Conditions, TwoDescriptionsOfOneHeap) {
  EXPECT_EQ(validity_of("(and (pto x (node y a)) (pto x (node z b)))", "(and (= y z) (= a b))"), "valid");
  EXPECT_EQ(validity_of("(and (ls x null) (pto x (node y a)))", "(= y null)"), "valid");
  EXPECT_EQ(validity_of("(and (ls x null) (len x null n))", "(= n 0)"), "invalid");
  EXPECT_EQ(validity_of("(and (ls x y) (not none))", "(distinct x y)"), "valid");
  EXPECT_EQ(validity_of("(sep (ls x y) (ls y null))", "(and (ls x null) (exists ((k Int)) (len x null k)))"), "valid");
}

TEST(Conditions, Wands) {
  EXPECT_EQ(validity_of("(sep (len y null m) (wand (len y null m) (len x null n)))", "(len x null n)"), "valid");
  EXPECT_EQ(validity_of("(ls x y)", "(wand (ls y null) (ls x null))"), "valid");
  EXPECT_EQ(validity_of("(ls x y)", "(wand (ls y z) (ls x z))"), "invalid");
  EXPECT_EQ(validity_of("(sep (wand (ls y null) (ls x null)) (pto y (node z a)))", "(wand (ls z null) (ls x null))"),
            "valid");
  EXPECT_EQ(validity_of("(sep (len y null m) (wand (len y null m) (len x null n)))", "(len x null (+ n 1))"),
            "invalid");
  // The weakest precondition of `x->key = 0`.
  const std::string store =
      "(exists ((r L) (d Int)) (sep (pto x (node r d)) (wand (pto x (node r 0)) (len x null n))))";
  EXPECT_EQ(validity_of("(and (> n 0) (len x null n))", store), "valid");
  EXPECT_EQ(validity_of("(len x null n)", store), "invalid");
}

TEST(Conditions, SetsOfKeys) {
  EXPECT_EQ(validity_of("(sep (keys x y s1) (keys y null s2))", "(keys x null (set.union s1 s2))"), "valid");
  EXPECT_EQ(validity_of("(sep (keys x y s1) (keys y null s2))", "(keys x null s1)"), "invalid");
  EXPECT_EQ(validity_of("(and (set.subset s2 s1) (sep (keys x y s1) (keys y null s2)))", "(keys x null s1)"), "valid");
  EXPECT_EQ(validity_of("(sep (keys x y s1) (pto y (node z a)) (keys z null s2))",
                        "(keys x null (set.insert a (set.union s2 s1)))"),
            "valid");
  EXPECT_EQ(validity_of("(sep (keys x y s1) (keys y z s2) (keys w null s3))",
                        "(sep (keys w null s3) (keys x z (set.union s1 s2)))"),
            "valid");
  EXPECT_EQ(validity_of("(sep (keys x y s1) (pto y (node null a)))",
                        "(exists ((s (Set Int))) (and (set.member a s) (keys x null s)))"),
            "valid");
  EXPECT_EQ(
      validity_of(
          "(and (distinct x null) (keys x null s1))",
          "(exists ((r L) (d Int) (t (Set Int))) (and (set.member d s1) (sep (pto x (node r d)) (keys r null t))))"),
      "valid");
  EXPECT_EQ(validity_of("(keys x null s1)", "(ls x null)"), "valid");
  EXPECT_EQ(validity_of("(ls x null)", "(exists ((s (Set Int))) (keys x null s))"), "valid");
}

TEST(Conditions, SetsWithFurtherConditions) {
  const std::string cons = "(sep (pto x (node y a)) (unique y s1))";
  EXPECT_EQ(validity_of("(and (not (set.member a s1)) " + cons + ")", "(unique x (set.insert a s1))"), "valid");
  EXPECT_EQ(validity_of(cons, "(unique x (set.insert a s1))"), "invalid");
  EXPECT_EQ(validity_of("(unique x s1)", "(keys x null s1)"), "valid");
  EXPECT_EQ(validity_of("(keys x null s1)", "(unique x s1)"), "invalid");
}

TEST(Conditions, BagsOfKeys) {
  EXPECT_EQ(validity_of("(sep (items x y b1) (items y null b2))", "(items x null (bag.union_disjoint b1 b2))"),
            "valid");
  EXPECT_EQ(validity_of("(sep (items x y b1) (items y null b2))", "(items x null (bag.union_max b1 b2))"), "invalid");
  EXPECT_EQ(validity_of("(sep (pto x (node y a)) (pto y (node z a)) (items z null b1))",
                        "(items x null (bag.union_disjoint b1 (bag a 2)))"),
            "valid");
}

TEST(Conditions, IntegerLocations) {
  const std::string heap = R"(
    (declare-datatype Node ((node (next Int) (key Int)))) (declare-heap (Int Node))
    (declare-const x Int) (declare-const y Int) (declare-const n Int) (declare-const end Int)
    (define-fun-rec ls ((p Int) (q Int)) Bool
      (or (and (= p q) sep.emp) (exists ((r Int) (d Int)) (sep (pto p (node r d)) (ls r q)))))
    (define-fun-rec list ((p Int)) Bool
      (or (and (= p 0) sep.emp) (exists ((r Int) (d Int)) (sep (pto p (node r d)) (list r)))))
    (define-fun-rec up_to_end ((p Int)) Bool
      (or (and (= p end) sep.emp) (exists ((r Int) (d Int)) (sep (pto p (node r d)) (up_to_end r)))))
    (define-fun-rec array ((p Int) (k Int)) Bool
      (or (and (= k 0) sep.emp) (exists ((c Node)) (and (> k 0) (sep (pto p c) (array (+ p 1) (- k 1)))))))
  )";
  EXPECT_EQ(validity_of("(sep (ls x y) (ls y (as sep.nil Int)))", "(ls x (as sep.nil Int))", heap), "valid");
  EXPECT_EQ(validity_of("(and (= y (+ n 8)) (sep (ls x (+ n 8)) (ls y 0)))", "(ls x 0)", heap), "valid");
  EXPECT_EQ(validity_of("(sep (ls x (+ y 1)) (ls y 0))", "(ls x 0)", heap), "invalid");
  EXPECT_EQ(validity_of("(sep (ls x y) (list y))", "(list x)", heap), "valid");
  EXPECT_EQ(validity_of("(sep (ls x y) (up_to_end y))", "(ls x end)", heap), "valid");
  EXPECT_EQ(validity_of("(sep (pto x (node 0 0)) (array (+ x 1) n))", "(array x (+ n 1))", heap), "valid");
  EXPECT_EQ(validity_of("(array x 2)", "(array x 3)", heap), "invalid");
  EXPECT_EQ(replies_of("(declare-heap (Int Int)) (declare-const x Int) (assert (sep (pto x 1) (pto x 2))) (check-sat)"),
            "unsat");
}

TEST(Conditions, BooleanFieldsAndParameters) {
  const std::string heap = R"(
    (declare-sort L 0) (declare-datatype Node ((node (next L) (mark Bool)))) (declare-heap (L Node))
    (declare-const x L) (declare-const y L) (declare-const f Bool) (declare-const c Node)
    (define-fun-rec all ((p L) (q L) (m Bool)) Bool
      (or (and (= p q) sep.emp) (exists ((r L)) (sep (pto p (node r m)) (all r q m)))))
    (define-fun-rec any ((p L) (q L)) Bool
      (or (and (= p q) sep.emp) (exists ((d Node)) (sep (pto p d) (any (next d) q)))))
  )";
  EXPECT_EQ(validity_of("(sep (all x y f) (all y nil f))", "(all x nil f)", heap), "valid");
  EXPECT_EQ(validity_of("(sep (all x y f) (all y nil (not f)))", "(any x nil)", heap), "valid");
  EXPECT_EQ(validity_of("(sep (all x y f) (all y nil true))", "(all x nil f)", heap), "invalid");
  EXPECT_EQ(validity_of("(pto x c)", "(or (pto x (node (next c) true)) (pto x (node (next c) false)))", heap), "valid");
  EXPECT_EQ(validity_of("(pto x (node x true))", "false", heap), "invalid");
}

TEST(Conditions, DatatypesWithSeveralConstructors) {
  const std::string heap = R"(
    (declare-sort L 0) (declare-datatype Colour ((red) (green) (black)))
    (declare-datatype Cell ((leaf (value Int)) (inner (colour Colour) (child L)))) (declare-heap (L Cell))
    (declare-const x L) (declare-const c Cell) (declare-const d Cell) (declare-const p Colour) (declare-const q Colour)
  )";
  EXPECT_EQ(validity_of("(and (pto x c) (pto x d))", "(= c d)", heap), "valid");
  EXPECT_EQ(validity_of("(and (distinct p red) (distinct p green))", "(= p black)", heap), "valid");
  EXPECT_EQ(validity_of("(distinct p q (colour c) (colour d))", "false", heap), "valid");
  EXPECT_EQ(validity_of("(and ((_ is leaf) c) (= (value c) 3))", "(= c (leaf 3))", heap), "valid");
  EXPECT_EQ(validity_of("(= (value c) 3)", "(= c (leaf 3))", heap), "invalid");
  EXPECT_EQ(validity_of("(= c (inner red x))", "(= (value c) 0)", heap), "invalid");
  EXPECT_EQ(validity_of("(not sep.emp)", "(exists ((l L) (e Cell)) (sep (pto l e) true))", heap), "valid");
}

TEST(Conditions, RulesMayMentionConstants) {
  const std::string more = std::string(kListDefinitions) + R"((define-fun-rec above ((p L) (q L)) Bool
    (or (and (= p q) none) (exists ((r L) (d Int)) (and (> d a) (sep (pto p (node r d)) (above r q)))))))";
  EXPECT_EQ(validity_of("(sep (above x y) (above y null))", "(above x null)", more), "valid");
  EXPECT_EQ(
      replies_of(more + "(assert (and (= a 1000) (pto x (node null 999)))) (check-sat) (get-value ((above x null)))"),
      "sat (((above x null) false))");
}

TEST(Conditions, FunctionsAndDivision) {
  const std::string more = std::string(kListDefinitions) + "(declare-fun f (L) L)";
  EXPECT_EQ(validity_of("(and (= y z) (sep (ls x (f y)) (ls (f z) null)))", "(ls x null)", more), "valid");
  EXPECT_EQ(validity_of("(sep (ls x (f y)) (ls (f z) null))", "(ls x null)", more), "invalid");
  EXPECT_EQ(replies_of("(assert (= (div 1 0) 7)) (check-sat) (assert (= (div (- 7) 2) (- 3))) (check-sat)"),
            "sat unsat");
}

TEST(Conditions, QuantifiersOverIntegers) {
  EXPECT_EQ(replies_of("(declare-const a Int) (assert (forall ((n Int)) (=> (> n a) (> n 5)))) (check-sat) (assert (< "
                       "a 5)) (check-sat)"),
            "sat unsat");
  EXPECT_EQ(replies_of("(assert (forall ((n Int)) (exists ((m Int)) (> m n)))) (check-sat)"), "sat");
  EXPECT_EQ(
      replies_of("(declare-const a Int) (declare-const f Bool) (assert (= f (forall ((n Int)) (distinct a (* 2 n)))))"
                 "(assert (= (mod a 2) 0)) (assert f) (check-sat)"),
      "unsat");
}

TEST(Conditions, RecursiveFunctions) {
  const std::string sum =
      "(define-fun-rec sum ((n Int)) Int (ite (<= n 0) 0 (+ n (sum (- n 1))))) (declare-const a Int)";
  EXPECT_EQ(replies_of(sum + "(assert (= (sum a) 10)) (check-sat) (get-value (a))"), "sat ((a 4))");
  EXPECT_EQ(replies_of(sum + "(assert (distinct (sum 5) 15)) (check-sat)"), "unsat");
  EXPECT_EQ(replies_of("(define-fun-rec f ((n Int)) Int (+ (f n) 1)) (check-sat) (assert (> (f 0) 0)) (check-sat)"),
            "unknown unsat");
}

TEST(Conditions, FiniteSorts) {
  const std::string sort = "(declare-sort U 0) (declare-const a U) (declare-const b U)";
  EXPECT_EQ(replies_of(sort + "(assert (forall ((c U)) (= a c))) (check-sat) (assert (distinct a b)) (check-sat)"),
            "sat unsat");
  EXPECT_EQ(replies_of(sort + "(declare-heap (U Int)) (assert (distinct a b (as nil U)))"
                              "(assert (forall ((c U)) (or (= c (as nil U)) (sep (pto c 0) true)))) (check-sat)"),
            "sat");
}

TEST(Conditions, ACaseKeepsTheSortsOfItsProblemFinite) {
  // Both addresses can be filled, and then no heap fits beside them.
  const std::string two =
      "(declare-sort L 0) (declare-heap (L L)) (declare-const x L) (declare-const y L)"
      "(assert (forall ((z L)) (or (= z (as nil L)) (= z x) (= z y))))";
  EXPECT_NE(validity_of("(not (pto x x))", "(wand (wand (not sep.emp) false) sep.emp)", two), "valid");
}

TEST(Conditions, AFiniteSortHasNoSpareElementForAPredicate) {
  const std::string keys =
      "(declare-sort L 0) (declare-sort D 0) (declare-heap (L D)) (declare-const x L) (declare-const d D)"
      "(declare-const taken Bool)"
      "(define-fun-rec other ((a L) (j D)) Bool (exists ((k D)) (and (distinct k j) (pto a k))))"
      "(define-fun-rec any ((a L) (j D)) Bool (exists ((k D)) (pto a k)))";
  // The first is a symbolic heap, and the second a tree.
  for (const char* given : {"(pto x d)", "(and taken (pto x d))"}) {
    EXPECT_EQ(validity_of(given, "(exists ((j D)) (other x j))", keys), "invalid") << given;
    EXPECT_EQ(validity_of(given, "(exists ((j D)) (and (distinct j d) (any x j)))", keys), "invalid") << given;
    EXPECT_EQ(validity_of(given, "(exists ((j D)) (any x j))", keys), "valid") << given;
  }
}

TEST(Conditions, TheCellsThatAWandAddsAreRealOnes) {
  const std::string heap =
      "(declare-sort L 0) (declare-heap (L L))"
      "(define-fun some () Bool (exists ((a L) (b L)) (sep (pto a b) true)))";
  EXPECT_NE(validity_of("sep.emp", "(wand true (or sep.emp some))", heap), "invalid");
  EXPECT_EQ(validity_of("sep.emp", "(wand true (not some))", heap), "invalid");
  const std::string any = "(define-fun-rec any () Bool (or sep.emp (exists ((a L) (b L)) (sep (pto a b) any))))";
  EXPECT_NE(validity_of("sep.emp", "(wand true any)", heap + any), "invalid");
  EXPECT_NE(validity_of("(and sep.emp (forall ((a L)) (= a (as nil L))))", "(wand (not sep.emp) false)", heap),
            "invalid");
}

TEST(Conditions, ADoubtMayDependOnAQuantifiedValue) {
  const std::string natural =
      "(declare-heap (Int Int)) (define-fun-rec nat ((n Int)) Bool (or (and (= n 0) sep.emp) (nat (- n 1))))";
  EXPECT_NE(validity_of("sep.emp", "(forall ((n Int)) (= (nat n) (>= n 0)))", natural), "invalid");
  EXPECT_EQ(validity_of("sep.emp", "(forall ((n Int)) (=> (nat n) (< n 2)))", natural), "invalid");
}

TEST(Conditions, AQuantifierMayRangeOverTheCountsOfABag) {
  const std::string script = "(assert true) (check-sat) (get-value ((exists ((n Int)) (= (bag 1 n) (bag 1 5)))))";
  EXPECT_THROW(replies_of(script), InputError);
}

TEST(Conditions, OtherQueriesDoNotChangeWhatAHeapConsistsOf) {
  const std::string query = "prove not emp |- exists a, b: a |-> (b) * true;";
  EXPECT_EQ(answers_of(query), "yes");
  EXPECT_EQ(answers_of("sat x |-> (y, z);" + query), "yes yes");
  EXPECT_EQ(answers_of("pred pair(x) = x |-> (x, x);" + query), "no");
}

TEST(Conditions, AWandWithAnImpossibleConclusionFails) {
  const std::string heap = "(declare-sort L 0) (declare-heap (L L)) (declare-const x L) (declare-const y L)";
  EXPECT_EQ(validity_of("(pto x y)", "(sep (pto x y) (wand (pto x x) (sep (pto x x) (pto x y))))", heap), "invalid");
  // Nothing is allocated at nil, so this wand has no heap to hold for.
  EXPECT_EQ(
      replies_of(heap + "(assert (and sep.emp (wand (pto x x) (pto y y)) (distinct x y))) (check-sat) (get-value (x))"),
      "sat ((x (as nil L)))");
}

}  // namespace
}  // namespace cairn::harness
