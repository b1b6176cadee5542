// The relations between integers against the sets of their points, and against Z3 where those are too many.
#include "analysis/numeric/numbers.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "smt/arithmetic.hpp"

namespace cairn::analysis {
namespace {

constexpr size_t kIntegers = 3;
using Tuple = std::array<int64_t, kIntegers>;
/// A coefficient for each integer, and a constant.
using Form = std::array<int64_t, kIntegers + 1>;

Form random_form(harness::Generator& random, int64_t scale = 1) {
  Form form{};
  for (int64_t& coefficient : form) coefficient = random.chance(25) ? 0 : static_cast<int64_t>(random.below(7)) - 3;
  form.back() *= scale;
  return form;
}

int64_t value_of(const Form& form, const Tuple& tuple) {
  return std::inner_product(tuple.begin(), tuple.end(), form.begin(), form.back());
}

/// Three integers, with what the numbers know of them.
struct Triple {
  Linear expression(const Form& form) const {
    Linear sum = form.back();
    for (size_t i = 0; i < kIntegers; ++i) sum.add(numbers.linear(terms[i]), form[i]);
    return sum;
  }

  bool allow(const Tuple& tuple) const {
    Numbers copy = numbers;
    for (size_t i = 0; i < kIntegers; ++i) {
      if (!copy.assume_zero(copy.linear(terms[i]) - tuple[i])) return false;
    }
    return true;
  }

  void project() { numbers.keep(std::array{terms.data(), &terms[1], &terms[2]}); }

  std::vector<Pairing> pairings_with(const Triple& other) {
    std::vector<Pairing> pairings;
    pairings.reserve(kIntegers);
    for (size_t i = 0; i < kIntegers; ++i) pairings.push_back({&terms[i], other.terms[i], Range::all(32)});
    return pairings;
  }

  Numbers numbers;
  std::array<Term, kIntegers> terms;
};

/// Random assumptions and assignments, made on the numbers and on each point.
std::pair<Triple, std::set<Tuple>> random_integers(harness::Generator& random) {
  Triple integers;
  std::set<Tuple> points;
  for (Term& term : integers.terms) term = integers.numbers.fresh({-3, 4});
  for (int64_t code = 0; code < 512; ++code) points.insert({code % 8 - 3, code / 8 % 8 - 3, code / 64 - 3});
  for (uint32_t steps = 1 + random.below(5); steps-- > 0;) {
    const Form form = random_form(random);
    const uint32_t kind = random.below(6);
    const size_t target = random.below(kIntegers);
    std::set<Tuple> next;
    for (Tuple point : points) {
      const int64_t value = value_of(form, point);
      if (kind >= 4) point[target] = value;
      if (kind >= 4 || (kind <= 1 ? value >= 0 : (value == 0) == (kind == 2))) next.insert(point);
    }
    if (next.empty()) continue;
    points = std::move(next);
    const Linear expression = integers.expression(form);
    Numbers& numbers = integers.numbers;
    if (kind >= 4) integers.terms[target] = numbers.term(expression);
    EXPECT_TRUE(kind >= 4 || (kind <= 1   ? numbers.assume(expression)
                              : kind == 2 ? numbers.assume_zero(expression)
                                          : numbers.assume_nonzero(expression)));
  }
  integers.project();
  return {std::move(integers), std::move(points)};
}

TEST(Numbers, KeepEachPointAndClaimOnlyWhatHoldsOfAll) {
  size_t tight = 0;
  const uint32_t seeds = harness::seed_count(150);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    harness::Generator random(seed);
    const auto [integers, points] = random_integers(random);
    for (const Tuple& point : points) ASSERT_TRUE(!random.chance(20) || integers.allow(point)) << seed;
    const Form form = random_form(random);
    std::set<int64_t> values;
    for (const Tuple& point : points) values.insert(value_of(form, point));
    const Linear expression = integers.expression(form);
    ASSERT_TRUE(integers.numbers.maximum(expression) >= *values.rbegin()) << seed;
    ASSERT_TRUE(*values.begin() >= 0 || !integers.numbers.holds(expression)) << seed;
    ASSERT_TRUE(!values.contains(0) || integers.numbers.may_be_zero(expression)) << seed;
    tight += integers.numbers.maximum(expression) == *values.rbegin() ? 1 : 0;
  }
  EXPECT_TRUE(harness::seen_more_than(tight, seeds / 2));
}

TEST(Numbers, AJoinHasThePointsOfBothSides) {
  size_t excluded = 0;
  const uint32_t seeds = harness::seed_count(100);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    harness::Generator random(seed);
    auto [known, points] = random_integers(random);
    for (unsigned age = 0; age < 3; ++age) {
      const auto [fresh, more] = random_integers(random);
      known.numbers.absorb(fresh.numbers, known.pairings_with(fresh),
                           {age, 1 + seed % 3, std::array<int64_t, 2>{-8, 16}});
      known.project();
      points.insert(more.begin(), more.end());
      for (const Tuple& point : points) ASSERT_TRUE(!random.chance(8) || known.allow(point)) << seed;
      excluded += age == 0 && !known.allow({500, -500, 500}) ? 1 : 0;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(excluded, seeds / 2));
}

TEST(Numbers, AJoinFindsTheRelationsThatBuffersNeed) {
  Triple known{.terms = {Term{0}, Term{4}, Term{32}}};
  for (const Tuple& tuple : {Tuple{4, 4, 32}, Tuple{5, 8, 64}, Tuple{16, 16, 128}}) {
    const Triple fresh{.terms = {Term{tuple[0]}, Term{tuple[1]}, Term{tuple[2]}}};
    known.numbers.absorb(fresh.numbers, known.pairings_with(fresh), {1, 1});
    known.project();
  }
  EXPECT_TRUE(known.numbers.is_zero(known.expression({0, 8, -1, 0})));
  EXPECT_TRUE(known.numbers.holds(known.expression({-1, 1, 0, 0})));
  EXPECT_TRUE(known.allow({1022, 1024, 8192}));
}

TEST(Numbers, ClaimOnlyWhatZ3ConfirmsOverWideRanges) {
  Budget budget;
  smt::Arithmetic z3(budget);
  const auto at_least_zero = [](const Form& form) {
    LinearTerm sum = LinearTerm::number(form.back());
    for (Var i = 0; i < kIntegers; ++i) sum.add(i + 1, form[i]);
    return Constraint::at_most(LinearTerm::number(0), sum);
  };
  size_t bounded = 0;
  const uint32_t seeds = harness::seed_count(60);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    harness::Generator random(seed);
    Triple integers;
    smt::Conjunction facts;
    for (size_t i = 0; i < kIntegers; ++i) {
      integers.terms[i] = integers.numbers.fresh({-INT32_MAX, INT32_MAX});
      for (const int64_t sign : {1, -1}) {
        Form bound{0, 0, 0, INT32_MAX};
        bound[i] = sign;
        facts.push_back(at_least_zero(bound));
      }
    }
    bool is_possible = true;
    for (int step = 0; step < 5 && is_possible; ++step) {
      const Form form = random_form(random, 100003);
      facts.push_back(at_least_zero(form));
      is_possible = integers.numbers.assume(integers.expression(form));
    }
    Form claim = random_form(random);
    if (is_possible) {
      integers.project();
      claim.back() -= static_cast<int64_t>(integers.numbers.maximum(integers.expression(claim))) + 1;
      facts.push_back(at_least_zero(claim));
      bounded += std::abs(claim.back()) < INT32_MAX ? 1 : 0;
    }
    EXPECT_FALSE(z3.solve(facts)) << seed;
  }
  EXPECT_TRUE(harness::seen_more_than(bounded, seeds / 10));
}

