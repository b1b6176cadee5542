// Both algorithms of `match` against the fixed point over sub-heaps.
#include <gtest/gtest.h>

#include "formats/heap_file.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/match_oracle.hpp"
#include "harness/text.hpp"
#include "match/matcher.hpp"
#include "report/logic/matching.hpp"

namespace cairn::harness {
namespace {

using match::Algorithm;
using match::Extent;

constexpr int kStacksPerHeap = 4;

struct Tally {
  uint32_t holds = 0;
  uint32_t fails = 0;
  uint32_t linear = 0;
};

void compare(const Definitions& definitions, const Formula& formula, const Heap& heap, const MatchOracle& oracle,
             Tally& tally) {
  std::vector<Value> stack(heap.stack.size());
  std::ranges::transform(heap.stack, stack.begin(), &StackVariable::value);
  ++(oracle.holds(stack) ? tally.holds : tally.fails);
  for (const Algorithm algorithm : {Algorithm::best, Algorithm::general}) {
    Budget budget;
    match::Matcher matcher(definitions, formula, budget, algorithm);
    for (const Extent extent : {Extent::whole, Extent::partial}) {
      const match::Result result = matcher.match(heap, extent, budget);
      ASSERT_EQ(result.holds, extent == Extent::whole ? oracle.holds(stack) : oracle.holds_on_part(stack))
          << (algorithm == Algorithm::best ? "best" : "general") << (extent == Extent::whole ? "\n" : ", partial\n")
          << show(definitions, formula) << write_json_heap(heap);
      // Explanations index into the heap and the rules, which the sanitizers watch.
      const report::Report report = report::of_match(definitions, formula, heap, result, {true, false, true});
      ASSERT_TRUE(result.holds || !report.details.empty());
    }
  }
}

Tally compare_on_seeds(Shape shape, uint32_t usual_seeds) {
  shape.parameters = 2;
  Tally tally;
  for (uint32_t seed = 0; seed < seed_count(usual_seeds) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Generator random(seed, shape);
    const Definitions definitions = random.definitions();
    const Formula formula = random.chance(70) ? definitions.call_of({0}) : random.formula(definitions, 2);
    Budget budget;
    tally.linear += match::classify(definitions, definitions.reachable_from(formula), budget)[{0}].linear ? 1 : 0;
    const Heap heap = interesting_heap(random, definitions, formula);
    Heap asked = heap;
    // The oracle knows the values that occur in the heap and its stack, and the start of each record.
    const MatchOracle oracle(definitions, formula, heap);
    for (int round = 0; round < kStacksPerHeap && !asked.stack.empty(); ++round) {
      compare(definitions, formula, asked, oracle, tally);
      const uint32_t changed = random.below(asked.stack.size());
      Value& value = asked.stack[changed].value = random.value(heap, formula.variables[changed + 1].sort);
      if (!Features::of(definitions, formula).field_addresses) value.offset = 0;
    }
    if (asked.stack.empty()) compare(definitions, formula, asked, oracle, tally);
  }
  EXPECT_TRUE(seen_more_than(tally.holds, usual_seeds / 5));
  EXPECT_TRUE(seen_more_than(tally.fails, usual_seeds / 5));
  return tally;
}

TEST(MatchOracle, AnyPointerDefinitions) { compare_on_seeds({}, 80); }

TEST(MatchOracle, RecursionThatConsumesLittle) { compare_on_seeds({.existentials = 1, .cells = 1, .calls = 3}, 60); }

TEST(MatchOracle, DeterministicDefinitions) {
  EXPECT_TRUE(seen_more_than(compare_on_seeds({.guarded = true}, 100).linear, 30U));
}

TEST(MatchOracle, SingleFields) {
  compare_on_seeds({.existentials = 1, .single_fields = true}, 60);
  compare_on_seeds({.single_fields = true, .guarded = true}, 40);
}

TEST(MatchOracle, FieldAddresses) {
  compare_on_seeds({.predicates = 2, .existentials = 1, .single_fields = true, .field_addresses = true}, 20);
  compare_on_seeds({.predicates = 2, .field_addresses = true, .guarded = true}, 20);
}

TEST(MatchOracle, Arithmetic) {
  compare_on_seeds({.integers = true, .consuming = true}, 40);
  compare_on_seeds({.integers = true, .consuming = true, .guarded = true}, 40);
}

}  // namespace
}  // namespace cairn::harness
