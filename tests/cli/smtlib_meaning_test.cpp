// Where SMT-LIB means something else than Cairn's own logic does, the answer is SMT-LIB's or `unknown`.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string verdict_of(const std::string& script) {
  return Sandbox().cairn({"solve", "-", "--json"}, script + "(check-sat)").verdicts();
}

TEST(SmtlibMeaning, TheScriptsOwnFunctionsHideThoseOfHeapsAndSets) {
  EXPECT_EQ(verdict_of("(define-fun sep ((a Bool) (b Bool)) Bool (or a b)) (assert (sep true false))"), "sat");
  EXPECT_EQ(verdict_of("(define-fun sep ((a Int) (b Int)) Bool (< a b)) (assert (sep 2 1))"), "unsat");
  EXPECT_EQ(verdict_of("(define-fun pto ((a Int) (b Int)) Bool (< a b)) (assert (pto 1 2))"), "sat");
  EXPECT_EQ(verdict_of("(define-fun wand ((a Int)) Int (+ a 1)) (assert (= (wand 1) 1))"), "unsat");
  EXPECT_EQ(verdict_of("(define-fun union ((a Int) (b Int)) Int (+ a b)) (assert (= (union 1 2) 3))"), "sat");
  EXPECT_EQ(verdict_of("(declare-sort L 0) (declare-const nil L) (assert (distinct nil (as nil L)))"), "unsat");
}

TEST(SmtlibMeaning, ADeclaredSortMayHaveOneElement) {
  const std::string sort = "(declare-sort U 0) (declare-const a U)";
  EXPECT_EQ(verdict_of(sort + "(assert (not (exists ((b U)) (distinct a b))))"), "sat");
  EXPECT_EQ(verdict_of(sort + "(assert (forall ((b U) (c U)) (= b c)))"), "sat");
  EXPECT_EQ(verdict_of(sort + "(declare-heap (U U)) (assert (pto a a))"
                              "(assert (not (exists ((b U)) (and (distinct a b (as nil U)) (pto a a)))))"),
            "sat");
  EXPECT_EQ(verdict_of(sort + "(declare-sort L 0) (declare-heap (L L))"
                              "(define-fun-rec other ((x U)) Bool (exists ((y U)) (and (distinct x y) (_ emp L L))))"
                              "(assert (_ emp L L)) (assert (not (other a)))"),
            "sat");
  EXPECT_EQ(verdict_of(sort + "(assert (not (exists ((b U)) (= a b))))"), "unsat");
}

TEST(SmtlibMeaning, APureRecursiveFunctionIsAnEquation) {
  EXPECT_NE(verdict_of("(define-fun-rec p ((n Int)) Bool (p n)) (assert (p 3))"), "unsat");
  EXPECT_NE(verdict_of("(define-funs-rec ((p () Bool) (q () Bool)) (q p)) (assert p)"), "unsat");
  EXPECT_NE(verdict_of("(define-fun-rec down ((n Int)) Bool (or (= n 0) (down (- n 1)))) (assert (down (- 1)))"),
            "unsat");
  EXPECT_NE(verdict_of("(define-fun-rec f ((n Int)) Int (+ (f n) 1))"), "sat");
  EXPECT_NE(verdict_of("(define-fun-rec p ((n Int)) Bool (not (p n)))"), "sat");
  EXPECT_EQ(verdict_of("(define-fun-rec small ((n Int)) Bool (< n 3)) (assert (small 3))"), "unsat");
}

TEST(SmtlibMeaning, ASpatialPredicateIsALeastFixedPoint) {
  const std::string heap = "(declare-sort L 0) (declare-heap (L L)) (declare-const x L)";
  EXPECT_EQ(verdict_of(heap + "(define-fun-rec p ((y L)) Bool (sep (p y) (_ emp L L))) (assert (p x))"), "unsat");
  EXPECT_EQ(verdict_of(heap + "(define-funs-rec ((p ((y L)) Bool) (q ((y L)) Bool)) ((q y) (sep (pto y y) (p y))))"
                              "(assert (p x))"),
            "unsat");
}

TEST(SmtlibMeaning, LocationsOfTwoSortsDiffer) {
  EXPECT_EQ(verdict_of("(declare-sort A 0) (declare-sort B 0) (declare-heap (A Int) (B Int)) (declare-const x A)"
                       "(assert (pto x 1)) (assert (not (exists ((y B)) (pto y 1))))"),
            "sat");
}

}  // namespace
}  // namespace cairn::harness
