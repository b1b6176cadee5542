// The commands of SMT-LIB beyond `check-sat`, and Boolean formulas in .sl files.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "scripts.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kCells =
    "(declare-sort L 0) (declare-datatype N ((node (next L) (data Int)))) (declare-heap (L N))"
    "(declare-const x L) (declare-const y L) (declare-const n Int)";

TEST(SmtlibCommands, ANamedTermCanBeUsed) {
  EXPECT_EQ(replies_of("(declare-const n Int) (assert (! (> n 0) :named a)) (check-sat) (get-assignment) (assert (not "
                       "a)) (check-sat)"),
            "sat ((a true)) unsat");
  EXPECT_THROW(replies_of("(push) (assert (! true :named a)) (pop) (assert a)"), InputError);
  EXPECT_THROW(replies_of("(declare-const a Bool) (assert (! true :named a))"), InputError);
}

TEST(SmtlibCommands, ResetAssertionsRemovesDeclarationsUnlessTheyAreGlobal) {
  EXPECT_EQ(
      replies_of(
          "(declare-const n Int) (assert (> n n)) (reset-assertions) (declare-const n Bool) (assert n) (check-sat)"),
      "sat");
  EXPECT_EQ(replies_of("(set-option :global-declarations true) (push) (declare-const n Int) (assert (> n n)) (pop)"
                       "(assert (< n n)) (check-sat) (reset-assertions) (assert (= n 1)) (check-sat)"),
            "unsat sat");
}

TEST(SmtlibCommands, GetValueComputesTerms) {
  for (const std::string choice : {"", "(declare-const f Bool) (assert f)"}) {
    EXPECT_EQ(
        replies_of(kCells + choice +
                   "(assert (and (= n 4) (= y (as nil L)) (pto x (node y n)))) (check-sat)"
                   "(get-value ((+ n  1) (= x y) (node y (- n)) (pto x (node y 4)) (sep (pto x (node y 5)) true)))"),
        "sat (((+ n 1) 5) ((= x y) false) ((node y (- n)) (node (as nil L) (- 4))) ((pto x (node y 4)) true) "
        "((sep (pto x (node y 5)) true) false))");
  }
}

TEST(SmtlibCommands, AModelHasRecordsSetsAndFunctions) {
  const std::string replies =
      replies_of(kCells + std::string("(declare-const c N) (declare-const s (Set Int)) (declare-fun f (Int) Bool)"
                                      "(assert (and (pto x c) (= (data c) 2) (= (next c) x) (= s (set.singleton 3)) (f "
                                      "1))) (check-sat) (get-model)"));
  EXPECT_CONTAINS(replies, "(define-fun c () N (node (as @a1 L) 2))");
  EXPECT_CONTAINS(replies, "(define-fun s () (Set Int) (set.singleton 3))");
  EXPECT_CONTAINS(replies, "(define-fun f ((x1 Int)) Bool (ite (= x1 1) true false))");
  EXPECT_CONTAINS(replies, "(pto (as @a1 L) (node (as @a1 L) 2))");
}

TEST(SmtlibCommands, CoresHaveNothingToSpare) {
  const std::string script =
      kCells + std::string("(assert (! (pto x (node y n)) :named cell)) (assert (! (> n 0) :named positive))");
  EXPECT_EQ(replies_of(script + "(assert (! (= x (as nil L)) :named null)) (check-sat) (get-unsat-core)"),
            "unsat (cell null)");
  EXPECT_EQ(replies_of(
                script +
                "(declare-const p Bool) (declare-const q Bool) (assert (=> (not q) (< n 0)))"
                "(check-sat-assuming (p (not q))) (get-unsat-assumptions) (get-unsat-core) (check-sat-assuming (p q))"),
            "unsat ((not q)) (positive) sat");
  EXPECT_THROW(replies_of(script + "(check-sat) (get-unsat-core)"), InputError);
}

TEST(SlConnectives, BindAsDocumented) {
  EXPECT_EQ(answers_of(R"(import <lists>;
    prove sll(x) and x != nil |- not emp;
    prove x == nil or x |-> sll_node{nil} |- sll(x);
    prove lseg(x, y) * (y == nil || y |-> sll_node{nil}) |- sll(x);
    prove x |-> sll_node{y} |- sll(y) -* sll(x);
    prove emp |- x |-> sll_node{y} -* y |-> sll_node{nil} -* sll(x);
    prove x |-> sll_node{y} * y |-> sll_node{} |- x |-> sll_node{} * true and not x |-> sll_node{};
    prove sll(x) |- not x == nil;
    sat not (x == nil or x != nil);
    sat n > 2 * m and not n > m + m -* false;)"),
            "yes yes yes yes yes yes no no yes");
}

