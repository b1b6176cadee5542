// Facts and smt::Arithmetic against all the points of a box, and satisfiability with arithmetic.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "harness/coverage.hpp"
#include "harness/text.hpp"
#include "solver/facts.hpp"
#include "solver/small_models.hpp"
#include "solver/solver.hpp"

namespace cairn::harness {
namespace {

constexpr int64_t kEdge = 2;
constexpr std::array<Var, 3> kVariables{1, 2, 3};
constexpr Var kWitness = 3;
using Point = std::array<int64_t, 4>;

bool holds(const smt::Conjunction& constraints, const Point& point) {
  return std::ranges::all_of(constraints, [&](const Constraint& constraint) {
    int64_t sum = constraint.term.constant;
    for (const auto& [variable, coefficient] : constraint.term.monomials) sum += coefficient * point.at(variable);
    return constraint.holds_at(sum);
  });
}

std::vector<Point> solutions(const smt::Conjunction& constraints) {
  std::vector<Point> result;
  for (int64_t a = -kEdge; a <= kEdge; ++a) {
    for (int64_t b = -kEdge; b <= kEdge; ++b) {
      for (int64_t c = -kEdge; c <= kEdge; ++c) {
        if (holds(constraints, {0, a, b, c})) result.push_back({0, a, b, c});
      }
    }
  }
  return result;
}

Constraint random_constraint(Generator& random, Var last) {
  LinearTerm term = LinearTerm::number(static_cast<int64_t>(random.below(9)) - 4);
  for (Var variable = 1; variable <= last; ++variable) {
    if (random.chance(65)) term.add(variable, static_cast<int64_t>(random.below(7)) - 3);
  }
  return {term, random.chance(40) ? Relation::at_most : static_cast<Relation>(random.below(3))};
}

/// Variables `first` to `last` are confined to the box.
smt::Conjunction random_system(Generator& random, Var first, Var last, uint32_t size) {
  smt::Conjunction result;
  while (result.size() < size) result.push_back(random_constraint(random, last));
  for (Var variable = first; variable <= last; ++variable) {
    for (const int sign : {1, -1})
      result.push_back(Constraint::at_most(LinearTerm::of(variable).scaled(sign), LinearTerm::number(kEdge)));
  }
  return result;
}

TEST(QuickFacts, ClaimNothingFalseAndMissLittle) {
  const uint32_t seeds = seed_count(300);
  uint32_t empty = 0;
  uint32_t refuted = 0;
  uint32_t sampled = 0;
  uint32_t implied = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed);
    const smt::Conjunction system = random_system(random, 1, 3, 1 + random.below(4));
    const std::vector<Point> points = solutions(system);
    const solver::Facts facts(system);
    empty += points.empty() ? 1 : 0;
    if (facts.contradictory()) {
      ASSERT_TRUE(points.empty()) << seed;
      ++refuted;
      continue;
    }
    solver::Random chooser(seed + 1);
    if (const auto values = facts.sample(kVariables, static_cast<int>(seed % 3), chooser)) {
      ASSERT_TRUE(holds(system, {0, values->at(1), values->at(2), values->at(3)})) << seed;
      ++sampled;
    }
    if (const Constraint goal = random_constraint(random, 3); facts.implies(goal)) {
      ASSERT_TRUE(std::ranges::all_of(points, [&](const Point& point) { return holds({goal}, point); })) << seed;
      ++implied;
    }
  }
  EXPECT_TRUE(seen_at_least(empty, seeds / 10));
  EXPECT_TRUE(seen_at_least(refuted, empty * 8 / 10));
  EXPECT_TRUE(seen_at_least(sampled, (seeds - empty) * 8 / 10));
  EXPECT_TRUE(seen_at_least(implied, seeds / 20));
}

TEST(Witnesses, ExistWhereFactsAndZ3SayTheyDo) {
  const uint32_t seeds = seed_count(80);
  Budget budget;
  smt::Arithmetic arithmetic(budget);
  uint32_t implied = 0;
  uint32_t nothing_missing = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed);
    const smt::Conjunction given = random_system(random, 1, 2, 1 + random.below(2));
    const smt::Conjunction goal = random_system(random, kWitness, kWitness, 1 + random.below(2));
    const auto has_witness = [&](Point point) {
      for (point[kWitness] = -kEdge; point[kWitness] <= kEdge; ++point[kWitness]) {
        if (holds(goal, point)) return true;
      }
      return false;
    };
    const std::vector<Point> points = solutions(given);
    const bool expected = std::ranges::all_of(points, has_witness);
    ASSERT_EQ(arithmetic.implies(given, std::array{kWitness}, goal), expected) << seed;
    implied += expected ? 1 : 0;
    const auto missing = solver::Facts(given).missing_for(goal, [](Var variable) { return variable == kWitness; });
    if (!missing || !missing->empty()) continue;
    ASSERT_TRUE(expected) << seed;
    ++nothing_missing;
  }
  EXPECT_TRUE(seen_at_least(nothing_missing, seeds / 10));
  EXPECT_TRUE(seen_at_least(seeds - implied, seeds / 5));
}

