// The automaton against the definition of the logic, and the syntax.
#include "ltl/buchi.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/generator.hpp"
#include "support/diagnostic.hpp"
#include "support/graph.hpp"

namespace cairn::ltl {
namespace {

std::string random_formula(harness::Generator& random, int depth) {
  constexpr std::array kLeaves = {"terminated", "acyclic", "preserved", "terminated", "acyclic", "true", "false"};
  constexpr std::array kUnary = {"! ", "X ", "F ", "G "};
  constexpr std::array kBinary = {" & ", " | ", " -> ", " <-> ", " U ", " R ", " W "};
  if (depth == 0 || random.chance(15)) return kLeaves[random.below(kLeaves.size())];
  const std::string first = random_formula(random, depth - 1);
  if (random.chance(45)) return kUnary[random.below(kUnary.size())] + first;
  const std::string op = kBinary[random.below(kBinary.size())];
  return "(" + first + op + random_formula(random, depth - 1) + ")";
}

bool accepts(Buchi& buchi, const std::vector<Valuation>& word, size_t cycle) {
  std::vector<std::pair<uint32_t, size_t>> nodes{{Buchi::kInitial, 0}};
  Graph graph;
  std::vector<std::array<uint32_t, 3>> edges;
  for (uint32_t from = 0; from < nodes.size(); ++from) {
    const auto [state, position] = nodes[from];
    graph.emplace_back();
    for (const Buchi::Transition& transition : buchi.transitions(state)) {
      if ((transition.holding & ~word[position].holding) != 0 || (transition.failing & word[position].holding) != 0)
        continue;
      const std::pair next(transition.target, position + 1 < word.size() ? position + 1 : cycle);
      const auto to = static_cast<uint32_t>(std::ranges::find(nodes, next) - nodes.begin());
      if (to == nodes.size()) nodes.push_back(next);
      graph[from].push_back(to);
      edges.push_back({from, to, transition.accepts});
    }
  }
  const Components components = strongly_connected_components(graph);
  std::map<uint32_t, uint32_t> met;
  for (const auto& [from, to, conditions] : edges) {
    if (components.number[from] == components.number[to]) met[components.number[to]] |= conditions;
  }
  return std::ranges::any_of(met, [&](const auto& component) { return component.second == buchi.conditions(); });
}

std::vector<Valuation> random_word(harness::Generator& random) {
  std::vector<Valuation> word(1 + random.below(5));
  for (Valuation& letter : word) letter.holding = random.below(8);
  return word;
}

TEST(Buchi, AcceptsTheLassosThatBreakTheFormula) {
  for (uint32_t seed = 0; seed < harness::seed_count(300); ++seed) {
    harness::Generator random(seed);
    const std::string text = random_formula(random, 3);
    const Formula formula = parse(text);
    Budget budget;
    Buchi buchi(formula, budget);
    for (int round = 0; round < 8; ++round) {
      const std::vector<Valuation> word = random_word(random);
      const size_t cycle = random.below(word.size());
      ASSERT_EQ(accepts(buchi, word, cycle), fails_on_lasso(formula, word, cycle)) << text;
      ASSERT_EQ(buchi.may_accept_stutter(Buchi::kInitial, word[0].holding, ~word[0].holding),
                fails_on_lasso(formula, {word[0]}, 0))
          << text;
      // A beginning that refutes does so whatever follows, and a mutant is never easier to satisfy.
      ASSERT_TRUE(!fails_on_lasso(formula, {word[0], {0, UINT32_MAX}}, 1) || fails_on_lasso(formula, word, cycle))
          << text;
      for (const Mutant& mutant : mutants_of(formula))
        ASSERT_TRUE(!fails_on_lasso(formula, word, cycle) || fails_on_lasso(mutant.formula, word, cycle)) << text;
    }
  }
}

TEST(LtlSyntax, BindsAsUsualAndReadsAttestors) {
  harness::Generator random(1);
  for (const auto& [usual, bracketed] :
       {std::pair("GF acyclic -> preserved U terminated & acyclic | !preserved",
                  "(GF{acyclic} -> ((({identicNeighbours} U {terminated}) & {acyclic}) | !{preserved}))"),
        {"acyclic -> preserved -> terminated", "({ acyclic } -> ({preserved} -> {terminated}))"}}) {
    for (int round = 0; round < 100; ++round) {
      const std::vector<Valuation> word = random_word(random);
      EXPECT_EQ(fails_on_lasso(parse(usual), word, 0), fails_on_lasso(parse(bracketed), word, 0)) << usual;
    }
  }
  const Formula formula = parse("{isReachable(a,f::b.next,[next,prev])} & visited(a) & a == @node");
  ASSERT_EQ(formula.atoms.size(), 2);
  EXPECT_EQ(formula.atoms[0].terms[1], (Term{"f", "b", {"next"}}));
  EXPECT_THAT(formula.atoms[0].fields, testing::ElementsAre("next", "prev"));
}

TEST(LtlSyntax, SaysWhatIsWrong) {
  for (const auto& [text, message] : {std::pair<std::string, const char*>("F termnated", "did you mean 'terminated'"),
                                      {"G (x == y", "expected ')'"},
                                      {"reaches(x)", "a start, an end"},
                                      {std::string(600, '('), "nested too deeply"}})
    EXPECT_THAT([&formula = text] { parse(formula); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
}

}  // namespace
}  // namespace cairn::ltl
