// Long inputs get the answers of short ones. Where cost is compared, it is in steps, which are the same everywhere.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"
#include "limits/inputs.hpp"

namespace cairn::harness {
namespace {

TEST(Growth, LeftRecursionMatchesInLinearlyManySteps) {
  const Sandbox box;
  box.write("left.sl", R"(struct node { node *next; };
    pred left(node *x, node *y) = x == y || exists u: left(x, u) * u |-> node{y};
    pred open(node *x) = exists y: left(x, y);
    pred twice(node *x, node *y) = exists u: left(x, u) * left(u, y) * u != x;)");
  for (const char* predicate : {"left", "open"}) {
    const auto steps = [&](size_t cells) {
      box.write("list.mdl", list_heap(cells));
      const Outcome outcome = box.cairn({"match", "left.sl", "list.mdl", "--pred", predicate, "--stats", "--json"});
      EXPECT_EQ(outcome.verdicts(), "true");
      return std::stoull(outcome.json("/stats/steps"));
    };
    EXPECT_LT(steps(3000), 15 * steps(300)) << predicate;
  }
  EXPECT_EQ(box.cairn({"match", "left.sl", "list.mdl", "--pred", "twice", "--json"}).verdicts(), "true");
  std::string with_garbage = list_heap(200);
  box.write("list.mdl", with_garbage.insert(with_garbage.size() - 2, ", 0x2 |-> node(0x2)"));
  for (const char* predicate : {"left", "open"})
    EXPECT_EQ(box.cairn({"match", "left.sl", "list.mdl", "--pred", predicate, "--json"}).verdicts(), "false");
}

TEST(Growth, QuestionsAmongManyPredicatesAreAnsweredAndCertified) {
  const Sandbox box;
  const std::string definitions =
      numbered("pred other@(x) = x == nil;\n", 100) + kSegments + "pred list(node *x) = ls(x, nil);\n";
  box.write("valid.sl", definitions + "prove other7(x) |- other70(x); prove ls(x, y) * list(y) |- list(x);");
  EXPECT_EQ(box.cairn({"solve", "valid.sl", "--proof", "valid.proof", "--json"}).verdicts(), "valid valid");
  EXPECT_EQ(box.cairn({"certify", "valid.sl", "valid.proof", "--json"}).verdicts(), "true");
  box.write("invalid.sl", definitions + "prove other7(x) |- other70(x); prove ls(x, y) * list(y) |- list(y);");
  EXPECT_EQ(box.cairn({"solve", "invalid.sl", "--json"}).verdicts(), "valid invalid");
  EXPECT_EQ(box.cairn({"certify", "invalid.sl", "valid.proof", "--json"}).verdicts(), "false");
  const Outcome table = box.cairn({"check", "valid.sl", "--json"});
  EXPECT_EQ(table.json("/predicates/99/name") + " " + table.json("/predicates/99/nonempty"), "other99 never");
  EXPECT_EQ(table.json("/predicates/101/name") + " " + table.json("/predicates/101/nonempty"), "list sometimes");
}

TEST(Growth, AnEntailmentIsCheckedInLinearlyManySteps) {
  const Sandbox box;
  const auto steps = [&](size_t cells) {
    box.write("cells.sl", fmt::format("{}prove {}x{} == nil |- ls(x0, nil);", kSegments,
                                      numbered("x@ |-> node{x$} * ", cells), cells));
    const Outcome outcome = box.cairn({"solve", "cells.sl", "--stats", "--json"});
    EXPECT_EQ(outcome.verdicts(), "valid");
    return std::stoull(outcome.json("/stats/steps"));
  };
  EXPECT_LT(steps(4000), 15 * steps(400));
}

TEST(Growth, EasyEntailmentsNeedNoTestsOnSmallModels) {
  const Sandbox box;
  for (const char* query :
       {"dlseg(a, nil, b, c) * dll(c, b) |- dll(a, nil)", "nested_lseg(x, y) * nested_list(y) |- nested_list(x)"}) {
    box.write("easy.sl", fmt::format("import <lists>; import <dlists>; prove {};", query));
    const Outcome outcome = box.cairn({"solve", "easy.sl", "--stats", "--json"});
    EXPECT_EQ(outcome.verdicts() + " " + outcome.json("/proof_checked"), "valid true") << query;
    EXPECT_LT(std::stoull(outcome.json("/stats/steps")), 3000U) << query;
  }
}

TEST(Growth, ManyPredicatesGetTheirFoldingRulesAndShortLabels) {
  const Sandbox box;
  box.write("many.sl", numbered("pred p@(x) = x == nil || exists n: x |-> (n) * p@(n);\n", 100));
  const Outcome segments = box.cairn({"convert", "many.sl", "--segments", "--to", "sl"});
  EXPECT_EQ(segments.err, "");
  EXPECT_CONTAINS(segments.out, "|- p99_with_hole(");
  EXPECT_CONTAINS(box.cairn({"convert", "many.sl", "--to", "attestor"}).out, R"("nonterminal": "PDV")");
}

TEST(Growth, ALongCFunctionKeepsItsMeaning) {
  const Sandbox box;
  const auto verdict_if_sum_is = [&](int sum) {
    box.write("long.c", "#include <stdlib.h>\nint main(void) { int sum = 0, *p;\n" +
                            numbered("p = malloc(sizeof *p); *p = @ % 2 ? sum + 1 : sum + (sum >= 0 && p) * 2;\n"
                                     "for (int i = 0; i < 1; i++) sum = *p; free(p);\n",
                                     60) +
                            "if (sum != " + std::to_string(sum) + ") free(p); }");
    return box.cairn({"analyze", "long.c", "--json", "--malloc-never-fails"}).verdicts();
  };
  EXPECT_EQ(verdict_if_sum_is(90), "true");
  EXPECT_EQ(verdict_if_sum_is(91), "false");
}

TEST(Growth, ALongCFileMayEndItsLinesInAnyWay) {
  const Sandbox box;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    box.write("lines.c", repeated(fmt::format("int a;{}", end), 2000) + fmt::format("int b = c;{0}int d;{0}", end));
    EXPECT_CONTAINS(box.cairn({"analyze", "lines.c"}).err,
                    "2001:9: error: use of undeclared identifier 'c'\n  int b = c;\n");
  }
}

TEST(Growth, PositionsAreRightFarIntoAFile) {
  EXPECT_CONTAINS(definition_error(numbered("pred p@(x) = emp; // é\r\n", 500) + repeated("/*é*/", 500) + "pred ?"),
                  "501:2506: ");
}

}  // namespace
}  // namespace cairn::harness
