// The automata, `refine`, inlining and the derivation checker against the naive unfolder.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "automata/search.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/naive_unfolding.hpp"
#include "harness/text.hpp"
#include "logic/inlining.hpp"
#include "logic/notation.hpp"
#include "match/derivation_check.hpp"
#include "robustness/question.hpp"

namespace cairn::harness {
namespace {

constexpr uint32_t kMostRules = 5;

/// A property in the user's words, with its meaning.
struct NaiveProperty {
  std::string text;
  std::function<bool(const Facts&)> holds;
  bool names_satisfiability = false;

  bool selects(const Formula& unfolding) const {
    const Facts facts(unfolding);
    return (names_satisfiability || facts.satisfiable()) && holds(facts);
  }
  NaiveProperty negated() const { return {"not (" + text + ")", std::not_fn(holds), names_satisfiability}; }
};

constexpr uint32_t kDetermined = 11;

NaiveProperty basic_property(uint32_t kind, Generator& random, const Formula& subject) {
  const auto pointer = [&] {
    const Var variable = subject.free_count == 0 || random.chance(15) ? kNil : 1 + random.below(subject.free_count);
    return subject.is_pointer(variable) ? variable : kNil;
  };
  const Var a = pointer();
  const Var b = pointer();
  const std::string& first = subject.variables[a].name;
  const std::string& second = subject.variables[b].name;
  const uint32_t modulus = 2 + random.below(2);
  const uint32_t remainder = random.below(modulus);
  const auto of_models = [](std::string text, const std::function<bool(const Facts&)>& holds) {
    return NaiveProperty{std::move(text), [=](const Facts& facts) { return facts.satisfiable() && holds(facts); }};
  };
  switch (kind) {
    case 0: return {"sat", &Facts::satisfiable, true};
    case 1: return {"unsat", std::not_fn(&Facts::satisfiable), true};
    case 2: return of_models("established", &Facts::established);
    case 3: return of_models("garbage-free", &Facts::garbage_free);
    case 4: return of_models("acyclic", &Facts::acyclic);
    case 5: return of_models("reach(" + first + ", " + second + ")", [=](const Facts& f) { return f.reaches(a, b); });
    case 6: return of_models("alloc(" + first + ")", [=](const Facts& f) { return f.allocated(a); });
    case 7: return of_models(first + " = " + second, [=](const Facts& f) { return f.equal(a, b); });
    case 8: return of_models(first + " != " + second, [=](const Facts& f) { return f.distinct(a, b); });
    case 9: return of_models("nonempty", [](const Facts& f) { return !f.formula().cells.empty(); });
    case kDetermined: return of_models("determined", &Facts::determined);
    default:
      return of_models("cells(" + std::to_string(remainder) + " mod " + std::to_string(modulus) + ")",
                       [=](const Facts& f) { return f.formula().cells.size() % modulus == remainder; });
  }
}

NaiveProperty combination(uint32_t kinds, Generator& random, const Formula& subject, int depth = 2) {
  if (depth == 0 || random.chance(25)) return basic_property(random.below(kinds), random, subject);
  const NaiveProperty left = combination(kinds, random, subject, depth - 1);
  if (random.chance(30)) return left.negated();
  const NaiveProperty right = combination(kinds, random, subject, depth - 1);
  const bool both = random.chance(50);
  return {"(" + left.text + (both ? " and " : " or ") + right.text + ")",
          [=](const Facts& f) { return both ? left.holds(f) && right.holds(f) : left.holds(f) || right.holds(f); },
          left.names_satisfiability || right.names_satisfiability};
}

std::vector<std::string> sorted_texts(const Definitions& definitions, const std::vector<NaiveUnfolding>& unfoldings) {
  std::vector<std::string> texts(unfoldings.size());
  std::ranges::transform(unfoldings, texts.begin(),
                         [&](const NaiveUnfolding& one) { return to_text(definitions, one.formula); });
  std::ranges::sort(texts);
  return texts;
}

struct Variety {
  const char* name;
  Shape shape;
};

class AutomataOracle : public testing::TestWithParam<Variety> {
 protected:
  /// Calls `test` with `random`, `definitions`, `subject` and `unfoldings` set afresh for each seed.
  void for_seeds(uint32_t usual, bool any_formula, const std::function<void()>& test) {
    for (uint32_t seed = 0; seed < seed_count(usual) && !HasFailure(); ++seed) {
      random = Generator(seed, GetParam().shape);
      definitions = random.definitions();
      subject = any_formula && random.chance(40) ? random.formula(definitions, 2) : definitions.call_of({0});
      unfoldings = all_unfoldings(definitions, subject, kMostRules);
      test();
      EXPECT_FALSE(HasFailure()) << "seed " << seed << "\n" << show(definitions, subject);
    }
  }

