// The programs of docs/library.md print what the block after each of them shows.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "harness/program.hpp"

namespace cairn::harness {
namespace {

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> blocks_of(const std::string& path) {
  std::vector<Block> blocks;
  std::ifstream page(path);
  bool inside = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3)});
    } else if (inside) {
      blocks.back().text += line + "\n";
    }
  }
  return blocks;
}

void expect_examples_to_run(const std::string& language, const Arguments& flags) {
  const std::vector<Block> blocks = blocks_of(source_path("docs/library.md"));
  const std::string libraries = std::filesystem::path(CAIRN_LIBRARY).parent_path();
  int examples = 0;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i].language != language) continue;
    ++examples;
    const Sandbox sandbox;
    sandbox.write("example", blocks[i].text);
    Arguments compile{CAIRN_COMPILER, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I" + source_path("include")};
    compile.insert(compile.end(), flags.begin(), flags.end());
    compile.insert(compile.end(), {"example", "-L" + libraries, "-Wl,-rpath," + libraries, "-lcairn", "-pthread"});
    if (!std::string_view(CAIRN_SANITIZER).empty()) compile.emplace_back(CAIRN_SANITIZER);
    const Outcome compiled = sandbox.run(compile);
    ASSERT_EQ(compiled.status, 0) << compiled.err;
    const Outcome outcome = sandbox.run({"./a.out"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, blocks.at(i + 1).text);
  }
  EXPECT_GT(examples, 0);
}

TEST(LibraryExamples, InCpp) { expect_examples_to_run("cpp", {"-xc++", "-std=c++17"}); }
TEST(LibraryExamples, InC) { expect_examples_to_run("c", {"-xc", "-std=c99"}); }

}  // namespace
}  // namespace cairn::harness
