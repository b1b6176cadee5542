// Each command, on the bundled examples.
#include <gtest/gtest.h>

#include "harness/families.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

std::string example(const std::string& name) { return source_path("examples/" + name); }

// The files are as the first release wrote them, and must not change.
TEST(StoredRecording, OfVersionOneMatchesWhatWasLearnedFromIt) {
  const std::string stem = source_path("tests/formats/stored/version1");
  EXPECT_EQ(Sandbox().cairn({"match", "--json", stem + ".sl", stem + ".json"}).verdicts(), "true true true true true");
}

TEST(Check, TheTableJudgesEveryPredicate) {
  const Outcome outcome = Sandbox().cairn({"check", example("queue.sl")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_CONTAINS(outcome.out, "predicate      sat     established  garbage-free  acyclic  nonempty   determined  MEM");
  EXPECT_CONTAINS(outcome.out,
                  "broken_list    always  sometimes    sometimes     always   sometimes  sometimes   yes  no");
  EXPECT_CONTAINS(outcome.out, "queue: always alloc(q), reach(q, nil)");
  EXPECT_CONTAINS(outcome.out, "loose_segment: not DET: rules 1 and 2");
  EXPECT_CONTAINS(outcome.out, "broken_list: not CV: rule 2 does not fix 'm'");
}

TEST(Check, TheTableNamesUnusedRulesAndEmptyPredicates) {
  const Outcome outcome =
      Sandbox().cairn({"check", "-", "--json"}, "pred p(x) = x == nil || x |-> (x) * p(x); pred q() = q();");
  EXPECT_EQ(outcome.json("/predicates/0/sat"), "sometimes");
  EXPECT_EQ(outcome.json("/predicates/0/unused_rules"), "[2]");
  EXPECT_EQ(outcome.json("/predicates/1/sat"), "vacuous");
  EXPECT_EQ(outcome.json("/predicates/1/MEM"), "false");
}

TEST(Check, ACounterexampleHasRulesAFormulaAndAHeapThatMatches) {
  const Sandbox sandbox;
  const Outcome outcome =
      sandbox.cairn({"check", example("queue.sl"), "--pred", "broken_list", "--every", "established", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json("/counterexample/cell_count"), "1");
  EXPECT_EQ(outcome.json("/counterexample/rules/1/call"), "broken_list(m)");
  EXPECT_EQ(outcome.json("/counterexample/checked_by"), "match");
  const std::string heap = outcome.json("/counterexample/heap");
  EXPECT_EQ(sandbox.cairn({"match", example("queue.sl"), "-", "--pred", "broken_list"}, heap).out, "true\n");
  const std::string unfolding = outcome.json("/counterexample/unfolding");
  EXPECT_EQ(sandbox.cairn({"match", example("queue.sl"), "-", "--formula", unfolding}, heap).out, "true\n");
}

TEST(Check, ContradictoryUnfoldingsCountOnlyWhenNamed) {
  const auto ask = [](const std::string& quantifier, const std::string& property) {
    return Sandbox().cairn({"check", "-", quantifier, property}, "p <= x1 -> x1 : {x1 != x1}").out;
  };
  EXPECT_EQ(ask("--some", "CYC"), "false\n");
  EXPECT_EQ(ask("--every", "CYC"), "true\n  It holds only because there is no satisfiable unfolding.\n");
  EXPECT_CONTAINS(ask("--some", "unsat"), "It has no model.");
  EXPECT_EQ(ask("--some", "unsat and nonempty"), "false\n");
}

TEST(Check, HarrshsSpellings) {
  const auto verdict = [](const std::string& property) {
    return Sandbox().cairn({"check", "-", "--json", "--every", property}, "p <= x1 -> x2 : {x2 = x3}").verdicts();
  };
  EXPECT_EQ(verdict("SAT and EST and GF and ACYC and HASPTR and REACH[x1,x3] and ALLOC[x1] and MOD[1,2]"), "true");
  EXPECT_EQ(verdict("UNSAT or NON-EST or GARB or CYC or REACH[x2,x1] or ALLOC[x1,x2] or MOD[0,2]"), "false");
  EXPECT_EQ(verdict("TRACK[x1 : x2=x3]"), "true");
  EXPECT_EQ(verdict("TRACK[x1]"), "false");
}

TEST(Refine, TheResultHasThePropertyInEveryFormat) {
  const Sandbox sandbox;
  for (const std::string file : {"odd.sl", "odd.smt2", "odd.defs", "odd.SID"}) {
    ASSERT_EQ(sandbox.cairn({"refine", example("tree.sid"), "--prop", "cells(1 mod 2)", "-o", file}).status, 0);
    EXPECT_EQ(sandbox.cairn({"check", file, "--every", "cells(1 mod 2)"}).out, "true\n");
    EXPECT_EQ(sandbox.cairn({"check", file, "--some", "cells(0 mod 3)", "--json"}).json("/witness/cell_count"), "3");
  }
}

TEST(Refine, SplitPredicatesGetReadableNames) {
  const Outcome outcome = Sandbox().cairn({"refine", example("dll.defs"), "--prop", "nonempty"});
  EXPECT_CONTAINS(outcome.out, "pred dll_empty(x, p) =\n     x == nil;");
}

TEST(Refine, AnEmptyResultIsAWarningAndCanBeRead) {
  const Sandbox sandbox;
  const Outcome outcome = sandbox.cairn({"refine", example("tree.sid"), "--formula", "tree(x1)", "--prop", "CYC"});
  EXPECT_CONTAINS(outcome.err, "warning: no unfolding has the property");
  EXPECT_EQ(sandbox.cairn({"solve", "-"}, outcome.out).out, "unsat\n");
}

TEST(Convert, ARefusalLeavesTheOldFile) {
  const Sandbox sandbox;
  sandbox.write("out.defs", "old");
  const Outcome outcome = sandbox.cairn({"convert", example("intrusive.sl"), "-o", "out.defs"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "cannot convert to defs");
  EXPECT_EQ(sandbox.read("out.defs"), "old");
}

TEST(Solve, AnswersEachQueryOfAFile) {
  const Outcome outcome = Sandbox().cairn({"solve", example("queries.sl"), "--json"});
  EXPECT_EQ(outcome.verdicts(), "sat unsat");
  EXPECT_EQ(outcome.json("/label"), "two segments close a ring");
  EXPECT_EQ(outcome.json("/model/checked_by"), "match");
}

TEST(Solve, CountersNeedEveryStep) {
  for (const Successor successor : {Successor::recursive, Successor::circuit}) {
    const Outcome outcome = Sandbox().cairn({"solve", "-", "--json"}, binary_counter(10, successor));
    EXPECT_EQ(outcome.verdicts(), "sat");
    EXPECT_GT(std::stoul(outcome.json("/model/rule_count")), 2048U);
  }
}

TEST(Solve, AHugeWitnessIsSummarisedAndCheckedRuleByRule) {
  std::string text = "pred top(x) = t40(x); pred t0(x) = x == nil;";
  for (int height = 1; height <= 40; ++height) {
    const std::string lower = "t" + std::to_string(height - 1);
    text.append("pred t").append(std::to_string(height)).append("(x) = exists l, r: x |-> (l, r) * ");
    text.append(lower).append("(l) * ").append(lower).append("(r);");
  }
  const Outcome outcome = Sandbox().cairn({"solve", "-"}, text);
  EXPECT_CONTAINS(outcome.out, "with 1099511627775 cells");
  EXPECT_CONTAINS(outcome.out, "its derivation was checked rule by rule");
}

TEST(Match, ReadsEachFormatOfHeaps) {
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.cairn({"match", example("dll.defs"), example("heaps/dll.mdl")}).out, "true\n");
  EXPECT_EQ(sandbox.cairn({"match", example("tree.sid"), example("heaps/tree.amd")}).out, "true\n");
  EXPECT_EQ(sandbox.cairn({"match", example("intrusive.sl"), example("heaps/tasks.json"), "--pred", "run_queue"}).out,
            "true\n");
}

TEST(Match, ExplainsBothVerdicts) {
  const Outcome outcome = Sandbox().cairn({"match", example("queue.sl"), example("heaps/queue.json"),
                                           example("heaps/stale-tail.json"), "--explain", "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json("/cover/1"), R"({"cells":["a","b"],"predicate":"segment","rule":2})");
  EXPECT_EQ(outcome.json("/mismatch/cell", 1), "b");
  EXPECT_EQ(outcome.json("/mismatch/field", 1), "next");
  EXPECT_EQ(outcome.json("/mismatch/expected", 1), "null");
  EXPECT_EQ(outcome.json("/mismatch/found", 1), "c");
}

TEST(Match, PartialLeavesTheRest) {
  Arguments arguments{"match", example("intrusive.sl"), example("heaps/tasks.json")};
  EXPECT_EQ(Sandbox().cairn(arguments).out, "false\n  2 fields left over: editor->priority, backup->priority\n");
  arguments.emplace_back("--partial");
  EXPECT_EQ(Sandbox().cairn(arguments).out, "true\n");
}

TEST(Match, OneFaultyHeapDoesNotStopTheOthers) {
  const Sandbox sandbox;
  sandbox.write("three.amd", "STACK { x1 -> 0 } HEAP {} STACK {} HEAP {} STACK { x1 -> 1 } HEAP {}");
  sandbox.write("short.amd", "STACK {");
  EXPECT_EQ(sandbox.cairn({"match", example("tree.sid"), "short.amd", "three.amd", "--json", "--jobs", "2"}).verdicts(),
            "error true error false");
}

TEST(Match, ALongListNeedsNoDeepStack) {
  const Sandbox sandbox;
  sandbox.write("list.mdl", doubly_linked_list(20'000, HeapFormat::mdl));
  for (const char* formula : {"dll(x, nil)", "exists l: dlseg(x, nil, l, nil)"}) {
    const Outcome outcome = sandbox.run({"prlimit", "--stack=524288", program_path(), "match",
                                         source_path("library/dlists.sl"), "list.mdl", "--formula", formula});
    EXPECT_EQ(outcome.out, "true\n") << outcome.err;
  }
}

std::string drawn(const Sandbox& sandbox) {
  const Outcome picture = sandbox.run({"dot", "-Tsvg", "heap.dot"});
  EXPECT_EQ(picture.status, 0);
  EXPECT_EQ(picture.err, "");
  return picture.out;
}

TEST(Dot, DrawsWitnessesAndMarksMismatches) {
  const Sandbox sandbox;
  sandbox.cairn({"check", example("intrusive.sl"), "--some", "cells(2 mod 3)", "--dot", "heap.dot"});
  EXPECT_CONTAINS(drawn(sandbox), "a2: task");
  sandbox.cairn({"match", example("queue.sl"), example("heaps/stale-tail.json"), "--dot", "heap.dot"});
  EXPECT_CONTAINS(drawn(sandbox), "fill=\"#ffb3b3\"");
  sandbox.cairn({"match", source_path("library/trees.sl"), "-", "--dot", "heap.dot"},
                binary_tree(300, HeapFormat::json));
  EXPECT_CONTAINS(drawn(sandbox), "100 of 300 locations shown");
}

TEST(Dot, NamesStayText) {
  const Sandbox sandbox;
  sandbox.cairn({"match", example("tree.sid"), "-", "--dot", "heap.dot"},
                R"({"version": 1, "types": {"<b>t</b>": ["]]>", "\\N\\G"]}, "stack": {"x1": "\">];", "&amp;\n": "é"},
                    "cells": [{"at": "\">];", "type": "<b>t</b>", "fields": ["<img src=\"x\"/>", ""]}]})");
  const std::string picture = drawn(sandbox);
  for (const char* text : {"&lt;b&gt;t&lt;/b&gt;", "&lt;img src=", "\\N\\G", "&amp;amp;", "é"})
    EXPECT_CONTAINS(picture, text);
}

}  // namespace
}  // namespace cairn::harness
