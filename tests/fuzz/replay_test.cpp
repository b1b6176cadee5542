// The inputs in inputs/TARGET/ are seeds of the fuzzers and what they found. Each name starts with the outcome.
#include <gtest/gtest.h>

#include <array>
#include <filesystem>

#include "harness/program.hpp"
#include "support/source.hpp"
#include "targets.hpp"

namespace cairn::fuzz {
namespace {

struct Target {
  const char* name;
  Outcome (*run)(std::string_view);
};

class StoredInputs : public testing::TestWithParam<Target> {};

TEST_P(StoredInputs, HaveTheOutcomesInTheirNames) {
  constexpr std::array<std::string_view, 4> kOutcomes = {"accepted", "refused", "gave_up", "skipped"};
  size_t replayed = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(harness::source_path("tests/fuzz/inputs/") + GetParam().name)) {
    const std::string name = entry.path().filename();
    SCOPED_TRACE(name);
    const Outcome outcome = GetParam().run(read_bytes(entry.path()));
    EXPECT_EQ(kOutcomes.at(static_cast<size_t>(outcome)), name.substr(0, name.find('-')));
    ++replayed;
  }
  EXPECT_GT(replayed, 0U);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, StoredInputs,
                         testing::Values(Target{"attestor", attestor}, Target{"certificates", certificates},
                                         Target{"class_files", class_files}, Target{"definitions", definitions},
                                         Target{"heaps", heaps}, Target{"ltl", ltl}, Target{"smtlib", smtlib},
                                         Target{"viper", viper}, Target{"baselines", baselines}, Target{"tasks", tasks},
                                         Target{"contract_files", contract_files}, Target{"tallies", tallies},
                                         Target{"witness_sources", witness_sources}),
                         [](const auto& instance) { return instance.param.name; });

}  // namespace
}  // namespace cairn::fuzz
