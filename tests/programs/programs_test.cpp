// Each program gets the answer that its first lines state. The invariants of a proof are tested against random runs.
#include <gtest/gtest.h>

#include <filesystem>

#include "harness/generator.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "programs/program_files.hpp"

namespace cairn::harness {
namespace {

class Program : public testing::TestWithParam<ProgramFile> {
 protected:
  /// In the program's own folder, so that its options can name the files there.
  Outcome analyze(const std::string& more_options) const {
    const ProgramFile& file = GetParam();
    return sandbox_.run({"bash", "-c",
                         R"(cd "${1%/*}" && exec "$0" analyze --json "$1" --audit )" + std::to_string(seed_count(12)) +
                             " " + more_options + " " + file["options"],
                         program_path(), file.path, sandbox_.path("harness.c")});
  }

  /// By the command in the harness's first comment.
  Outcome replay() const {
    const std::string harness = sandbox_.read("harness.c");
    const size_t start = harness.find("//   cc ") + 8;
    std::string flags = harness.substr(start, harness.find(" PROGRAM.c") - start);
    if (const size_t own = flags.find("HARNESS"); own != std::string::npos) flags.replace(own, 7, "harness");
    const std::string options = GetParam()["options"] + " ";
    const std::string own_flags = options.substr(std::min(options.find("-- "), options.size() - 1) + 1);
    return sandbox_.run({"bash", "-c",
                         "gcc -w " + flags + " " + own_flags.substr(own_flags.empty() ? 0 : 1) +
                             R"( "$0" harness.c -lm -o program && ./program 2>&1)",
                         GetParam().path});
  }

  Sandbox sandbox_;
};

TEST_P(Program, GetsItsAnswer) {
  const ProgramFile& file = GetParam();
  const Outcome outcome = analyze(file["replay"].empty() ? "" : R"(--harness "$2")");
  std::string answer = outcome.json("/verdict");
  if (answer == "false") answer += "(" + outcome.json("/violation") + ")";
  ASSERT_EQ(answer, file.expected()) << file.path << ", whose verdict is " << file["verdict"] << "\n"
                                     << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.out, file["says"]);
  if (file["replay"].empty()) return;
  const Outcome native = replay();
  EXPECT_CONTAINS(native.out + native.err, file["replay"]);
}

std::string name_of_test(const testing::TestParamInfo<ProgramFile>& file) { return file.param.name; }

INSTANTIATE_TEST_SUITE_P(Programs, Program, testing::ValuesIn(program_files(false)), name_of_test);
INSTANTIATE_TEST_SUITE_P(Large, Program, testing::ValuesIn(program_files(true)), name_of_test);

}  // namespace
}  // namespace cairn::harness