  /// Determinacy is not decided with addresses of fields.
  static uint32_t kinds() { return GetParam().shape.field_addresses ? kDetermined : kDetermined + 1; }

  /// The engine's witness must have the property, and no smaller unfolding may.
  void compare_search(const NaiveProperty& property) {
    SCOPED_TRACE(property.text);
    const robustness::Property parsed = robustness::parse_property(property.text, subject);
    const auto find = [&](automata::Witness wanted) {
      return automata::find_unfolding(definitions, subject, parsed.language(), wanted, budget);
    };
    const std::optional<Derivation> smallest = find(automata::Witness::smallest);
    const std::optional<Derivation> any = find(automata::Witness::any);
    ASSERT_EQ(smallest.has_value(), any.has_value());
    ++(smallest ? found : not_found);
    if (smallest) {
      ASSERT_TRUE(property.selects(unfold(definitions, subject, *smallest).formula));
      ASSERT_TRUE(property.selects(unfold(definitions, subject, *any).formula));
    }
    for (const NaiveUnfolding& unfolding : unfoldings) {
      if (smallest && unfolding.size() >= smallest->size(definitions, subject)) continue;
      ASSERT_FALSE(property.selects(unfolding.formula)) << "missed " << to_text(definitions, unfolding.formula);
    }
  }

  void compare_refinement(const NaiveProperty& property) {
    SCOPED_TRACE(property.text);
    const robustness::Property parsed = robustness::parse_property(property.text, subject);
    if (GetParam().shape.integers && parsed.language().has_contradictory) return;
    const Definitions refined = robustness::refine(definitions, {0}, parsed, budget).definitions;
    std::vector<NaiveUnfolding> expected = unfoldings;
    std::erase_if(expected, [&](const NaiveUnfolding& one) { return !property.selects(one.formula); });
    ++(expected.empty() ? not_found : found);
    ASSERT_EQ(sorted_texts(refined, all_unfoldings(refined, refined.call_of({0}), kMostRules)),
              sorted_texts(definitions, expected));
    ASSERT_EQ(refined.reachable_from(refined.call_of({0})).size(), refined.predicates.size());
    ASSERT_EQ(parse(show(refined)).definitions.predicate_names(), refined.predicate_names());
  }

  void expect_both_answers() const {
    EXPECT_TRUE(seen_at_least(found, 3U));
    EXPECT_TRUE(seen_at_least(not_found, 3U));
  }

