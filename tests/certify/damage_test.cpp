// Real certificates, damaged or handed another problem. Whatever the checker accepts must be true.
#include <gtest/gtest.h>

#include <cctype>

#include "certify/certify.hpp"
#include "harness/coverage.hpp"
#include "harness/program.hpp"
#include "harness/text.hpp"
#include "proof/certificate.hpp"
#include "solver/small_models.hpp"
#include "solver/solver.hpp"

namespace cairn::harness {
namespace {

struct Proved {
  Problem problem;
  proof::Proof proof;
};

std::vector<Proved> proved_problems() {
  std::vector<Proved> result;
  for (const Problem& problem : valid_problems()) {
    Budget budget;
    result.push_back({problem, solver::solve(problem.definitions, problem.query(), true, budget).proof.value()});
  }
  return result;
}

bool accepts(const Problem& problem, const proof::Proof& proof) {
  Budget budget;
  try {
    return !certify::find_flaw(problem.definitions, problem.left, problem.right, proof, budget);
  } catch (const GiveUp&) {
    return false;
  }
}

bool accepts(const Problem& problem, const std::string& certificate) {
  const Source source("certificate", certificate);
  try {
    return accepts(problem, proof::CertificateReader(source).next(problem.definitions));
  } catch (const InputError&) {
    return false;
  } catch (const proof::ForeignProof&) {
    return false;
  } catch (const GiveUp&) {
    return false;
  }
}

std::string damaged(std::string text, Generator& random) {
  const char* const numbers[] = {"0",
                                 "1",
                                 "2",
                                 "3",
                                 "4",
                                 "7",
                                 "-1",
                                 "1.5",
                                 "null",
                                 "[]",
                                 "16777216",
                                 "4294967294",
                                 "4294967295",
                                 "4294967296",
                                 "9223372036854775807",
                                 "1e999",
                                 "\"x\"",
                                 "{}",
                                 "-9223372036854775808"};
  const size_t place = random.below(text.size());
  if (random.chance(10)) return text.erase(place, 1 + random.below(random.chance(50) ? 3 : text.size()));
  const size_t start = text.find_first_of("0123456789", place);
  if (start == std::string::npos) return text.substr(0, place);
  const size_t end = text.find_first_not_of("0123456789", start);
  return text.replace(start, end - start, numbers[random.below(random.chance(60) ? 5 : std::size(numbers))]);
}

/// Drops, repeats or renames a step, or drops a lemma's conditions.
proof::Proof damaged(proof::Proof proof, Generator& random) {
  proof::Lemma& lemma = proof.lemmas[random.below(proof.lemmas.size())];
  const auto step = lemma.steps.begin() + random.below(lemma.steps.size());
  switch (random.below(5)) {
    case 0: lemma.steps.erase(step); break;
    case 1: lemma.steps.insert(step, proof::Step(*step)); break;
    case 2:
      step->rule = static_cast<proof::Rule>(random.below(static_cast<size_t>(proof::Rule::segment_prefix) + 1));
      break;
    case 3: lemma.statement.outside.clear(); break;
    default: lemma.statement.left.distinct.clear(), lemma.statement.left.arithmetic.clear();
  }
  return proof;
}

TEST(Certificates, ProveNoFalseEntailmentWhateverTheDamage) {
  Generator random(1);
  uint32_t false_mutants = 0;
  uint32_t refused_for_damage = 0;
  uint32_t damages = 0;
  for (const auto& [problem, proof] : proved_problems()) {
    const std::string certificate = proof::write_proof(problem.definitions, proof);
    ASSERT_TRUE(accepts(problem, certificate)) << problem.text();
    for (uint32_t round = 0; round < seed_count(3); ++round, ++damages) {
      refused_for_damage += accepts(problem, damaged(certificate, random)) ? 0 : 1;
      const Problem other = mutant(problem, random);
      if (!find_small_countermodel(other)) continue;
      ++false_mutants;
      ASSERT_FALSE(accepts(other, proof)) << other.text() << certificate;
      for (const std::string& text :
           {damaged(certificate, random), proof::write_proof(problem.definitions, damaged(proof, random))}) {
        ASSERT_FALSE(accepts(other, text)) << other.text() << text;
      }
    }
  }
  EXPECT_TRUE(seen_at_least(false_mutants, damages / 4));
  EXPECT_TRUE(seen_at_least(refused_for_damage, damages / 2));
}

constexpr const char* kLengths = R"(
struct node { node *next; };
pred len(x, y, int k) = x == y && k == 0 || exists n: x |-> node{n} * len(n, y, k - 1);
)";

TEST(Certificates, GoFromSolveToCertify) {
  const Sandbox sandbox;
  sandbox.write("true.sl", kLengths + std::string("prove len(x, y, a) * len(y, z, b) |- len(x, z, a + b);"));
  sandbox.write("false.sl", kLengths + std::string("prove len(x, y, a) * len(y, z, b) |- len(x, z, a + b + 1);"));
  EXPECT_EQ(sandbox.cairn({"solve", "true.sl", "--proof", "proof", "--json"}).verdicts(), "valid");
  EXPECT_EQ(sandbox.cairn({"certify", "true.sl", "proof"}).status, 0);
  EXPECT_EQ(sandbox.cairn({"certify", "false.sl", "proof"}).status, 1);
  EXPECT_EQ(sandbox.cairn({"solve", "false.sl", "--proof", "none", "--json"}).verdicts(), "invalid");
  EXPECT_FALSE(sandbox.has("none"));

  sandbox.write("twice", sandbox.read("proof") + sandbox.read("proof"));
  EXPECT_EQ(sandbox.cairn({"certify", "true.sl", "twice"}).status, 1);
  sandbox.write("both.sl", sandbox.read("true.sl") + "prove emp |- false;");
  EXPECT_EQ(sandbox.cairn({"certify", "both.sl", "proof"}).status, 1);
}

TEST(Certificates, ThatAreMalformedAreInputErrors) {
  const Sandbox sandbox;
  sandbox.write("problem.sl", kLengths + std::string("prove emp |- false;"));
  for (const std::string& text : {std::string(), std::string("[]"), std::string("{\"cairn-proof\": 0}"),
                                  std::string("\"\xff\""), std::string(20'000, '[') + std::string(20'000, ']')}) {
    sandbox.write("proof", text);
    EXPECT_EQ(sandbox.cairn({"certify", "problem.sl", "proof"}).status, 2) << text.substr(0, 40);
  }
}

}  // namespace
}  // namespace cairn::harness
