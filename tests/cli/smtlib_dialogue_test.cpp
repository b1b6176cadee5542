#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kDeclarations =
    "(declare-sort L 0) (declare-heap (L L)) (declare-const x L) (declare-const y L)\n";

std::string replies_to(const std::string& commands) {
  return Sandbox().cairn({"solve", "-"}, kDeclarations + commands).out;
}

TEST(SmtlibDialogue, EachReplyComesBeforeTheNextCommand) {
  Conversation solver({"solve", "-"});
  const auto ask = [&](const std::string& command) {
    solver.send(command);
    return solver.receive();
  };
  solver.send(kDeclarations);
  EXPECT_EQ(ask("(set-option :print-success true)"), "success");
  EXPECT_EQ(ask("(assert (pto x y)) ; a comment with (\n"), "success");
  solver.send("(check-");
  EXPECT_EQ(ask("sat)"), "sat");
  EXPECT_EQ(ask("(get-value (x y))"), "((x (as @a1 L)) (y (as @a2 L)))");
  EXPECT_EQ(ask("(push 1)"), "success");
  EXPECT_EQ(ask("(assert (= x (as nil L)))"), "success");
  EXPECT_EQ(ask("(check-sat)"), "unsat");
  EXPECT_EQ(ask("(pop 1)"), "success");
  EXPECT_EQ(ask("(check-sat)"), "sat");
  EXPECT_EQ(ask("(echo \"a ) b\")"), "\"a ) b\"");
  EXPECT_EQ(ask("(exit)"), "success");
  EXPECT_EQ(solver.finish(), 0);
}

TEST(SmtlibDialogue, APipeGoesOnAfterAnErrorButAFileEnds) {
  const std::string script = std::string(kDeclarations) + "(assert (pto x z))\n(check-sat)";
  const std::string error = "(error \"line 2 column 16: 'z' is not declared\")\n";
  const Sandbox sandbox;
  sandbox.write("a.smt2", script);
  EXPECT_EQ(sandbox.cairn({"solve", "-"}, script).out, error + "sat\n");
  EXPECT_EQ(sandbox.cairn({"solve", "a.smt2"}).out, error);
  EXPECT_EQ(sandbox.cairn({"solve", "a.smt2"}).status, 2);
}

TEST(SmtlibDialogue, AModelListsConstantsAndCells) {
  EXPECT_EQ(replies_to("(assert (and (= y (as nil L)) (pto x y))) (check-sat) (get-model)"),
            "sat\n(\n  (define-fun x () L (as @a1 L))\n  (define-fun y () L (as nil L))\n"
            "  (heap\n    (pto (as @a1 L) (as nil L)))\n)\n");
  EXPECT_CONTAINS(replies_to("(check-sat) (assert false) (get-model)"), "there is no model");
}

TEST(SmtlibDialogue, AssumptionsAndResetsDoNotLast) {
  EXPECT_EQ(
      replies_to(
          "(assert (distinct x y)) (check-sat-assuming ((= x y))) (check-sat) (assert false)"
          "(reset-assertions) (declare-const x Bool) (assert x) (check-sat) (reset) (declare-const x Int) (check-sat)"),
      "unsat\nsat\nsat\nsat\n");
}

TEST(SmtlibDialogue, PureFormulasHoldOnAnyHeap) {
  EXPECT_EQ(replies_to("(assert (sep (pto x y) true)) (assert (distinct x y)) (check-sat)"), "sat\n");
  EXPECT_EQ(replies_to("(assert (sep (pto x y) (= x y) (pto y x))) (check-sat)"), "unsat\n");
}

TEST(SmtlibDialogue, WhatIsOutsideTheLogicIsUnknownWithAReason) {
  EXPECT_EQ(
      replies_to(
          "(declare-const s (Set L)) (assert (= (set.card s) 1)) (check-sat) (get-info :reason-unknown) (get-proof)"),
      "unknown\n(:reason-unknown \"the size of a set or bag is not supported\")\nunsupported\n");
}

TEST(SmtlibDialogue, JsonHasAnObjectForEachCheck) {
  const Outcome outcome = Sandbox().cairn({"solve", source_path("examples/lasso.smt2"), "--json"});
  EXPECT_EQ(outcome.verdicts(), "sat unsat");
  EXPECT_EQ(outcome.json("/model/cell_count"), "3");
  EXPECT_EQ(outcome.status, 0);
}

}  // namespace
}  // namespace cairn::harness
