// Compares the solver and `match` with the enumeration of small heaps.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "formats/sl.hpp"
#include "harness/boolean_formulas.hpp"
#include "harness/coverage.hpp"
#include "match/boolean/tree_matcher.hpp"
#include "scripts.hpp"

namespace cairn::harness {
namespace {

constexpr uint64_t kStepsPerFormula = 20'000'000;

/// Without quantifiers and predicates, both are complete.
void expect_the_same_verdicts(BooleanShape shape, uint32_t seeds) {
  uint32_t refuted = 0;
  for (uint32_t seed = 0; seed < seed_count(seeds); ++seed) {
    Generator random(seed);
    const BooleanFormula formula = random_boolean_formula(random, shape);
    const bool satisfiable = has_small_model(formula);
    refuted += satisfiable ? 0 : 1;
    const std::string script = to_smtlib(formula, seed % 2 == 0 ? "L" : "Int") + "(check-sat)";
    ASSERT_EQ(replies_of(script), satisfiable ? "sat" : "unsat") << script;
    const std::string file = fmt::format("sat {};", to_sl(formula));
    ASSERT_EQ(answers_of(file), satisfiable ? "yes" : "no") << file;
  }
  EXPECT_TRUE(seen_more_than(refuted, seeds / 10));
  EXPECT_LT(refuted, seed_count(seeds) * 9 / 10);
}

TEST(LargeBooleanOracle, BooleanCombinationsAreDecided) { expect_the_same_verdicts({.depth = 3}, 200); }

TEST(BooleanOracle, WandsAreDecided) { expect_the_same_verdicts({.depth = 3, .wands = true}, 200); }

/// A model may be too large for the enumeration, but the evaluator has checked it.
void expect_no_small_model_to_be_missed(BooleanShape shape, uint32_t seeds) {
  std::map<std::string, uint32_t> verdicts;
  for (uint32_t seed = 0; seed < seed_count(seeds); ++seed) {
    Generator random(seed);
    const BooleanFormula formula = random_boolean_formula(random, shape);
    const std::string script = to_smtlib(formula, seed % 2 == 0 ? "L" : "Int") + "(check-sat)";
    const std::string file = fmt::format("{}sat {};", kBooleanDefinitions, to_sl(formula));
    const bool as_script = seed % 3 != 0;
    const std::string verdict = as_script ? replies_of(script, kStepsPerFormula) : answers_of(file, kStepsPerFormula);
    const bool is_refuted = verdict == "unsat" || verdict == "no";
    ++verdicts[is_refuted ? "refuted" : verdict];
    ASSERT_FALSE(is_refuted && has_small_model(formula)) << (as_script ? script : file);
  }
  EXPECT_TRUE(seen_more_than(verdicts["refuted"], seeds / 10));
  EXPECT_LT(verdicts["unknown"], seed_count(seeds) / 10);
}

TEST(BooleanOracle, Quantifiers) { expect_no_small_model_to_be_missed({.depth = 3, .quantifiers = true}, 60); }

TEST(BooleanOracle, Predicates) { expect_no_small_model_to_be_missed({.depth = 2, .segments = true}, 60); }

TEST(BooleanOracle, PredicatesAndQuantifiers) {
  expect_no_small_model_to_be_missed({.depth = 3, .quantifiers = true, .segments = true}, 40);
}

/// A formula keeps its meaning if quantifiers and predicates spell out its atoms, and the enumeration decides it.
TEST(BooleanOracle, WandsWithQuantifiersAndPredicates) {
  const std::vector<std::string> spellings{"(forall ((a Int) (b Int)) (not (sep (pto a b) true)))",
                                           "(and any (not (exists ((a Int) (b Int)) (sep (pto a b) any))))"};
  uint32_t decided = 0;
  constexpr uint32_t kSeeds = 60;
  for (uint32_t seed = 0; seed < seed_count(kSeeds); ++seed) {
    Generator random(seed);
    const BooleanFormula formula = random_boolean_formula(random, {.depth = 2, .wands = true});
    std::string script = to_smtlib(formula, "Int") + "(check-sat)";
    for (size_t at = script.find("sep.emp"); at != std::string::npos; at = script.find("sep.emp", at))
      script.replace(at, 7, spellings[seed % 2]);
    script.insert(script.find("(assert"),
                  "(define-fun-rec any () Bool (or sep.emp (exists ((a Int) (b Int)) (sep (pto a b) any))))");
    const std::string verdict = replies_of(script, kStepsPerFormula / 10);
    if (verdict == "unknown") continue;
    ++decided;
    ASSERT_EQ(verdict, has_small_model(formula) ? "sat" : "unsat") << script;
  }
  EXPECT_TRUE(seen_more_than(decided, seed_count(kSeeds) / 2));
}

Heap as_heap(const std::vector<uint32_t>& stack, const SmallHeap& cells) {
  Heap heap;
  heap.types = {{"", {""}}};
  const auto value = [](uint32_t number) { return number == 0 ? Value() : Value::location(number - 1); };
  for (size_t i = 0; i <= cells.size(); ++i) heap.add_location(fmt::format("a{}", i + 1));
  for (uint32_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == kNone) continue;
    heap.allocate(i, 0);
    heap.fields(i)[0] = value(cells[i]);
  }
  for (const uint32_t number : stack) heap.stack.push_back({fmt::format("x{}", heap.stack.size() + 1), value(number)});
  return heap;
}

TEST(BooleanOracle, MatchAgreesOnEachHeap) {
  uint32_t accepted = 0;
  for (uint32_t seed = 0; seed < seed_count(300); ++seed) {
    Generator random(seed);
    const BooleanFormula formula =
        random_boolean_formula(random, {.depth = 4, .quantifiers = true, .segments = true}).operands[0];
    const std::string text = fmt::format("true and {}", to_sl(formula));
    const Document document = parse(fmt::format("{}sat {};", kBooleanDefinitions, text));
    for (int round = 0; round < 8; ++round) {
      const std::vector<uint32_t> stack{random.below(5), random.below(5), random.below(5)};
      SmallHeap cells;
      while (cells.size() < 4) cells.push_back(random.chance(50) ? kNone : random.below(6));
      Budget budget;
      const bool holds =
          match::match_tree(*document.queries[0].problem, as_heap(stack, cells), match::Extent::whole, budget).holds;
      ASSERT_EQ(holds, holds_on(formula, stack, cells)) << text << ", seed " << seed << ", round " << round;
      accepted += holds ? 1 : 0;
    }
  }
  EXPECT_TRUE(seen_more_than(accepted, 200U));
}

}  // namespace
}  // namespace cairn::harness