  Generator random{0};
  Definitions definitions;
  Formula subject;
  std::vector<NaiveUnfolding> unfoldings;
  Budget budget;
  uint32_t found = 0;
  uint32_t not_found = 0;
};

TEST_P(AutomataOracle, EachPropertyAndItsOpposite) {
  for_seeds(25, true, [&] {
    for (uint32_t kind = 0; kind < kinds(); ++kind) {
      const NaiveProperty property = basic_property(kind, random, subject);
      compare_search(property);
      compare_search(property.negated());
    }
  });
  expect_both_answers();
}

TEST_P(AutomataOracle, BooleanCombinations) {
  for_seeds(60, true, [&] { compare_search(combination(kinds(), random, subject)); });
  expect_both_answers();
}

TEST_P(AutomataOracle, RefinementKeepsExactlyTheUnfoldingsWithTheProperty) {
  for_seeds(30, false, [&] {
    compare_refinement(basic_property(random.below(kinds()), random, subject));
    compare_refinement(combination(kinds(), random, subject, 1));
  });
  expect_both_answers();
}

const auto name_of = [](const testing::TestParamInfo<Variety>& test) { return test.param.name; };

INSTANTIATE_TEST_SUITE_P(All, AutomataOracle,
                         testing::Values(Variety{"Tuples", {}}, Variety{"Guarded", {.guarded = true}},
                                         Variety{"SingleFields", {.cells = 3, .single_fields = true}},
                                         Variety{"FieldAddresses", {.single_fields = true, .field_addresses = true}},
                                         Variety{"GuardedAddresses",
                                                 {.single_fields = true, .field_addresses = true, .guarded = true}},
                                         Variety{"Integers", {.integers = true}}),
                         name_of);

/// Whole questions, whose models must pass `match`.
class QuestionOracle : public AutomataOracle {};

TEST_P(QuestionOracle, EveryComesWithACheckedCounterexample) {
  for_seeds(60, true, [&] {
    const NaiveProperty property = combination(kinds(), random, subject, 1);
    SCOPED_TRACE(property.text);
    const robustness::Finding finding = robustness::check(definitions, subject, robustness::Quantifier::every,
                                                          robustness::parse_property(property.text, subject), budget);
    ++(finding.holds ? not_found : found);
    ASSERT_NE(finding.holds, finding.evidence.has_value());
    if (finding.evidence) {
      const Formula& unfolding = finding.evidence->unfolding->formula;
      ASSERT_TRUE(property.negated().selects(unfolding));
      ASSERT_EQ(finding.evidence->check == solver::Witness::Check::matched, Facts(unfolding).satisfiable());
      return;
    }
    for (const NaiveUnfolding& unfolding : unfoldings) {
      ASSERT_FALSE(property.negated().selects(unfolding.formula));
      ASSERT_FALSE(finding.vacuous && Facts(unfolding.formula).satisfiable());
    }
  });
  expect_both_answers();
}

INSTANTIATE_TEST_SUITE_P(All, QuestionOracle,
                         testing::Values(Variety{"Tuples", {}},
                                         Variety{"Fields", {.single_fields = true, .field_addresses = true}}),
                         name_of);

class DerivationOracle : public AutomataOracle {};

TEST_P(DerivationOracle, CheckerAcceptsExactlyTheSatisfiableOnes) {
  for_seeds(100, true, [&] {
    for (const NaiveUnfolding& unfolding : unfoldings) {
      const Facts facts(unfolding.formula);
      const std::optional<Vars> classes =
          match::check_derivation(definitions, subject, unfolding.derivation(definitions, subject), budget);
      ASSERT_EQ(classes.has_value(), facts.satisfiable()) << to_text(definitions, unfolding.formula);
      ++(classes ? found : not_found);
      for (Var variable = 1; classes && variable <= subject.free_count; ++variable) {
        Var least = kNil;
        while (!facts.equal(least, variable)) ++least;
        ASSERT_EQ((*classes)[variable - 1], least);
      }
    }
  });
  expect_both_answers();
}

TEST_P(DerivationOracle, InliningKeepsTheUnfoldings) {
  for_seeds(150, true, [&] {
    for (const PredicateId id : definitions.reachable_from(subject)) {
      ++(Inlining::is_possible(definitions, subject, id) ? found : not_found);
      if (!Inlining::is_possible(definitions, subject, id)) continue;
      const Inlining inlining(definitions, subject, id);
      std::vector<NaiveUnfolding> restored;
      for (const NaiveUnfolding& short_one : all_unfoldings(inlining.definitions(), inlining.formula(), 3)) {
        const Derivation derivation = short_one.derivation(inlining.definitions(), inlining.formula());
        const Unfolding long_one = unfold(definitions, subject, inlining.restore(derivation));
        ASSERT_EQ(short_one.formula.cells.size(), long_one.formula.cells.size());
        ASSERT_EQ(Facts(short_one.formula).satisfiable(), Facts(long_one.formula).satisfiable());
        if (long_one.steps.size() <= 3) restored.push_back({long_one.formula});
      }
      ASSERT_EQ(sorted_texts(definitions, restored),
                sorted_texts(definitions, all_unfoldings(definitions, subject, 3)));
    }
  });
  expect_both_answers();
}

INSTANTIATE_TEST_SUITE_P(All, DerivationOracle, testing::Values(Variety{"Tuples", {}}), name_of);

}  // namespace
}  // namespace cairn::harness
