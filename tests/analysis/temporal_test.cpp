// Temporal formulas, Java, and Attestor's files.
#include "analysis/temporal/temporal.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "analysis/pointer_programs.hpp"
#include "analysis/temporal/labels.hpp"
#include "analysis/temporal/lassos.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/program.hpp"

namespace cairn::harness {
namespace {

using testing::HasSubstr;

class TemporalExample : public testing::TestWithParam<const char*> {};

TEST_P(TemporalExample, HoldsNotVacuouslyAndItsFaultyTwinDoesNot) {
  std::ifstream table(source_path("examples/ltl/formulas.tsv"));
  std::array<std::string, 5> row;
  int tried = 0;
  while (table.peek() != EOF) {
    for (std::string& cell : row) std::getline(table, cell, &cell == &row.back() ? '\n' : '\t');
    if (row[0] != GetParam()) continue;
    ++tried;
    const auto& [file, entry, precondition, bug, formula] = row;
    Arguments call{"analyze", "--json", source_path("examples/ltl/" + file),   "--entry", entry,       "--ltl",
                   formula,   "--defs", source_path("examples/ltl/shapes.sl"), "--pre",   precondition};
    const Outcome sound = Sandbox().cairn(call);
    EXPECT_EQ(sound.status, 0) << formula << sound.out;
    EXPECT_EQ(sound.json("/warnings"), "(missing)") << formula;
    Arguments by_grammar = call;
    by_grammar.insert(by_grammar.end(), {"--domain", "grammar"});
    if (file == "lists.c") {
      EXPECT_EQ(Sandbox().cairn(by_grammar).status, 0) << formula;
    }
    call.insert(call.end(), {"--", "-DBUG=" + bug});
    EXPECT_EQ(Sandbox().cairn(call).json("/violation"), "ltl") << formula;
  }
  EXPECT_GT(tried, 0);
}

INSTANTIATE_TEST_SUITE_P(Temporal, TemporalExample, testing::Values("lists.c", "recursion.c"));
INSTANTIATE_TEST_SUITE_P(Large, TemporalExample, testing::Values("trees.c"));

TEST(Temporal, TakesTheInputFromADriverShowsItAndWarnsOfVacuity) {
  const Arguments call{"analyze", source_path("examples/ltl/lists.c"), "--driver", "main", "--entry", "reverse",
                       "--ltl"};
  const auto ask = [&](const std::string& formula) {
    Arguments arguments = call;
    arguments.push_back(formula);
    return Sandbox().cairn(arguments);
  };
  EXPECT_EQ(ask("F visited(y) & G acyclic").status, 0);
  EXPECT_THAT(ask("G preserved").out,
              testing::AllOf(HasSubstr("x = a1"), HasSubstr("a1 |-> item{.next = a2}"), HasSubstr("the end")));
  EXPECT_THAT(ask("F (X terminated -> x == y)").err, HasSubstr("vacuously: an occurrence of 'x == y'"));
  EXPECT_THAT(ask("G nxt == null").err, HasSubstr("did you mean 'next'"));
  EXPECT_THAT(ask("F at(nowhere)").err, HasSubstr("no label 'nowhere'"));
}

TEST(Temporal, ACallThatNeverReturnsDoesNotTerminate) {
  const Sandbox sandbox;
  sandbox.write("p.c",
                "void spin(int n) { while (n == 1) {} if (n > 1) spin(n - 1); }\nvoid run(int n) {\n  spin(n);\n}\n");
  EXPECT_EQ(sandbox.cairn({"analyze", "p.c", "--entry", "run", "--ltl", "F terminated"}).status, 1);
  EXPECT_EQ(sandbox.cairn({"analyze", "p.c", "--entry", "run", "--ltl", "F terminated", "--", "-Dwhile=if"}).status, 0);
  sandbox.write("q.c", "void spin(void) { spin(); }\nvoid run(void) {\n  spin();\n}\n");
  EXPECT_EQ(sandbox.cairn({"analyze", "q.c", "--entry", "run", "--ltl", "F terminated"}).status, 1);
}

TEST(Temporal, NoProofContradictsTheRunsOnSmallInputs) {
  constexpr std::array kAtoms = {"x == y",  "x.a == null",           "reaches(x, y)", "isReachable(x, null, [a])",
                                 "acyclic", "garbage_free(x, y, z)", "x != null",     "terminated"};
  constexpr std::array kFrames = {"G (# -> #)", "G (# | X #)", "F (# & G !#)", "G (# -> F !#)",
                                  "!# U (# | terminated)"};
  size_t proved = 0;
  const uint32_t seeds = seed_count(12);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed);
    const std::string source = pointer_prelude() + pointer_function(seed, "run", false, 0);
    const program::Program program =
        compile_text(source, "run", {.allocation_may_fail = false, .marks_statements = true});
    for (std::string text : kFrames) {
      while (text.find('#') != std::string::npos) text.replace(text.find('#'), 1, kAtoms[random.below(kAtoms.size())]);
      const ltl::Formula formula = ltl::parse(text);
      Budget budget;
      const analysis::StagedProgram staged(program, {.function = program.entry, .keeps_garbage = true}, &formula,
                                           budget);
      if (!analysis::proves_formula(staged, formula, 60000, budget)) continue;
      ++proved;
      const analysis::Subject subject(staged.program);
      EXPECT_FALSE(analysis::Lassos(staged, subject, formula, budget).search(60000)) << text << source;
    }
  }
  EXPECT_TRUE(seen_more_than(proved, seeds / 2));
}