TEST(Counting, DecidesParityAndLargeLengths) {
  const std::string definitions = R"(
    struct node { node *next; };
    pred len(x, y, int k) = x == y && k == 0 || exists n: x != y * x |-> node{n} * len(n, y, k - 1);
    pred pairs(x, y, int k) = x == y && k == 0 || exists m, n: x |-> node{m} * m |-> node{n} * pairs(n, y, k - 2);
  )";
  const std::pair<const char*, bool> cases[] = {
      {"len(x, nil, 300)", true},
      {"len(x, nil, a) && a < 0", false},
      {"len(x, x, a) && a > 0", false},
      {"len(x, y, a) * len(x, z, b) && a > 0 && b > 0", false},
      {"len(x, y, a) * len(y, z, b) && a == 3 * b && b > 10", true},
      {"pairs(x, y, 100)", true},
      {"pairs(x, y, 1000000001)", false},
      {"pairs(x, y, a) * pairs(y, z, a + 1)", false},
      {"pairs(x, y, a) * len(y, z, a + 1)", true},
  };
  for (const auto& [formula, satisfiable] : cases) {
    const Document document = parse(definitions + "sat " + formula + ";", "counting.sl");
    Budget budget;
    const solver::Answer answer = solver::solve(document.definitions, document.queries[0], false, budget);
    EXPECT_EQ(answer.holds, satisfiable) << formula;
  }
}

TEST(Counting, BuildsTreesOfAGivenHeight) {
  const std::string definitions = R"(
    struct twin { twin *left; twin *right; };
    struct node { node *next; };
    pred full(x, int h) = x == nil && h == 0 || exists l, r: x |-> twin{l, r} * full(l, h - 1) * full(r, h - 1);
    pred avl(x, int h) = x == nil && h == 0
      || exists l, r, int b: x |-> twin{l, r} * avl(l, h - 1) * avl(r, b) && b < h && h <= b + 2
      || exists l, r: x |-> twin{l, r} * avl(l, h - 2) * avl(r, h - 1);
    pred tail(x) = (exists n: x |-> node{n} * tail(n)) || x |-> node{nil};
    pred tailed(x, int h) = tail(x) && h == 0 || exists l, r: x |-> twin{l, r} * tailed(l, h - 1) * tailed(r, h - 1);
  )";
  struct Expected {
    const char* formula;
    uint64_t fewest_cells;
    uint64_t most_cells;
  };
  for (const auto& [formula, fewest_cells, most_cells] :
       {Expected{"full(x, 9)", 511, 511}, {"avl(x, 10)", 143, 1023}, {"tailed(x, 6)", 127, 127}}) {
    const Document document = parse(definitions + "sat " + formula + ";", "heights.sl");
    Budget budget;
    const solver::Witness model =
        solver::solve(document.definitions, document.queries[0], false, budget).witness.value();
    EXPECT_EQ(model.check, solver::Witness::Check::matched) << formula;
    EXPECT_GE(model.size.cells, fewest_cells) << formula;
    EXPECT_LE(model.size.cells, most_cells) << formula;
  }
}

void compare_with_small_models(const Shape& shape) {
  const uint32_t seeds = seed_count(50);
  uint32_t satisfiable = 0;
  uint32_t unsatisfiable = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const Problem problem = random_problem(seed, shape);
    const std::string text = show(problem.definitions, problem.left);
    std::optional<solver::Answer> answer;
    attempt(problem, 300'000, [&](Budget& budget) {
      answer = solver::solve(problem.definitions, {.left = problem.left}, false, budget);
    });
    if (!answer) continue;
    if (answer->holds) {
      ++satisfiable;
      ASSERT_EQ(answer->witness->check, solver::Witness::Check::matched) << text;
    } else {
      ++unsatisfiable;
      ASSERT_FALSE(find_small_model(problem.definitions, problem.left, [](const Heap&) { return true; })) << text;
    }
  }
  EXPECT_TRUE(seen_at_least(satisfiable, seeds / 5));
  EXPECT_TRUE(seen_at_least(unsatisfiable, seeds / 5));
}

TEST(Counting, AgreesWithSmallModels) { compare_with_small_models({.integers = true, .consuming = true}); }

TEST(Counting, AgreesWithSmallModelsOfFields) {
  compare_with_small_models({.single_fields = true, .field_addresses = true, .integers = true, .consuming = true});
}

}  // namespace
}  // namespace cairn::harness