// Two products with a common factor, made on two sets of points that are then joined, and one of them once more.
TEST(Numbers, ProductsKeepEachPointThroughAJoin) {
  struct Side {
    Numbers numbers;
    std::array<Term, 4> terms;  ///< a, b, c and a * c
    std::array<Range, 3> ranges;
  };
  size_t exact = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(150); ++seed) {
    harness::Generator random(seed);
    std::array<Side, 2> sides;
    for (Side& side : sides) {
      for (size_t i = 0; i < side.ranges.size(); ++i) {
        const int64_t low = random.below(3);
        side.ranges[i] = {low, low + (random.chance(25) ? 0 : random.below(5))};
        side.terms[i] = side.numbers.fresh(side.ranges[i]);
      }
      Numbers& own = side.numbers;
      side.terms[3] = own.term(own.product(own.linear(side.terms[0]), own.linear(side.terms[2])).value());
      own.keep(std::array{side.terms.data(), &side.terms[1], &side.terms[2], &side.terms[3]});
    }
    auto& [numbers, terms, ranges] = sides[0];
    std::vector<Pairing> pairings;
    pairings.reserve(terms.size());
    for (size_t i = 0; i < terms.size(); ++i)
      pairings.push_back({&terms[i], sides[1].terms[i], Range::all(32), i == 3 ? 1 : 0});
    numbers.absorb(sides[1].numbers, pairings, {});
    const Linear other = numbers.product(numbers.linear(terms[2]) * 2, numbers.linear(terms[1]) + 1).value();
    const Linear again = numbers.product(numbers.linear(terms[2]), numbers.linear(terms[0])).value();
    exact += numbers.is_zero(again - numbers.linear(terms[3])) ? 1 : 0;
    for (int tries = 0; tries < 20; ++tries) {
      const auto any = [&](const Range& range) {
        return range.low + static_cast<int64_t>(random.below(range.span() + 1));
      };
      const std::array<Range, 3>& own = sides[tries % 2].ranges;
      const Tuple point{any(own[0]), any(own[1]), any(own[2])};
      Numbers copy = numbers;
      for (size_t i = 0; i < point.size(); ++i) ASSERT_TRUE(copy.assume_zero(copy.linear(terms[i]) - point[i])) << seed;
      ASSERT_TRUE(copy.assume_zero(copy.linear(terms[3]) - Wide{point[0]} * point[2]) &&
                  copy.assume_zero(again - Wide{point[0]} * point[2]) &&
                  copy.assume_zero(other - Wide{2} * point[2] * (point[1] + 1)))
          << seed;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(exact, harness::seed_count(150) / 2));
}

}  // namespace
}  // namespace cairn::analysis
