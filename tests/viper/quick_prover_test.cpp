// The quick prover on random paths, against a model in which their facts hold, and against Z3.
#include "viper/prover/quick_prover.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "smt/patterns.hpp"
#include "smt/prover.hpp"

namespace cairn::viper {
namespace {

/// Formulas over a sort of three elements and over numbers, with a random meaning for each symbol.
class RandomFormulas {
 public:
  RandomFormulas(smt::Terms& terms, uint32_t seed) : terms_(terms), random_(seed), thing_(terms.sort("Thing")) {
    for (const smt::Sort range : {thing_, smt::kBool, smt::kInt, smt::kReal}) {
      for (const auto& domain :
           std::vector<std::vector<smt::Sort>>{{}, {}, {}, {thing_}, {thing_, thing_}, {smt::kInt}, {smt::kBool}})
        symbols_[range].push_back(terms.declare({"f", domain, range}));
    }
  }

  int below(int bound) { return static_cast<int>(random_() % bound); }

  smt::Term formula(bool truth) {
    const smt::Term made = term(smt::kBool, 1 + below(3));
    return (value(made) != 0) == truth ? made : terms_.negation(made);
  }

  /// Reals are multiples of powers of 1/2, so they are exact.
  double value(smt::Term term) {
    using smt::Op;
    const smt::Terms::Node& node = terms_[term];
    if (node.op == Op::forall || node.op == Op::exists) return quantified_value(term);
    std::vector<double> parts;
    for (const smt::Term argument : node.arguments) parts.push_back(value(argument));
    const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
    switch (node.op) {
      case Op::truth: return 1;
      case Op::falsity: return 0;
      case Op::number:
        return static_cast<double>(terms_.value_of(term)->numerator) /
               static_cast<double>(terms_.value_of(term)->denominator);
      case Op::variable: return variables_.at(term);
      case Op::apply: return meaning(node, parts);
      case Op::negation: return 1 - parts[0];
      case Op::conjunction: return std::ranges::min(parts);
      case Op::disjunction: return std::ranges::max(parts);
      case Op::implication:
      case Op::at_most: return truth(parts[0] <= parts[1]);
      case Op::choice: return parts[parts[0] != 0 ? 1 : 2];
      case Op::equal: return truth(parts[0] == parts[1]);
      case Op::less: return truth(parts[0] < parts[1]);
      case Op::sum: return std::accumulate(parts.begin(), parts.end(), 0.0);
      case Op::product: return parts[0] * parts[1];
      case Op::quotient: return std::floor(parts[0] / parts[1]);
      case Op::remainder: return parts[0] - parts[1] * std::floor(parts[0] / parts[1]);
      default: return parts[0];
    }
  }

 private:
  double meaning(const smt::Terms::Node& node, const std::vector<double>& arguments) {
    const double drawn = node.sort == thing_       ? below(3)
                         : node.sort == smt::kBool ? below(2)
                         : node.sort == smt::kInt  ? below(5) - 2
                                                   : below(5) / 2.0;
    return model_.try_emplace({node.data, arguments}, drawn).first->second;
  }

  double quantified_value(smt::Term quantifier) {
    const smt::TermSpan variables = terms_.variables_of(quantifier);
    const auto outer = variables_;
    std::vector<double> values;
    for (int choice = 0; choice < 9; ++choice) {
      variables_[variables.front()] = choice % 3;
      if (variables.size() > 1) variables_[variables.back()] = std::floor(choice / 3.0);
      values.push_back(value(terms_[quantifier].arguments[0]));
    }
    variables_ = outer;
    return terms_[quantifier].op == smt::Op::forall ? std::ranges::min(values) : std::ranges::max(values);
  }

  smt::Term quantifier(int depth) {
    const size_t outer = bound_.size();
    for (int i = below(2); i < 2; ++i) bound_.push_back(terms_.variable(count(bound_), thing_));
    const smt::TermList variables(bound_.begin() + static_cast<ptrdiff_t>(outer), bound_.end());
    const smt::Term body = term(smt::kBool, depth);
    bound_.resize(outer);
    return terms_.quantify(below(2) == 0 ? smt::Op::forall : smt::Op::exists, variables,
                           smt::infer_patterns(terms_, variables, std::array{body}), body);
  }

  smt::Term connective(int depth) {
    const int kind = below(9);
    if (kind == 8 && bound_.size() < 3) return quantifier(depth);
    const smt::Sort sort = kind < 4 ? smt::kBool : kind == 4 ? thing_ : below(3) > 0 ? smt::kInt : smt::kReal;
    const smt::Term a = term(sort, depth - 1);
    const smt::Term b = term(sort, depth - 1);
    if (kind < 3) return kind == 0 ? terms_.both(a, b) : kind == 1 ? terms_.either(a, b) : terms_.implies(a, b);
    return kind < 6 ? terms_.equal(a, b) : kind == 6 ? terms_.less(a, b) : terms_.at_most(a, b);
  }

