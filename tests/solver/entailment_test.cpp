// Each prover, and all of them together, against the search of all small models.
#include <gtest/gtest.h>

#include "certify/certify.hpp"
#include "harness/coverage.hpp"
#include "harness/text.hpp"
#include "solver/cyclic/prover.hpp"
#include "solver/profile/aliasing_cases.hpp"
#include "solver/profile/automaton.hpp"
#include "solver/segments.hpp"
#include "solver/shrinking.hpp"
#include "solver/small_models.hpp"
#include "solver/solver.hpp"

namespace cairn::harness {
namespace {

constexpr uint64_t kStepsPerMethod = 150'000;
constexpr uint64_t kStepsForValidProblems = 20'000'000;

enum class Verdict { unknown, valid, invalid };

void expect_accepted(const Problem& problem, const proof::Proof& proof) {
  Budget budget;
  const auto flaw = certify::find_flaw(problem.definitions, problem.left, problem.right, proof, budget);
  EXPECT_FALSE(flaw) << *flaw << "\n" << problem.text();
}

Verdict solve(const Problem& problem, uint64_t steps) {
  std::optional<solver::Answer> answer;
  attempt(problem, steps,
          [&](Budget& budget) { answer = solver::solve(problem.definitions, problem.query(), false, budget); });
  if (!answer) return Verdict::unknown;
  if (answer->proof) expect_accepted(problem, *answer->proof);
  if (!answer->holds) {
    EXPECT_TRUE(is_countermodel(problem, *answer->witness->heap)) << problem.text();
  }
  return answer->holds ? Verdict::valid : Verdict::invalid;
}

bool cyclic_prover_proves(const Problem& problem) {
  std::optional<proof::Proof> proof;
  attempt(problem, kStepsPerMethod, [&](Budget& budget) {
    solver::Samples samples(problem.definitions, budget);
    solver::cyclic::Prover prover(problem.definitions, problem.left, problem.right, samples, budget);
    for (int round = 0; round < 2 && !proof; ++round) proof = prover.search(round);
  });
  if (proof) expect_accepted(problem, *proof);
  return proof.has_value();
}

bool automaton_proves(const Problem& problem) {
  bool proved = false;
  if (!solver::profile::applies(problem.definitions, problem.left, problem.right)) return false;
  attempt(problem, kStepsPerMethod, [&](Budget& budget) {
    proved = !solver::profile::find_unread_unfolding(problem.definitions, problem.left, problem.right, budget);
    if (proved) return;
    const solver::profile::AliasingCases cases(problem.definitions, problem.left);
    proved = !solver::profile::find_unread_unfolding(cases.definitions, cases.left, problem.right, budget);
  });
  return proved;
}

struct Tally {
  uint32_t valid = 0;
  uint32_t invalid = 0;
  uint32_t by_cyclic_prover = 0;
  uint32_t by_automaton = 0;

  /// The provers are also run alone, because in the portfolio a quick countermodel hides their mistakes.
  void judge(const Problem& problem) {
    const Verdict verdict = solve(problem, kStepsPerMethod);
    const bool cyclic = cyclic_prover_proves(problem);
    const bool automaton = automaton_proves(problem);
    invalid += verdict == Verdict::invalid ? 1 : 0;
    if (verdict != Verdict::valid && !cyclic && !automaton) return;
    ASSERT_FALSE(verdict == Verdict::invalid || find_small_countermodel(problem))
        << "cyclic prover: " << cyclic << ", automaton: " << automaton << "\n"
        << problem.text();
    if (!find_small_model(problem.definitions, problem.left, [](const Heap&) { return true; })) return;
    valid += verdict == Verdict::valid ? 1 : 0;
    by_cyclic_prover += cyclic ? 1 : 0;
    by_automaton += automaton ? 1 : 0;
  }

