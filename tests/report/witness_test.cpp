// `analyze --witness`.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"
#include "report/witness/source_map.hpp"

namespace cairn::harness {
namespace {

class WitnessFiles : public testing::Test {
 protected:
  Outcome analyze(const std::string& text, const std::string& property = "memsafety", const std::string& file = "p.c") {
    sandbox.write(file, text);
    return sandbox.cairn({"analyze", file, "--rules", "sv-comp", "--property", property, "--witness", "out"});
  }
  /// The values of a key in the YAML file, with spaces between.
  std::string values_of(const std::string& key) const {
    const std::string yaml = sandbox.read("out/witness.yml");
    std::string values;
    for (size_t at = 0; (at = yaml.find(" " + key + ": ", at)) != std::string::npos;) {
      at += key.size() + 3;
      values += (values.empty() ? "" : " ") + yaml.substr(at, yaml.find('\n', at) - at);
    }
    return values;
  }

  Sandbox sandbox;
};

TEST_F(WitnessFiles, HaveEachInputAtItsCallAndTheStatementAtFault) {
  EXPECT_EQ(analyze(R"(int __VERIFIER_nondet_int(void); unsigned char __VERIFIER_nondet_uchar(void);
int main(void) {
  int *p = 0, n = __VERIFIER_nondet_int( /* ) */
  );
  if (n == -7 && __VERIFIER_nondet_uchar() == 200) n =
    1 + *p;
})",
                    "memsafety", "a&b.c")
                .status,
            1);
  EXPECT_EQ(values_of("type"), "function_return function_return target");
  EXPECT_EQ(values_of("line"), "4 5 5");
  EXPECT_EQ(values_of("column"), "3 42 52");
  EXPECT_EQ(values_of("value"), R"("\\result == -7" "\\result == 200")");
  EXPECT_EQ(values_of("specification"), R"x("CHECK( init(main()), LTL(G valid-deref) )")x");
  const std::string graph = sandbox.read("out/witness.graphml");
  EXPECT_CONTAINS(graph, R"(<data key="startline">3</data><data key="assumption">\result == -7;</data>)");
  EXPECT_CONTAINS(graph, ">a&amp;b.c<");
  EXPECT_CONTAINS(graph, ">" + sandbox.run({"sha256sum", "a&b.c"}).out.substr(0, 64) + "<");
}

TEST_F(WitnessFiles, CountTheLinesOfTheFileWhateverItsMarkersSay) {
  analyze(R"(# 40 "other.c"
int __VERIFIER_nondet_int(void); void reach_error(void);
int main(void) {
# 7
  int n = 0;
# 7
  if (__VERIFIER_nondet_int() == 3)
    reach_error();
})",
          "unreach-call", "p.i");
  EXPECT_EQ(values_of("line"), "7 8");
}

TEST_F(WitnessFiles, OfAnEarlierRunGoAndOtherFilesStay) {
  analyze("int main(void) { return *(int *)0; }");
  EXPECT_TRUE(sandbox.has("out/witness.yml"));
  analyze("void *malloc(unsigned long); int main(void) { malloc(1); }");
  EXPECT_FALSE(sandbox.has("out/witness.yml"));
  EXPECT_CONTAINS(sandbox.read("out/witness.graphml"), "G valid-memtrack");
  EXPECT_EQ(analyze("int main(void) {}").status, 0);
  EXPECT_FALSE(sandbox.has("out/witness.graphml"));
  sandbox.write("out/witness.yml", "mine");
  EXPECT_EQ(analyze("int main(void) {}").status, 2);
  EXPECT_EQ(sandbox.read("out/witness.yml"), "mine");
}

TEST_F(WitnessFiles, OfAnEndlessRunEndInACycle) {
  analyze("int __VERIFIER_nondet_int(void);\nint main(void) {\n  while (__VERIFIER_nondet_int());\n}", "termination");
  const std::string graph = sandbox.read("out/witness.graphml");
  EXPECT_CONTAINS(graph, R"(<data key="cyclehead">true)");
  EXPECT_CONTAINS(graph, R"(<data key="startline">3</data><data key="assumption">\result == )");
  EXPECT_FALSE(contains(graph, R"(<data key="violation">)"));
}

TEST_F(WitnessFiles, OfThreadsAreGraphmlOnly) {
  analyze(R"(#include <pthread.h>
void *work(void *p) { return *(void **)p; }
int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); })");
  EXPECT_CONTAINS(sandbox.read("out/witness.graphml"), R"(<data key="startline">2</data>)");
  EXPECT_FALSE(sandbox.has("out/witness.yml"));
}

TEST(EndlessRun, CountsOnlyTheInputsThatItShows) {
  const Sandbox sandbox;
  sandbox.write("p.c", R"(#include <stdlib.h>
int __VERIFIER_nondet_int(void);
int main(void) {
  for (char *p; (p = malloc(1)) && __VERIFIER_nondet_int() == 5;) free(p);
})");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "p.c", "--property", "termination"}).out, "repeats with its last 1 input.");
}

TEST(SourceMap, FindsTheStartOfAStatement) {
  // The place is at `P`, and its statement or condition starts at `S`.
  for (const std::string_view body :
       {"a; S = P;", "if (S + P) a;", "if (a) S = P;", "if (a) b; else S(P);", "for (a; S < P; b) c;",
        "do S = P; while (a);", "switch (a) { case 1: S = b ? c : P; }", "S x[] = {a, {b, P}};",
        "S = (struct t){a} + P;", "S = ({ a; b; }) + P;", "a = ({ b; S = P; });", "{ a; } S = \";\" /* ; */ + ';' + P;",
        "S = // ;\n#define A ;\\\n;\n P;"}) {
    const std::string text = "void f(void) { " + std::string(body) + " }";
    EXPECT_EQ(report::SourceMap("f.c", text).start_of_statement(text.find('P')), text.find('S')) << body;
  }
}

}  // namespace
}  // namespace cairn::harness