  smt::Term arithmetic(smt::Sort sort, int depth) {
    const smt::Term a = term(sort, depth - 1);
    const smt::Term b = term(sort, depth - 1);
    switch (below(6)) {
      case 0: return terms_.plus(a, b);
      case 1: return terms_.minus(a, b);
      case 2: return terms_.times(a, b);
      case 3: return terms_.scaled({below(7) - 3}, a);
      default: break;
    }
    if (sort == smt::kReal)
      return below(2) == 0 ? terms_.scaled({1, 2}, a) : terms_.to_real(term(smt::kInt, depth - 1));
    return terms_.divide(below(2) == 0 ? smt::Op::quotient : smt::Op::remainder, a,
                         terms_.number({2 + below(2)}, sort));
  }

  smt::Term term(smt::Sort sort, int depth) {
    const bool numeric = sort == smt::kInt || sort == smt::kReal;
    if (sort == thing_ && !bound_.empty() && below(3) > 0) return bound_[below(static_cast<int>(bound_.size()))];
    if (numeric && below(5) == 0) return terms_.number({below(5) - 2}, sort);
    if (depth > 0 && below(8) == 0) {
      const smt::Term condition = term(smt::kBool, depth - 1);
      const smt::Term then = term(sort, depth - 1);
      return terms_.choice(condition, then, term(sort, depth - 1));
    }
    if (depth > 0 && sort == smt::kBool && below(5) > 0) return connective(depth);
    if (depth > 0 && numeric && below(2) == 0) return arithmetic(sort, depth);
    const smt::Symbol symbol = symbols_[sort][below(depth < 0 ? 3 : 7)];
    smt::TermList arguments;
    for (const smt::Sort part : terms_[symbol].domain) arguments.push_back(term(part, depth - 1));
    return terms_.apply(symbol, arguments);
  }

  smt::Terms& terms_;
  std::mt19937 random_;
  smt::Sort thing_;
  std::map<smt::Sort, std::vector<smt::Symbol>> symbols_;
  smt::TermList bound_;
  std::map<smt::Term, double> variables_;
  std::map<std::pair<uint32_t, std::vector<double>>, double> model_;
};

/// Grows the path by a true fact, or goes back to one of its conditions.
void wander(RandomFormulas& random, smt::Path& path, std::vector<smt::Path::Point>& forks) {
  if (!forks.empty() && random.below(16) == 0) {
    path.go_to(forks.back());
    return forks.pop_back();
  }
  const bool forks_here = random.below(12) == 0;
  if (forks_here) forks.push_back(path.here());
  path.add(random.formula(true), forks_here ? smt::Path::Role::condition : smt::Path::Role::knowledge);
}

TEST(ViperQuickProver, ProvesNothingThatAModelRefutes) {
  int proofs = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(6); ++seed) {
    smt::Terms terms;
    RandomFormulas random(terms, seed);
    smt::Path path(terms);
    std::vector<smt::Path::Point> forks;
    QuickProver prover(terms);
    Budget budget;
    for (int step = 0; step < 150; ++step) {
      wander(random, path, forks);
      ASSERT_FALSE(prover.prove(path, random.formula(false), {}, budget)) << "seed " << seed << ", step " << step;
      // A proof of a false goal must say that it used the false assumption.
      const smt::Term goal = random.formula(random.below(2) == 0);
      const std::array assumptions{random.formula(true), random.formula(false)};
      const std::optional<Reasons> used = prover.prove(path, goal, assumptions, budget);
      proofs += used ? 1 : 0;
      ASSERT_TRUE(!used || (*used & 2U) != 0 || random.value(goal) != 0) << "seed " << seed << ", step " << step;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(proofs, 100));
}

TEST(ViperQuickProver, ProvesMostOfWhatZ3Does) {
  int by_z3 = 0;
  int by_both = 0;
  smt::Terms terms;
  RandomFormulas random(terms, 1);
  smt::Path path(terms);
  std::vector<smt::Path::Point> forks;
  QuickProver prover(terms);
  smt::Prover z3(terms);
  Budget budget;
  for (int step = 0; step < 150; ++step) {
    wander(random, path, forks);
    const smt::Term goal = random.formula(true);
    if (z3.ask(path, {goal, 1'000'000}, budget).outcome != smt::Prover::Outcome::proved) continue;
    ++by_z3;
    by_both += prover.prove(path, goal, {}, budget) ? 1 : 0;
  }
  EXPECT_TRUE(harness::seen_more_than(by_z3, 30));
  EXPECT_TRUE(harness::seen_more_than(by_both, by_z3 * 2 / 3));
}

}  // namespace
}  // namespace cairn::viper