  void record() const {
    testing::Test::RecordProperty("valid", static_cast<int>(valid));
    testing::Test::RecordProperty("invalid", static_cast<int>(invalid));
    testing::Test::RecordProperty("cyclic", static_cast<int>(by_cyclic_prover));
    testing::Test::RecordProperty("automaton", static_cast<int>(by_automaton));
  }
};

/// Entailments whose left side has no model do not count towards the quotas.
void compare_with_small_models(const Shape& shape, uint32_t usual_seeds) {
  const uint32_t seeds = seed_count(usual_seeds);
  Tally tally;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    tally.judge(random_problem(seed, shape));
  }
  tally.record();
  EXPECT_TRUE(seen_at_least(tally.valid, seeds / 10));
  EXPECT_TRUE(seen_at_least(tally.invalid, seeds / 15));
  EXPECT_TRUE(seen_at_least(tally.by_cyclic_prover, seeds / 10));
  if (!shape.integers && !shape.single_fields && !shape.field_addresses) {
    EXPECT_TRUE(seen_at_least(tally.by_automaton, seeds / 10));
  }
}

TEST(RandomEntailments, AnyRules) { compare_with_small_models({}, 40); }
TEST(RandomEntailments, RulesThatConsume) { compare_with_small_models({.consuming = true}, 40); }
TEST(RandomEntailments, GuardedRules) { compare_with_small_models({.guarded = true}, 40); }
TEST(RandomEntailments, Integers) { compare_with_small_models({.integers = true, .consuming = true}, 30); }
TEST(RandomEntailments, SingleFields) { compare_with_small_models({.single_fields = true, .consuming = true}, 30); }
TEST(RandomEntailments, FieldAddresses) {
  compare_with_small_models({.single_fields = true, .field_addresses = true, .consuming = true}, 30);
}

/// Disequalities are where the automaton has most to keep track of.
TEST(RandomEntailments, AutomatonWithMoreDisequalities) {
  const uint32_t seeds = seed_count(60);
  uint32_t proved = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed);
    Problem problem = random_problem(
        seed + 1'000'000, {.parameters = 4, .existentials = 3, .consuming = seed % 3 != 0, .guarded = seed % 3 == 1});
    std::vector<Formula*> bodies{&problem.right};
    for (const PredicateId id : problem.definitions.reachable_from(problem.right)) {
      for (Formula& rule : problem.definitions.predicates[id].rules) bodies.push_back(&rule);
    }
    for (uint32_t left = 1 + random.below(2); left > 0; --left) {
      Formula& body = *bodies[random.below(bodies.size())];
      const VarPair pair{random.below(body.variables.size()), random.below(body.variables.size())};
      if (pair.left != pair.right) body.distinct.push_back(pair);
    }
    if (!automaton_proves(problem)) continue;
    ++proved;
    ASSERT_FALSE(find_small_countermodel(problem)) << problem.text();
  }
  EXPECT_TRUE(seen_at_least(proved, seeds / 5));
  EXPECT_TRUE(seen_at_least(seeds - proved, seeds / 5));
}

/// Nothing if the procedure for segments does not take the problem.
std::optional<bool> is_valid_by_segments(const Problem& problem) {
  Budget budget;
  const auto outcome = solver::decide_segments(problem.definitions, problem.left, problem.right, budget);
  if (!outcome) return std::nullopt;
  if (const Heap* heap = std::get_if<Heap>(&*outcome)) {
    EXPECT_TRUE(is_countermodel(problem, *heap)) << problem.text();
    EXPECT_FALSE(automaton_proves(problem)) << problem.text();
    const Heap smaller = solver::shrink_countermodel(problem.definitions, problem.left, problem.right,
                                                     match::Extent::whole, *heap, budget);
    EXPECT_EQ(smaller.cell_count(), heap->cell_count()) << problem.text();
    return false;
  }
  expect_accepted(problem, std::get<proof::Proof>(*outcome));
  EXPECT_FALSE(find_small_countermodel(problem)) << problem.text();
  return true;
}