TEST(Temporal, NoProofAboutAnInputContradictsTheRunsInEitherDomain) {
  constexpr std::array kAtoms = {
      "reaches(x, @node)", "isReachable(y, null, [a])", "reaches(x, z, [a])",    "acyclic", "preserved",
      "visited",           "@old.a == @node.a",         "garbage_free(x, y, z)", "tree(x)", "y == @node",
      "terminated"};
  constexpr std::array kFrames = {"G #", "G (# -> #)", "G (# -> X #)", "F #", "G (# -> G #)", "G (!# | !#)"};
  constexpr std::array kInputs = {"list", "tree", "whole_dlist"};
  const Definitions definitions = pointer_shapes();
  std::array<size_t, 2> proved{};
  const uint32_t seeds = seed_count(6);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed);
    const std::string source = pointer_prelude() + pointer_function_with_input(seed);
    const program::Program program =
        compile_text(source, "run", {.allocation_may_fail = false, .marks_statements = true});
    const analysis::Precondition input{definitions,
                                       {definitions.call_of(definitions.find_predicate(kInputs[seed % 3]))}};
    for (std::string text : kFrames) {
      while (text.find('#') != std::string::npos) text.replace(text.find('#'), 1, kAtoms[random.below(kAtoms.size())]);
      const ltl::Formula formula = ltl::parse(text);
      const bool by_grammar = random.chance(50);
      Budget budget;
      const analysis::StagedProgram staged(
          program,
          {.input = input,
           .function = program.entry,
           .keeps_garbage = true,
           .domains = by_grammar ? analysis::DomainChoice::grammar : analysis::DomainChoice::forest},
          &formula, budget);
      bool holds = false;
      budget.attempt(600000, [&] { holds = analysis::proves_formula(staged, formula, 600000, budget); });
      if (!holds) continue;
      ++proved[by_grammar ? 1 : 0];
      const analysis::Subject subject(staged.program);
      EXPECT_FALSE(analysis::Lassos(staged, subject, formula, budget).search(100000)) << seed << " " << text << source;
    }
  }
  EXPECT_TRUE(seen_more_than(std::min(proved[0], proved[1]), seeds / 3));
}

TEST(Temporal, SaysWhenThePreconditionWasInferred) {
  const Sandbox sandbox;
  sandbox.write("p.c", R"c(#include <stdlib.h>
struct item { int key; struct item *next; };
struct item *done;
void drain(struct item *x) {
  while (x) { struct item *next = x->next; x->next = done; done = x; x = next; }
}
int main(void) {
  for (int length = 0; length < 5; ++length) {
    struct item *x = 0;
    for (int i = 0; i < length; ++i) { struct item *c = malloc(sizeof *c); *c = (struct item){i, x}; x = c; }
    drain(x);
  }
})c");
  sandbox.write(
      "list.sl",
      "struct item { struct item *next; };\npred list(item *x) = x == nil || exists n: x |-> item{n} * list(n);");
  ASSERT_EQ(sandbox.cairn({"run", "p.c", "--record", "heaps"}).status, 0);
  const Outcome outcome =
      sandbox.cairn({"analyze", "p.c", "--entry", "drain", "--infer-pre", "heaps", "--defs", "list.sl", "--json",
                     "--ltl", "F (terminated & list(done) & reaches(done, @node))", "--ltl", "F visited(x)"});
  EXPECT_EQ(outcome.verdicts(), "true false");
  EXPECT_THAT(outcome.out, HasSubstr("\"inferred_precondition\""));
  EXPECT_THAT(sandbox.cairn({"analyze", "p.c", "--entry", "drain", "--infer-pre", "heaps"}).out,
              testing::AllOf(testing::StartsWith("true"), HasSubstr("precondition was inferred")));
  EXPECT_THAT(sandbox.cairn({"analyze", "p.c", "--entry", "main", "--infer-pre", "heaps"}).err,
              HasSubstr("no heap was recorded at the entry of 'main'"));
  EXPECT_THAT(sandbox.cairn({"analyze", "p.c", "--entry", "drain", "--defs", "list.sl", "--pre", "list(xs)"}).err,
              HasSubstr("says nothing of its parameter 'x'"));
}

