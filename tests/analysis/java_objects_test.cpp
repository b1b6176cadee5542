// Casts, virtual calls, generic containers, records and arrays, against the virtual machine.
#include <gtest/gtest.h>

#include <sstream>

#include "harness/program.hpp"
#include "harness/text.hpp"
#include "support/source.hpp"

namespace cairn::harness {
namespace {

TEST(LargeJava, EachMethodGetsTheVerdictsThatItsRunsBearOut) {
  const Sandbox sandbox;
  const std::string source = source_path("tests/analysis/java/Kinds.java");
  ASSERT_EQ(sandbox.run({"javac", "-g", "-d", ".", source, source_path("tests/analysis/java/RunKinds.java")}).status,
            0);
  const std::string events = "\n" + sandbox.run({"java", "-ea", "-cp", ".", "RunKinds"}).out;
  std::istringstream lines(read_bytes(source));
  int methods = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!contains(line, "static void ")) continue;
    const size_t start = line.find("void ") + 5;
    const std::string name = line.substr(start, line.find('(') - start);
    std::string safe;
    std::string passes;
    std::istringstream(line.substr(line.find("//") + 2)) >> safe >> passes;
    SCOPED_TRACE(name);
    EXPECT_EQ(contains(events, "\n" + name + " throws"), safe == "false");
    EXPECT_EQ(contains(events, "\n" + name + " asserts"), passes == "false");
    const auto ask = [&](const char* property) {
      return sandbox.cairn(
          {"analyze", "Kinds.class", "--entry", name, "--property", property, "--audit", "8", "--json"});
    };
    const Outcome safety = ask("memsafety");
    EXPECT_EQ(safety.verdicts(), safe);
    if (safe == "unknown") {
      EXPECT_CONTAINS(safety.json("/reason"), "is not supported");
    } else if (safe == "true") {
      EXPECT_EQ(ask("unreach-call").verdicts(), passes);
    } else if (name == "dividesByZero") {
      EXPECT_CONTAINS(ask("unreach-call").json("/reason"), "is divided by 0; that throws an exception");
    }
    ++methods;
  }
  EXPECT_GT(methods, 20);
}

}  // namespace
}  // namespace cairn::harness