void expect_decided_by_segments(Problem (*generate)(uint64_t)) {
  const uint32_t seeds = seed_count(100);
  uint32_t valid = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const Problem problem = generate(seed);
    const std::optional<bool> verdict = is_valid_by_segments(problem);
    ASSERT_TRUE(verdict) << problem.text();
    valid += *verdict ? 1 : 0;
  }
  EXPECT_TRUE(seen_at_least(valid, seeds / 5));
  EXPECT_TRUE(seen_at_least(seeds - valid, seeds / 5));
}

TEST(RandomEntailments, SegmentsAreAlwaysDecided) { expect_decided_by_segments(random_segment_problem); }
TEST(RandomEntailments, ListsWithDataAreAlwaysDecided) { expect_decided_by_segments(random_list_problem); }

TEST(RandomEntailments, DamagedRulesAreNotTakenForSegments) {
  const uint32_t seeds = seed_count(100);
  uint32_t refused = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed);
    refused += is_valid_by_segments(disguised(mutant(random_list_problem(seed), random), random)) ? 0 : 1;
  }
  EXPECT_TRUE(seen_at_least(refused, seeds / 10));
  EXPECT_TRUE(seen_at_least(seeds - refused, seeds / 10));
}

TEST(WrittenEntailments, AreProvedInAnyDisguise) {
  Generator random(1);
  for (const Problem& problem : valid_problems()) {
    for (uint32_t round = 0; round < seed_count(1); ++round) {
      const Problem variant = disguised(problem, random);
      EXPECT_EQ(solve(variant, kStepsForValidProblems), Verdict::valid) << variant.text();
    }
  }
}

TEST(WrittenEntailments, FailWhereFieldsCoincide) {
  for (const Problem& problem : parse_problems(R"(
      struct twin { twin *left; twin *right; };
      prove p == &x->twin::right * q != nil * q != x |- p != q;
      prove x->twin::left |-> nil * y->twin::right |-> nil |- x != y * x->twin::left |-> nil * y->twin::right |-> nil;
      prove x == x |- exists p: p == &x->twin::right;)")) {
    EXPECT_EQ(solve(problem, kStepsForValidProblems), Verdict::invalid) << problem.text();
  }
}

TEST(WrittenEntailments, FailAtIntegersFarFromZero) {
  for (const Problem& problem : parse_problems(R"(
      struct item { item *next; int data; };
      pred items(x) = x == nil || exists n: x |-> item{n, _} * items(n);
      pred small(x) = x == nil || exists n, int d: x |-> item{n, d} * small(n) && d <= 255;
      prove a > 0 |- a < 1000;
      prove a > b |- a != b + 1000;
      prove x |-> item{y, a} * y |-> item{x, b} |- x |-> item{y, a} * y |-> item{x, b} && a != b;
      prove x |-> item{y, _} |- exists int d: x |-> item{y, d} && d != -77;
      prove items(x) |- small(x);)")) {
    EXPECT_EQ(solve(problem, kStepsForValidProblems), Verdict::invalid) << problem.text();
  }
}

TEST(WrittenEntailments, MutantsAgreeWithSmallModels) {
  const uint32_t seeds = seed_count(2 * count(valid_problems()));
  Tally tally;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    Generator random(seed);
    tally.judge(mutant(valid_problems()[seed % valid_problems().size()], random));
  }
  tally.record();
  EXPECT_TRUE(seen_at_least(tally.valid, seeds / 10));
  EXPECT_TRUE(seen_at_least(tally.invalid, seeds / 4));
}

TEST(WrittenEntailments, MutantsAreRefutedInAnyDisguise) {
  const uint32_t seeds = seed_count(2 * count(valid_problems()));
  uint32_t refuted = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Generator random(seed + 1'000'000);
    const Problem problem = mutant(valid_problems()[seed % valid_problems().size()], random);
    if (!find_small_countermodel(problem)) continue;
    ++refuted;
    for (const Problem& variant : {problem, disguised(problem, random)})
      EXPECT_EQ(solve(variant, kStepsForValidProblems), Verdict::invalid) << variant.text();
  }
  EXPECT_TRUE(seen_at_least(refuted, seeds / 4));
}

}  // namespace
}  // namespace cairn::harness
