#include <fmt/core.h>
#include <gtest/gtest.h>

#include "harness/program.hpp"
#include "programs.hpp"

namespace cairn::viper {
namespace {

class ViperExample : public testing::TestWithParam<const char*> {
 protected:
  static std::string path(std::string_view suffix) {
    return harness::source_path(fmt::format("examples/viper/{}{}.vpr", GetParam(), suffix));
  }
  static std::string text(std::string_view suffix) { return std::string(Source::read(path(suffix)).text()); }
};

TEST_P(ViperExample, Verifies) { EXPECT_EQ(findings(text(""), {}, path("")), Findings()); }

TEST_P(ViperExample, TwinFailsAtTheMarkedLine) {
  const Findings marked = marked_findings(text("-faulty"));
  EXPECT_EQ(marked.size(), 1U);
  EXPECT_EQ(findings(text("-faulty"), {}, path("-faulty")), marked);
}

/// Each place after a line of a method's body gets a copy of the method, with `assert false` there.
TEST_P(ViperExample, FalseIsNowhereProvable) {
  const std::string original = text("");
  std::string copies = original;
  size_t points = 0;
  for (size_t start = original.find("\nmethod "); start != std::string::npos;
       start = original.find("\nmethod ", start + 1)) {
    const size_t parameters = original.find('(', start);
    const size_t end = original.find("\n}\n", start);
    for (size_t point = original.find("\n{\n", start) + 2; point <= end; point = original.find('\n', point + 1)) {
      const std::string line =
          original.substr(original.rfind('\n', point - 1), point - original.rfind('\n', point - 1));
      const auto has = [&](std::string_view word) { return line.find(word) != std::string::npos; };
      if (has("while") || has("invariant") || has("decreases") || has("goto")) continue;
      copies += fmt::format("method probe{}{}\nassert false // fails: assert.failed:assertion.false{}\n}}\n", points++,
                            original.substr(parameters, point - parameters), original.substr(point, end - point));
    }
  }
  EXPECT_GE(points, 6U);
  EXPECT_EQ(findings(copies, {}, path("")), marked_findings(copies));
}

INSTANTIATE_TEST_SUITE_P(, ViperExample,
                         testing::Values("replace", "search", "sort", "marking", "union-find", "buffers"));

}  // namespace
}  // namespace cairn::viper
