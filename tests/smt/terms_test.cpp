#include <gtest/gtest.h>

#include <random>

#include "harness/generator.hpp"
#include "smt/patterns.hpp"
#include "smt/prover.hpp"

namespace cairn::smt {
namespace {

class SmtTerms : public testing::Test {
 protected:
  Term number(int64_t value) { return terms.number({value}, kInt); }
  Term f(Term argument) { return terms.apply(function, {argument}); }
  Prover::Outcome outcome(Term goal) { return prover.ask(path, {goal, 1'000'000}, budget).outcome; }

  /// A random term, and its value where x is 3 and y is -2.
  std::pair<Term, int64_t> random_term(std::mt19937& random, int depth) {
    const auto small = static_cast<int64_t>(random() % 7) - 3;
    if (depth == 0)
      return std::array<std::pair<Term, int64_t>, 3>{{{x, 3}, {y, -2}, {number(small), small}}}[random() % 3];
    const auto [a, left] = random_term(random, depth - 1);
    const auto [b, right] = random_term(random, static_cast<int>(random() % depth));
    switch (random() % 6) {
      case 0: return {terms.plus(a, b), left + right};
      case 1: return {terms.minus(a, b), left - right};
      case 2: return {terms.times(a, b), left * right};
      case 3: return {terms.choice(terms.negation(terms.less(a, b)), a, b), std::max(left, right)};
      case 4: return {terms.choice(terms.implies(terms.at_most(a, b), terms.equal(a, b)), b, a), std::min(left, right)};
      default: return {terms.divide(Op::remainder, a, number(-3)), (left % 3 + 3) % 3};
    }
  }

  Terms terms;
  Term x = terms.variable(0, kInt);
  Term y = terms.variable(1, kInt);
  Symbol function = terms.declare({"f", {kInt}, kInt});
  Path path{terms};
  Prover prover{terms};
  Budget budget;
};

TEST_F(SmtTerms, SimplificationKeepsValues) {
  for (uint32_t seed = 0; seed < harness::seed_count(500); ++seed) {
    std::mt19937 random(seed);
    const auto [term, value] = random_term(random, 4);
    ASSERT_EQ(terms.substitute(term, {{x, number(3)}, {y, number(-2)}}), number(value)) << seed;
  }
}

TEST_F(SmtTerms, OverflowIsLeftToTheProver) {
  const Term large = terms.times(number(2'000'000'000), terms.plus(number(2'000'000'000), number(2'000'000'000)));
  EXPECT_EQ(outcome(terms.equal(large, terms.integer("8000000000000000000"))), Prover::Outcome::proved);
}

TEST_F(SmtTerms, SubstitutionDoesNotCapture) {
  const Term all_below_y = terms.quantify(Op::forall, std::array{x}, {}, terms.at_most(f(x), f(y)));
  EXPECT_EQ(terms.free_variables(terms.substitute(all_below_y, {{y, x}})), TermList{x});
  EXPECT_EQ(terms.substitute(all_below_y, {{x, y}}), all_below_y);
}

TEST_F(SmtTerms, PatternsAvoidArithmetic) {
  const Term shifted = quantify_with_patterns(terms, Op::forall, {x}, {}, terms.equal(f(terms.plus(x, number(1))), x));
  ASSERT_EQ(terms.patterns_of(shifted).size(), 1U);
  EXPECT_EQ(terms.patterns_of(shifted)[0], terms.pattern(std::array{f(x)}));
  path.add(shifted, Path::Role::knowledge);
  EXPECT_EQ(outcome(terms.equal(f(number(5)), number(4))), Prover::Outcome::proved);
  EXPECT_EQ(outcome(terms.equal(f(number(5)), number(5))), Prover::Outcome::not_proved);
}

TEST_F(SmtTerms, TheProverFollowsThePathBackAndForth) {
  terms.add_axiom(quantify_with_patterns(terms, Op::forall, {y}, {}, terms.less(y, f(y))));
  path.add(terms.less(number(0), x), Path::Role::condition);
  const Path::Point positive = path.here();
  const Term goal = terms.less(number(1), f(x));
  EXPECT_EQ(outcome(goal), Prover::Outcome::proved);
  path.go_to({});
  path.add(terms.less(x, number(0)), Path::Role::knowledge);
  EXPECT_EQ(outcome(goal), Prover::Outcome::not_proved);
  path.go_to(positive);
  EXPECT_EQ(outcome(goal), Prover::Outcome::proved);
  EXPECT_EQ(outcome(kFalse), Prover::Outcome::not_proved);
}

TEST_F(SmtTerms, AProofNamesTheSwitchesThatItNeeds) {
  const TermList switches{terms.variable(2, kBool), terms.variable(3, kBool)};
  path.add(terms.equal(x, number(1)), Path::Role::knowledge);
  const Term goal =
      terms.either(terms.both(switches[0], terms.equal(x, y)), terms.both(switches[1], terms.less(number(0), x)));
  EXPECT_EQ(prover.ask(path, {goal, 1'000'000, switches}, budget).needed, std::vector<uint32_t>{1});
}

}  // namespace
}  // namespace cairn::smt