TEST(Java, IsAnalysedFromSourcesAndFromClassFiles) {
  const Sandbox sandbox;
  const std::string source = source_path("examples/ltl/Lists.java");
  const Outcome faulty = sandbox.cairn({"analyze", source, "--entry", "countPairs"});
  EXPECT_THAT(faulty.out, HasSubstr("Lists.java:20:1: error: a read through a null pointer"));
  ASSERT_EQ(sandbox.run({"javac", "-g", "-d", ".", source}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Lists.class"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Lists.class", "--property", "termination"}).status, 0);
  EXPECT_EQ(sandbox
                .cairn({"analyze", "--json", "Lists.class", "--driver", "main", "--entry", "reverse", "--ltl",
                        "F visited(x)", "--ltl", "G preserved"})
                .verdicts(),
            "true false");
  sandbox.write("Cut.class", sandbox.read("Lists.class").substr(0, 200));
  EXPECT_THAT(sandbox.cairn({"analyze", "Cut.class"}).err, HasSubstr("cut short"));
  sandbox.write("Broken.java", "class Broken {\n  int x = y;\n}\n");
  EXPECT_THAT(sandbox.cairn({"analyze", "Broken.java"}).err, HasSubstr("Broken.java:2:1: error: cannot find symbol"));
}

TEST(Java, ComputesAsTheVirtualMachineDoes) {
  const Sandbox sandbox;
  sandbox.write("Sums.java", R"(class Sums {
    static int total = 3;
    int value;
    int twice() { return value += value; }
    static int pick(int n) { switch (n) { case 1: return 5; case 2: return 6; case 3: return 8; default: return -n; } }
    static int far(int n) { switch (n) { case -7: return 1; case 70000: return 2; default: return 3; } }
    public static void main(String[] args) {
      Sums sums = new Sums();
      sums.value = 1 << 33;
      int i = 0;
      do total += pick(i) * sums.twice(); while (++i <= 4);
      System.out.println(total);
      assert total == 139 && -total / 7 % 4 == -3 && (-total >>> 28 ^ total >> 1) == 74 && far(70000) + far(-7) + far(i) == 6;
      assert Integer.MAX_VALUE + i < 0 && !(i > 5) && i >= 5;
    }
    static void wrong() { main(null); assert total != 139; }
    static void array() { long[] a = new long[2]; a[0]++; }
  })");
  ASSERT_EQ(sandbox.run({"javac", "-g", "Sums.java"}).status, 0);
  ASSERT_EQ(sandbox.run({"java", "-ea", "Sums"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Sums.class", "--property", "unreach-call"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Sums.class", "--property", "unreach-call", "--entry", "wrong"}).status, 1);
  EXPECT_THAT(sandbox.cairn({"analyze", "Sums.class", "--entry", "array"}).out,
              HasSubstr("Sums.java:17: the bytecode 0x2f is not supported"));
}

