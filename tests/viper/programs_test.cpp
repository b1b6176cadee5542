// Each file of programs/ has exactly the errors that it marks.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "harness/program.hpp"
#include "programs.hpp"

namespace cairn::viper {
namespace {

std::vector<std::string> program_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(harness::source_path("tests/viper/programs")))
    names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& program) {
  std::string name = program.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

class ViperProgram : public testing::TestWithParam<std::string> {};

TEST_P(ViperProgram, FailsWhereItIsMarked) {
  const Source source = Source::read(harness::source_path("tests/viper/programs/" + GetParam() + ".vpr"));
  expect_as_marked(std::string(source.text()));
}

INSTANTIATE_TEST_SUITE_P(, ViperProgram, testing::ValuesIn(program_names()), test_name);

}  // namespace
}  // namespace cairn::viper
