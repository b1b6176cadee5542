// SV-COMP's .yml files as inputs of `analyze`.
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "harness/text.hpp"

namespace cairn::harness {
namespace {

class TaskDefinitions : public testing::Test {
 protected:
  TaskDefinitions() {
    sandbox.write("c/wide.i", "void reach_error(void); int main(void) { if (sizeof(long) == 8) reach_error(); }");
    sandbox.write("properties/unreach-call.prp", "CHECK( init(main()), LTL(G ! call(reach_error())) )\n");
    sandbox.write("properties/termination.prp", "CHECK( init(main()), LTL(F end) )\n");
    sandbox.write("properties/no-overflow.prp", "CHECK( init(main()), LTL(G ! overflow) )\n");
    for (const std::string model : {"ILP32", "LP64"}) {
      sandbox.write("c/" + model + ".yml", R"(format_version: '2.0'
input_files: 'wide.i'
properties:
  - property_file: ../properties/unreach-call.prp
    expected_verdict: false
  - property_file: ../properties/no-overflow.prp
    expected_verdict: true
  - property_file: ../properties/termination.prp
    expected_verdict: false
options:
  language: C
  data_model: )" + model);
    }
  }

  Sandbox sandbox;
};

TEST_F(TaskDefinitions, EachPropertyGetsAResultWhateverIsExpected) {
  const Outcome outcome = sandbox.cairn({"analyze", "c/ILP32.yml", "none.yml", "c/LP64.yml", "--json", "--jobs", "2"});
  EXPECT_EQ(outcome.verdicts(), "true true true error false true true");
  EXPECT_EQ(outcome.json("/label", 1), "no-overflow");
  EXPECT_EQ(outcome.json("/input", 4), "c/LP64.yml");
  EXPECT_EQ(outcome.json("/location/file", 4), "c/wide.i");
}

TEST_F(TaskDefinitions, AnOptionPicksOnePropertyWithItsEntry) {
  EXPECT_EQ(sandbox.cairn({"analyze", "c/LP64.yml", "--property", "properties/termination.prp"}).out,
            "true\n  No run from main goes on for ever, under SV-COMP's rules.\n");
  sandbox.write("two/a.c", "void other(void); int main(void) {} void start(void) { other(); }");
  sandbox.write("two/b.c", "void other(void) { for (;;); }");
  sandbox.write("two/start.prp", "CHECK( init(start()), LTL(F end) )\n");
  sandbox.write("two/t.YML", "format_version: 1.0\ninput_files: ['*.c']\nproperties: [{property_file: start.prp}]");
  EXPECT_EQ(sandbox.cairn({"analyze", "two/t.YML", "--property", "termination", "--json"}).verdicts(), "false");
}

TEST_F(TaskDefinitions, TheAdditionsOfFormatTwoPointOneChangeNothing) {
  sandbox.write("new.yml", R"(format_version: "2.1"
input_files: c/wide.i
additional_information: {task_type: verification, verification: [{property_file: none.prp}]}
properties: [{property_file: properties/unreach-call.prp}]
options: {language: C, data_model: LP64})");
  EXPECT_EQ(sandbox.cairn({"analyze", "new.yml", "--json"}).verdicts(), "false");
}

TEST_F(TaskDefinitions, FaultsHaveTheirPositions) {
  const std::string start = "format_version: '2.0'\ninput_files: c/wide.i\n";
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "t.yml:1:1: error: expected a mapping with 'format_version'"},
           {"format_version: '3.0'", "t.yml:1:17: error: Cairn reads the formats 1.0, 2.0 and 2.1"},
           {"format_version: '2.0'\ninput_files: [a.c]", "t.yml:2:15: error: there is no file 'a.c'"},
           {start + "options: {data_model: ILP16}", "t.yml:3:23: error: expected ILP32 or LP64"},
           {start + "properties:\n- expected_verdict: true", "t.yml:4:3: error: 'property_file' is missing"},
           {start + "properties: [{property_file: none.prp}]", "none.prp: error: cannot read"},
           {start + "properties: [", "this is no valid YAML"},
           {start + "properties:\n\t- property_file: a.prp", "t.yml:4:2: error: YAML is indented with spaces"},
           {start + "x: " + std::string(5000, '['), "nested too deeply"},
           {start, "the task lists no property"}}) {
    sandbox.write("t.yml", text);
    const Outcome outcome = sandbox.cairn({"analyze", "t.yml"});
    EXPECT_EQ(outcome.status, 2) << expected;
    EXPECT_CONTAINS(outcome.err, expected);
  }
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "c/LP64.yml", "c/wide.i"}).err, "names its own files");
  EXPECT_CONTAINS(sandbox.cairn({"analyze", "c/LP64.yml", "--harness", "h.c"}).err, "take one task");
}

}  // namespace
}  // namespace cairn::harness
