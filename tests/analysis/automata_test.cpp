// Tree automata against the sets of their small trees, and ranges against their members.
#include <gtest/gtest.h>

#include <set>

#include "analysis/numeric/range.hpp"
#include "forest/abstraction.hpp"
#include "forest/draft.hpp"
#include "forest/inclusion.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"

namespace cairn::forest {
namespace {

using Trees = std::set<std::string>;

/// Three states over cells with some data and up to two subtrees. Each has a leaf.
std::vector<StateId> random_states(Automata& automata, harness::Generator& random, Budget& budget) {
  std::vector<Draft> drafts(3);
  for (Draft& draft : drafts) {
    for (uint32_t rules = random.below(3) + 1; rules-- > 0;) {
      Rule rule{0, {{0, 4, kData, false, random.below(4) / 3}}};
      const Variable children = rules == 0 ? 0 : 1 + random.below(4) / 3;
      for (Variable child = 1; child <= children; ++child) {
        rule.slots.push_back({4U * child, 4, child});
        rule.calls.push_back({.draft = random.below(3), .names = {child}});
      }
      draft.rules.push_back(rule);
    }
  }
  std::vector<StateId> states;
  for (const std::vector<Instance>& variants : settle(automata, drafts, budget)) states.push_back(variants.at(0).state);
  return states;
}

Trees trees_of(const Automata& automata, StateId state, int cells) {
  Trees trees;
  for (const Transition& transition : automata[state].transitions) {
    const std::string root = std::to_string(transition.box) + " ";
    const auto& children = transition.children;
    if (children.empty() && cells == 1) trees.insert(root);
    for (int left = 1; !children.empty() && left < cells; ++left) {
      const Trees rest = children.size() == 2 ? trees_of(automata, children[1], cells - 1 - left)
                         : left + 1 == cells  ? Trees{""}
                                              : Trees();
      for (const std::string& second : rest) {
        for (const std::string& first : trees_of(automata, children[0], left))
          trees.insert((root + first).append(second));
      }
    }
  }
  return trees;
}

bool has_small_trees_of(const Automata& automata, StateId large, StateId small) {
  for (int cells = 1; cells <= 6; ++cells) {
    if (!std::ranges::includes(trees_of(automata, large, cells), trees_of(automata, small, cells))) return false;
  }
  return true;
}

TEST(TreeAutomata, AntichainsAndSimulationAgreeWithSmallTrees) {
  size_t simulated = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(60); ++seed) {
    harness::Generator random(seed);
    Automata automata;
    Budget budget;
    const std::vector<StateId> states = random_states(automata, random, budget);
    const Simulation simulation(automata, states, budget);
    for (const StateId a : states) {
      for (const StateId b : states) {
        const bool included = is_included(automata, a, b, budget);
        EXPECT_EQ(included, has_small_trees_of(automata, b, a)) << seed;
        EXPECT_TRUE(included || !simulation.simulates(b, a)) << seed;
        simulated += a != b && simulation.simulates(b, a) ? 1 : 0;
      }
      const StateId reduced = automata.add({{automata[a].signature, simulation.reduced(a)}});
      EXPECT_TRUE(has_small_trees_of(automata, reduced, a) && has_small_trees_of(automata, a, reduced)) << seed;
    }
  }
  EXPECT_TRUE(harness::seen_more_than(simulated, 10));
}

TEST(TreeAutomata, AbstractionLosesNoTreeAndItsJoinDecidesInclusion) {
  const std::vector<Distinctions> ladder = {
      {}, {.top = true}, {.links = true, .data = Data::all}, {.height = 2, .modulus = 2}};
  for (uint32_t seed = 0; seed < harness::seed_count(60); ++seed) {
    harness::Generator random(seed);
    Automata automata;
    Budget budget;
    Abstraction abstraction(automata, ladder[seed % ladder.size()], budget);
    std::vector<LanguageId> languages;
    for (const StateId state : random_states(automata, random, budget)) {
      State all{automata[state].signature};
      for (const LanguageId language : abstraction.abstract(state)) {
        languages.push_back(language);
        std::ranges::copy(automata[abstraction.automaton(language)].transitions, std::back_inserter(all.transitions));
      }
      EXPECT_TRUE(is_included(automata, state, automata.add({all}), budget)) << seed;
    }
    for (const LanguageId a : languages) {
      for (const LanguageId b : languages) {
        if (abstraction.class_of(a) != abstraction.class_of(b)) continue;
        EXPECT_EQ(abstraction.join(a, b) == a,
                  is_included(automata, abstraction.automaton(b), abstraction.automaton(a), budget))
            << seed;
      }
    }
  }
}

TEST(Ranges, HoldTheResultsOfTheirMembers) {
  using analysis::Range;
  using program::Op;
  constexpr uint8_t kBits = 4;
  for (uint32_t seed = 0; seed < harness::seed_count(150); ++seed) {
    harness::Generator random(seed);
    const auto any = [&] { return static_cast<int64_t>(random.below(16)) - 8; };
    const auto range = [&] {
      const auto [low, high] = std::minmax({any(), any()});
      const int64_t hole = any();
      return Range{low, high, low < hole && hole < high ? std::optional(hole) : std::nullopt};
    };
    const Range a = range();
    const Range b = range();
    for (int64_t x = a.low; x <= a.high; ++x) {
      if (!a.contains(x)) continue;
      ASSERT_TRUE(hull(a, b).contains(x) && hull(b, a).contains(x)) << seed;
      ASSERT_TRUE(!b.contains(x) || meet(a, b).value().contains(x)) << seed;
      ASSERT_TRUE(!b.covers(a) || b.contains(x)) << seed;
      for (int64_t y = b.low; y <= b.high; ++y) {
        for (auto op = Op::add; b.contains(y) && op <= Op::at_most_unsigned;
             op = static_cast<Op>(static_cast<int>(op) + 1)) {
          const program::Instruction instruction{op, kBits, seed % 2 == 0};
          if (is_comparison(op)) {
            const auto narrowed = analysis::assuming(op, compare(op, x, y), a, b);
            ASSERT_TRUE(narrowed && narrowed->first.contains(x) && narrowed->second.contains(y)) << seed;
          } else if (const auto result = calculate(instruction.op, instruction.bits, x, y);
                     result && !(instruction.is_signed && overflows(op, kBits, x, y))) {
            ASSERT_TRUE(result_of(instruction, a, b).contains(*result)) << seed << " " << static_cast<int>(op);
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace cairn::forest
