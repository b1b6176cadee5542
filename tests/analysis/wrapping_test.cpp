// The executor's arithmetic on ranges against the machine's on each of their members, in a narrow width.
#include <gtest/gtest.h>

#include "analysis/execute/integers.hpp"
#include "analysis/pointer_programs.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "program/arithmetic.hpp"

namespace cairn::analysis {
namespace {

using program::Op;

/// A case of the operation: the numbers, and the terms of the operands and the result.
struct Calculation {
  Numbers numbers;
  std::array<Term, 3> terms;

  bool allows(const std::array<int64_t, 3>& values) const {
    Numbers copy = numbers;
    return std::ranges::equal(
        terms, values, [&](const Term& term, int64_t value) { return copy.assume_zero(copy.linear(term) - value); });
  }
};

/// Those in which the operation is defined.
std::vector<Calculation> cases_of(const Subject& subject, const program::Instruction& instruction, const Range& a,
                                  const Range& b, int32_t step = 1, int64_t start = 0) {
  Shapes shapes;
  Traces traces;
  Budget budget;
  const Precision precision;
  const Setting setting{subject, shapes, precision, traces, budget};
  std::vector<State> pending{subject.initial_state()};
  Numbers& numbers = pending[0].numbers;
  const Term first = numbers.term(numbers.linear(numbers.fresh(a)) * step + start);
  const Term second = numbers.fresh(b);
  std::vector<Calculation> found;
  while (!pending.empty()) {
    State state = std::move(pending.back());
    pending.pop_back();
    Cases cases(setting, state, pending);
    cases.begin();
    try {
      Integers integers(cases);
      const Term result = is_arithmetic(instruction.op) ? integers.calculate(instruction, first, second)
                                                        : integers.convert(instruction, first);
      found.push_back({state.numbers, {first, second, result}});
    } catch (const Impossible&) {
      continue;
    } catch (const Alarm&) {
      continue;
    }
  }
  return found;
}

TEST(Wrapping, EachResultOfTheMachineLiesInSomeCase) {
  const program::Program program = harness::compile_text("int main(void) { return 0; }");
  const Subject subject(program);
  size_t compared = 0;
  size_t exact = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(450); ++seed) {
    harness::Generator random(seed);
    const auto any = [&] { return static_cast<int64_t>(random.below(32)) - 16; };
    const auto range = [&] {
      const int64_t end = any();
      const auto [low, high] = std::minmax({end, random.chance(30) ? end : any()});
      return Range{low, high};
    };
    const uint32_t number = seed % 15;
    const Op op = number < 13    ? static_cast<Op>(static_cast<uint32_t>(Op::add) + number)
                  : number == 13 ? Op::truncate
                                 : Op::zero_extend;
    const program::Instruction instruction{op, static_cast<uint8_t>(op == Op::truncate ? 3 : 5), seed % 2 == 0};
    const Range a = range();
    const Range b = range();
    const std::vector<Calculation> cases = cases_of(subject, instruction, a, b);
    for (int tries = 0; tries < 12; ++tries) {
      const int64_t x = a.low + random.below(a.span() + 1);
      const int64_t y = b.low + random.below(b.span() + 1);
      const std::optional<int64_t> result =
          is_arithmetic(op) ? calculate(op, instruction.bits, x, y) : converted(instruction, x);
      if (!result) continue;
      const auto is_allowed = [&](int64_t value) {
        return std::ranges::any_of(cases, [&](const Calculation& one) { return one.allows({x, y, value}); });
      };
      ASSERT_TRUE(is_allowed(*result)) << seed << ": " << x << ", " << y;
      ++compared;
      exact += is_allowed(*result + 1) ? 0 : 1;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(exact, compared / 3));
}

TEST(Wrapping, MasksAreExactOnFewValuesAndSoundOnAll) {
  const program::Program program = harness::compile_text("int main(void) { return 0; }");
  const Subject subject(program);
  for (uint32_t seed = 0; seed < harness::seed_count(600); ++seed) {
    harness::Generator random(seed);
    const program::Instruction instruction{std::array{Op::bit_and, Op::bit_or, Op::bit_xor}.at(seed % 3), 8};
    const int32_t step = 1 << random.below(5);
    const int64_t values = 2 + random.below(random.chance(50) ? 3 : 127 / step);
    const int64_t start = INT8_MIN + static_cast<int64_t>(random.below(256 - (values - 1) * step));
    const int64_t mask = INT8_MIN + static_cast<int64_t>(random.below(256));
    const std::vector<Calculation> cases =
        cases_of(subject, instruction, {0, values - 1}, Range::of(mask), step, start);
    for (int64_t x = start; x < start + values * step; x += step) {
      const int64_t result = calculate(instruction.op, instruction.bits, x, mask).value();
      const auto is_allowed = [&](int64_t value) {
        return std::ranges::any_of(cases, [&](const Calculation& one) { return one.allows({x, mask, value}); });
      };
      ASSERT_TRUE(is_allowed(result)) << seed << ": " << x;
      ASSERT_TRUE(values > 4 || !(is_allowed(result + 1) || is_allowed(result - 1))) << seed << ": " << x;
    }
  }
}

}  // namespace
}  // namespace cairn::analysis