TEST(SlConnectives, AFieldThatIsLeftOutMayHoldAnything) {
  EXPECT_EQ(answers_of(R"(import <lists>;
    prove x |-> sll_node{} * sll(z) |- x |-> sll_node{y} * (x |-> sll_node{z} -* sll(x));
    prove x |-> sll_node{} * sll(z) |- x |-> sll_node{} * (x |-> sll_node{z} -* sll(x));
    sat (true * x |-> sll_node{});)"),
            "no yes yes");
}

TEST(SlConnectives, SingleFieldsAndAddresses) {
  EXPECT_EQ(answers_of(R"(struct pair { pair *a; pair *b; };
    prove x |-> pair{y, z} |- x->a |-> y * true and x->b |-> z * true;
    prove x->a |-> y |- x->b |-> z -* x |-> pair{y, z};
    sat x->a |-> y * true and not (x->b |-> _ * true);
    sat x->a |-> y * true and x->a |-> z * true and y != z;
    sat x |-> pair{&x->b, nil} and not emp;)"),
            "yes yes yes no yes");
}

TEST(SlConnectives, TheWordsAreStillNames) {
  EXPECT_EQ(answers_of("pred not(and, or) = and |-> (or); prove not(true, or) |- exists and: true |-> (and);"), "yes");
  EXPECT_CONTAINS(definition_error("pred p(x) = x |-> (x) and not emp;"), "1:23: 'and' can stand in 'sat', 'prove'");
  EXPECT_CONTAINS(definition_error("pred p(x) = emp; frame not p(x) |- emp;"), "'not' can stand in");
  EXPECT_CONTAINS(definition_error("sat (emp and emp;"), "expected ')'");
}

class BooleanMatch : public testing::Test {
 protected:
  /// x -> 3 -> 1, and a cell apart.
  Outcome match(const std::string& formula, const std::string& option = "--explain") const {
    box_.write("d.sl", R"(struct n { n *next; int key; };
      pred list(x) = x == nil || exists r: x |-> n{.next = r} * list(r);
      pred sorted(x, int least) = x == nil || exists r, int k: x |-> n{r, k} * sorted(r, k) && least <= k;)");
    box_.write("h.json",
               R"({"version": 1, "types": {"n": ["next", "key"]}, "stack": {"x": "a", "y": "b", "z": "c"}, "cells": [
      {"at": "a", "type": "n", "fields": {"next": "b", "key": 3}}, {"at": "b", "type": "n", "fields": {"next": null, "key": 1}},
      {"at": "c", "type": "n", "fields": {"next": null, "key": 0}}]})");
    return box_.cairn({"match", "d.sl", "h.json", "--formula", formula, option});
  }

  Sandbox box_;
};

TEST_F(BooleanMatch, OperandsOfAndAreAboutTheSameCells) {
  EXPECT_EQ(match("list(x) and not sorted(x, 0)", "--partial").status, 0);
  EXPECT_EQ(match("(list(x) and not sorted(x, 0)) * list(z)").status, 0);
  EXPECT_EQ(match("list(x) and not sorted(x, 0)").status, 1);
  EXPECT_CONTAINS(match("list(y) and not sorted(y, 0)", "--partial").out, "'sorted(y, 0)' holds on the cells");
  EXPECT_CONTAINS(match("list(x) and list(y)", "--partial").out, "not on the same cells");
  EXPECT_CONTAINS(match("list(x) and sorted(x, 0)", "--partial").out, "'sorted(x, 0)' does not hold: ");
  EXPECT_EQ(match("exists r, int k: x |-> n{r, k} * (list(r) and not sorted(r, k))", "--partial").status, 0);
}

TEST_F(BooleanMatch, ANegationAloneDeniesEveryPart) {
  EXPECT_EQ(match("not sorted(x, 0)", "--partial").status, 0);
  EXPECT_EQ(match("not sorted(y, 0)", "--partial").status, 1);
  EXPECT_EQ(match("x == nil or not list(x)", "--partial").status, 1);
}

