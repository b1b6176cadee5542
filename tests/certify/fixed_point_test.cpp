// Certificates of the profile automaton, and certificates that an earlier release wrote.
#include <gtest/gtest.h>

#include "certify/certify.hpp"
#include "harness/coverage.hpp"
#include "harness/program.hpp"
#include "proof/certificate.hpp"
#include "solver/profile/aliasing_cases.hpp"
#include "solver/profile/automaton.hpp"
#include "solver/profile/evidence.hpp"
#include "solver/small_models.hpp"
#include "solver/solver.hpp"

namespace cairn::harness {
namespace {

namespace profile = solver::profile;

constexpr uint64_t kSteps = 2'000'000;

bool checker_accepts(const Problem& problem, const proof::Proof& proof) {
  Budget budget;
  return !certify::find_flaw(problem.definitions, problem.left, problem.right, proof, budget);
}

/// Nothing if the automaton does not show the entailment, or not quickly.
std::optional<proof::Proof> fixed_point_of(const Problem& problem) {
  const auto& [definitions, left, right] = problem;
  std::optional<proof::Proof> proof;
  Budget budget;
  if (!profile::applies(definitions, left, right)) return proof;
  try {
    budget.attempt(kSteps, [&] {
      if (profile::find_unread_unfolding(problem.definitions, problem.left, problem.right, budget)) return;
      proof = profile::prove_by_fixed_point(problem.definitions, problem.left, problem.right, budget);
    });
  } catch (const GiveUp&) {
    return std::nullopt;
  }
  return proof;
}

/// Changes one list or number of the fixed point.
void damage(proof::FixedPoint& point, Generator& random) {
  std::vector<Vars*> lists;
  std::vector<std::vector<VarPair>*> facts;
  lists.reserve(point.productions.size());
  for (proof::Production& production : point.productions) lists.push_back(&production.head.arguments);
  for (proof::Transition& transition : point.transitions) {
    for (auto& [choices, heads, fillers] : transition.assemblies)
      lists.insert(lists.end(), {&choices, &heads, &fillers});
  }
  for (proof::State& state : point.states) {
    lists.push_back(&state.allocated);
    facts.insert(facts.end(), {&state.equal, &state.distinct});
    for (proof::Reading& reading : state.readings) {
      if (random.chance(10)) reading.avoids.clear();
      if (random.chance(10)) reading.distinct.clear();
      for (proof::Unnamed& hidden : reading.hidden) lists.push_back(&hidden.apart);
      for (proof::Piece& piece : reading.pieces) lists.push_back(&piece.head.arguments);
    }
  }
  if (!facts.empty() && random.chance(25)) {
    facts[random.below(facts.size())]->push_back({random.below(4), random.below(4)});
  } else if (!lists.empty()) {
    Vars& list = *lists[random.below(lists.size())];
    if (list.empty() || random.chance(20)) list.push_back(0);
    list[random.below(list.size())] = random.below(5);
  }
}

TEST(FixedPoint, IsAcceptedAfterARoundTripThroughItsFile) {
  std::vector<Problem> problems = valid_problems();
  for (uint64_t seed = 0; seed < seed_count(150); ++seed) problems.push_back(random_problem(seed, {}));
  int proved = 0;
  for (const Problem& problem : problems) {
    const std::optional<proof::Proof> proof = fixed_point_of(problem);
    if (!proof) continue;
    ++proved;
    const Source file("certificate", write_proof(problem.definitions, *proof));
    Budget budget;
    const proof::Proof read = proof::CertificateReader(file).next(problem.definitions);
    EXPECT_EQ(certify::find_flaw(problem.definitions, problem.left, problem.right, read, budget), std::nullopt)
        << problem.text();
  }
  EXPECT_TRUE(seen_at_least(proved, 30));
}

TEST(FixedPoint, ProvesNoInvalidMutantEvenIfDamaged) {
  Generator random(1);
  int refuted = 0;
  for (const Problem& problem : valid_problems()) {
    const std::optional<proof::Proof> proof = fixed_point_of(problem);
    for (uint64_t round = 0; proof && round < seed_count(6); ++round) {
      const Problem changed = mutant(problem, random);
      if (!find_small_countermodel(changed)) continue;
      ++refuted;
      proof::Proof forged = *proof;
      for (int attempt = 0; attempt < 4; ++attempt) {
        EXPECT_FALSE(checker_accepts(changed, forged)) << changed.text();
        damage(*forged.fixed_point, random);
      }
    }
  }
  EXPECT_TRUE(seen_at_least(refuted, 15));
}

TEST(FixedPoint, NeedsEveryTransitionAndEveryCondition) {
  const Problem problem = parse_problems(R"(import <lists>;
      prove lseg(x, y) * lseg(y, z) * z |-> sll_node{nil} |- lseg(x, z) * z |-> sll_node{nil};)")[0];
  const proof::Proof proof = fixed_point_of(problem).value();
  ASSERT_TRUE(checker_accepts(problem, proof));
  for (size_t index = 0; index < proof.fixed_point->transitions.size(); ++index) {
    proof::Proof partial = proof;
    partial.fixed_point->transitions.erase(partial.fixed_point->transitions.begin() + static_cast<ptrdiff_t>(index));
    EXPECT_FALSE(checker_accepts(problem, partial));
  }
  proof::Proof unconditional = proof;
  for (proof::State& state : unconditional.fixed_point->states) {
    for (proof::Reading& reading : state.readings) reading.avoids.clear();
  }
  EXPECT_FALSE(checker_accepts(problem, unconditional));
}

TEST(AliasingCases, LetTheAutomatonReadEachModelInItsOwnWay) {
  // The path may pass through its own end.
  const std::vector<Problem> problems = parse_problems(R"(import <lists>;
      pred path(sll_node *x, sll_node *y) = x == y || exists n: x |-> sll_node{n} * path(n, y);
      pred loop(sll_node *y) = emp || exists n: y |-> sll_node{n} * lseg(n, y);
      prove path(x, y) |- lseg(x, y) * loop(y);
      prove path(x, y) |- lseg(x, y);)");
  for (const bool valid : {true, false}) {
    const auto& [definitions, left, right] = problems[valid ? 0 : 1];
    Budget budget;
    EXPECT_TRUE(profile::find_unread_unfolding(definitions, left, right, budget));
    const profile::AliasingCases cases(definitions, left);
    EXPECT_EQ(profile::find_unread_unfolding(cases.definitions, cases.left, right, budget).has_value(), !valid);
  }
}

TEST(Countermodel, HasNoCellToSpare) {
  const Problem problem = parse_problems(R"(import <lists>;
      prove x != y * y != z * z != w * lseg(x, y) * lseg(y, z) * lseg(z, w) |- lseg(x, w);)")[0];
  Budget budget;
  const Heap heap = solver::solve(problem.definitions, problem.query(), false, budget).witness.value().heap.value();
  EXPECT_TRUE(is_countermodel(problem, heap));
  EXPECT_LE(heap.cell_count(), 4U);
}

TEST(StoredCertificate, OfVersionOneIsAccepted) {
  const std::string stem = source_path("tests/certify/stored/version1");
  EXPECT_EQ(Sandbox().cairn({"certify", "--json", stem + ".sl", stem + ".proof"}).verdicts(), "true");
}

}  // namespace
}  // namespace cairn::harness
