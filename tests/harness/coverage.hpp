// Checks that the random cases of a test were of the kinds that it is meant for. With fewer than the usual seeds that
// is a matter of chance, so it is not asked.
#pragma once

#include <gtest/gtest.h>

#include <concepts>
#include <utility>

#include "harness/generator.hpp"

namespace cairn::harness {

testing::AssertionResult seen_at_least(std::integral auto cases, std::integral auto least) {
  constexpr uint32_t kAny = 1000;
  if (seed_count(kAny) < kAny || std::cmp_greater_equal(cases, least)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "only " << cases << " cases were seen, and " << least << " are needed";
}

testing::AssertionResult seen_more_than(std::integral auto cases, std::integral auto few) {
  return seen_at_least(cases, few + 1);
}

}  // namespace cairn::harness