TEST(BooleanAssertions, AreCheckedOnLiveMemory) {
  const Sandbox box;
  box.write("d.sl", R"(
    pred list(x) = x == nil || exists r: x |-> n{.next = r} * list(r);
    pred chain(x) = x == nil || exists r: x |-> n{.other = r} * chain(r);
    pred sorted(x, int least) = x == nil || exists r, int k: x |-> n{.next = r, .key = k} * sorted(r, k) && least <= k;)");
  box.write("p.c", R"c(
    #include <stdio.h>
    #include <stdlib.h>
    struct n { struct n *next, *other; int key; };
    int main(void) {
      struct n *x = NULL, *last = NULL, *y = NULL;
      for (int i = 0; i < 5000; i++) {
        struct n *cell = calloc(1, sizeof *cell);
        cell->key = i;
        cell->next = x;
        if (last) last->other = cell; else y = cell;
        x = last = cell;
      }
      printf("%d", CAIRN_HOLDS("list(x) and not sorted(x, 0)"));
      printf("%d", CAIRN_HOLDS("list(x) and chain(y)"));
      printf("%d", CAIRN_HOLDS("not exists p: p |-> n{.next = x}"));
      last->other = y;
      printf("%d", CAIRN_HOLDS("list(x) and chain(y)"));
      printf("%d", CAIRN_HOLDS("chain(y) or sorted(y, 0)"));
      fflush(stdout);
      CAIRN_ASSERT("list(y) and not sorted(y, 0)");
    })c");
  const Outcome outcome = box.cairn({"run", "p.c", "--defs", "d.sl"});
  EXPECT_EQ(outcome.out, "11101") << outcome.err;
  EXPECT_CONTAINS(outcome.err, "'sorted(y, 0)' holds on the cells");
  EXPECT_CONTAINS(box.cairn({"match", "cairn-failure.sl", "cairn-failure.json", "--partial"}).out,
                  "'sorted(y, 0)' holds on the cells");
}

TEST(BooleanCertificates, HaveAProofForEachCase) {
  const Sandbox box;
  const std::string claim =
      "import <lists>; prove lseg(x, y) * (y == nil || sll(y) * y != z || y |-> sll_node{nil}) |- ";
  box.write("valid.sl", claim + "sll(x) or x |-> sll_node{x};");
  box.write("invalid.sl", claim + "sll(y) or x |-> sll_node{x};");
  EXPECT_EQ(box.cairn({"solve", "valid.sl", "--proof", "p", "--json"}).json("/rests_on"), "proofs");
  EXPECT_EQ(box.cairn({"certify", "valid.sl", "p"}).status, 0);
  EXPECT_EQ(box.cairn({"certify", "invalid.sl", "p"}).status, 1);
  box.write("none", R"({"cairn-proof": 2, "cases": []})");
  EXPECT_CONTAINS(box.cairn({"certify", "valid.sl", "none"}).out, "a case that the certificate lacks");
  box.write("far", R"({"cairn-proof": 2, "cases": [[99]]})");
  EXPECT_CONTAINS(box.cairn({"certify", "valid.sl", "far"}).out, "no atom 99");
  box.write("bare", box.read("p").substr(0, box.read("p").find('\n')));
  EXPECT_CONTAINS(box.cairn({"certify", "valid.sl", "bare"}).out, "it has no proof");
}

TEST(BooleanCertificates, OfVersion2StayValid) {
  const std::string stem = source_path("tests/boolean/stored/version2");
  EXPECT_EQ(Sandbox().cairn({"certify", stem + ".smt2", stem + ".proof"}).out, "true\n");
}

TEST(BooleanCertificates, AnAnswerWithoutOneSaysWhatItRestsOn) {
  const Sandbox box;
  box.write("a.smt2", std::string(kCells) + "(assert (and (pto x (node y n)) (pto x (node y (+ n 1))))) (check-sat)");
  const Outcome outcome = box.cairn({"solve", "a.smt2", "--proof", "p", "--json"});
  EXPECT_EQ(outcome.json("/rests_on"), "z3");
  EXPECT_EQ(outcome.json("/proof_checked"), "false");
  EXPECT_CONTAINS(outcome.err, "it rests on Z3 alone");
  EXPECT_FALSE(box.has("p"));
}

}  // namespace
}  // namespace cairn::harness