TEST(Java, PrintingFollowsItsReferences) {
  const Sandbox sandbox;
  sandbox.write("Prints.java", R"(class Prints {
    static void fine() { System.out.println(1); }
    static void stream() { java.io.PrintStream out = null; out.println(1); }
    static void letters() { char[] text = null; System.out.println(text); }
  })");
  ASSERT_EQ(sandbox.run({"javac", "-g", "Prints.java"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Prints.class", "--entry", "fine"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"analyze", "Prints.class", "--entry", "stream"}).status, 1);
  EXPECT_EQ(sandbox.cairn({"analyze", "Prints.class", "--entry", "letters"}).status, 3);
}

TEST(Attestor, SettingsNameTheMethodTheGrammarTheInputAndTheFormulas) {
  const Sandbox sandbox;
  sandbox.write("Cell.java",
                R"(class Cell {
  Cell link;
  static void walk(Cell head) { for (Cell at = head; at != null; at = at.link) {} }
  static void skip(Cell head) { for (Cell at = head; at != null; at = at.link.link) {} }
})");
  ASSERT_EQ(sandbox.run({"javac", "-g", "-d", "classes", "Cell.java"}).status, 0);
  sandbox.write("input.json",
                R"({"nodes": [{"type": "NULL", "number": 1}, {"type": "Cell", "number": 1},], "externals": [],
    "variables": [{"name": "null", "target": 0}, {"name": "@parameter0:", "target": 1,}], "selectors": [],
    "hyperedges": [{"label": "RefSLList", "tentacles": [1, 0]},]}})");
  const std::string method = "# a comment\r\n--classpath classes --class \"Cell\"\r\n-m walk -ngc -a\r\n";
  sandbox.write("list.attestor",
                method +
                    "-pg SLList --rename ListNode=Cell next=link --initial input.json\n"
                    "-mc \"G {L(RefSLList)}\" -mc \"(GF {terminated} -> F {visited(at)})\" -mc \"G {at != null}\"");
  EXPECT_EQ(sandbox.cairn({"analyze", "--json", "list.attestor", "--root", "."}).verdicts(), "true true false");
  EXPECT_EQ(sandbox.cairn({"analyze", "--json", "list.attestor", "--root", ".", "--property", "memsafety"}).verdicts(),
            "true");
  sandbox.write("ring.sid", "Seg(a{Cell}, !b{Cell}) <= a.link -> b <= m{Cell} | Seg(a, m) * Seg(m, b);");
  sandbox.write("ring.heap", "F(@parameter0:{Cell}) <= x{Cell} | Seg(x, x) * x = @parameter0:;");
  sandbox.write("ring.attestor", method + "-sid ring.sid -ih ring.heap");
  EXPECT_EQ(sandbox
                .cairn({"analyze", "--json", "ring.attestor", "--root", ".", "--ltl", "F terminated", "--ltl",
                        "F visited(at)"})
                .verdicts(),
            "false true");
  // The index of a list is one less than its length.
  const std::string nodes = R"("nodes": [{"type": "NULL", "number": 1}, {"type": "Cell", "number": 2}])";
  const std::string rule = R"({"nonterminal": "N", "index": %s, "rules": [{)" + nodes + R"(, "externals": [1],
    "variables": [], "selectors": [{"label": "link", "origin": 1, "target": %d}], "hyperedges": [%s]}]})";
  const auto with = [](std::string text, std::initializer_list<const char*> parts) {
    for (const char* part : parts) text.replace(text.find('%'), 2, part);
    return text;
  };
  sandbox.write("counted.json",
                "[" + with(rule, {R"(["Z"])", "0", ""}) + "," +
                    with(rule, {R"j(["s", "()"])j", "2", R"j({"label": "N", "index": ["()"], "tentacles": [2]})j"}) +
                    "]");
  const auto verdict_for = [&](const char* index) {
    sandbox.write("some.json", with("{" + nodes + R"(, "externals": [], "variables": [{"name": "head", "target": 1}],
      "selectors": [], "hyperedges": [{"label": "N", "index": %s, "tentacles": [1]}]})",
                                    {index}));
    sandbox.write("indexed.attestor", "-cp classes -c Cell -m skip -g counted.json -i some.json --indexed");
    return sandbox.cairn({"analyze", "--json", "indexed.attestor", "--root", ".", "--property", "memsafety"})
        .verdicts();
  };
  EXPECT_EQ(verdict_for(R"(["s", "Z"])"), "true");
  EXPECT_EQ(verdict_for(R"(["s", "_X"])"), "false");
  EXPECT_EQ(verdict_for(R"(["t", "Z"])"), "unknown");
  sandbox.write("wrong.attestor", method + "--intial input.json");
  EXPECT_THAT(sandbox.cairn({"analyze", "wrong.attestor"}).err,
              HasSubstr("wrong.attestor:4:1: error: Attestor has no such option; did you mean '--initial'"));
}

}  // namespace
}  // namespace cairn::harness
