// The grammar's transformations, lemmas and labels against unfoldings that are written out.
#include <gtest/gtest.h>

#include "grammar/edges.hpp"
#include "grammar/exposure.hpp"
#include "harness/coverage.hpp"
#include "harness/generator.hpp"
#include "harness/naive_unfolding.hpp"
#include "harness/text.hpp"
#include "match/matcher.hpp"

namespace cairn::grammar {
namespace {

constexpr const char* kShapes = R"(
struct cell { struct cell *a; struct cell *b; };
pred dlist(cell *x, cell *before) = x == nil || exists n: x |-> cell{.a = n, .b = before} * dlist(n, x);
pred tree(cell *x) = x == nil || exists l, r: x |-> cell{.a = l, .b = r} * tree(l) * tree(r);
pred snoc(cell *x, cell *y) = x == y || exists m: snoc(x, m) * m |-> cell{.a = y, .b = nil};
)";

Definitions without_disequalities(Definitions definitions) {
  for (Predicate& predicate : definitions.predicates) {
    for (Formula& rule : predicate.rules) rule.distinct.clear();
  }
  return definitions;
}

/// Whether `match` accepts the general model of each small unfolding of `left` as `right`. Counts the models.
bool small_unfoldings_match(const Definitions& definitions, const Formula& left, const Formula& right, size_t& models) {
  Budget budget;
  match::Matcher matcher(definitions, right, budget);
  for (const harness::NaiveUnfolding& unfolding : harness::all_unfoldings(definitions, left, 4)) {
    ++models;
    if (!matcher.match(harness::Facts(unfolding.formula).model(definitions), match::Extent::whole, budget).holds)
      return false;
  }
  return true;
}

void expect_exact_exposure(NormalForm form, size_t& models) {
  Budget budget;
  for (const PredicateId nonterminal : form.inside.ids()) {
    for (Var parameter = 1; parameter <= form.inside[nonterminal]; ++parameter) {
      NormalForm extended = form;
      Predicate exposed = form.definitions.predicates[nonterminal];
      exposed.name = "exposed";
      exposed.rules = rules_exposing(extended, nonterminal, parameter, budget);
      for (const Formula& rule : exposed.rules)
        EXPECT_EQ(std::ranges::count(rule.cells, parameter, &PointsTo::source), 1);
      Definitions& all = extended.definitions;
      const Formula after = all.call_of(all.predicates.add(std::move(exposed)));
      const Formula before = all.call_of(nonterminal);
      EXPECT_TRUE(small_unfoldings_match(all, before, after, models)) << harness::show(all, before);
      EXPECT_TRUE(small_unfoldings_match(all, after, before, models)) << harness::show(all, before);
    }
  }
}

TEST(Grammar, RulesThatExposeAParameterMeanTheSame) {
  Budget budget;
  size_t models = 0;
  expect_exact_exposure(Grammar(harness::parse(kShapes).definitions, budget).form(), models);
  EXPECT_GT(models, 100);
  models = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(60); ++seed) {
    const Definitions source =
        without_disequalities(harness::Generator(seed, {.guarded = seed % 2 == 0}).definitions());
    NormalForm form{{source.records}};
    form.add(source, {{0}}, budget);
    if (form.inside.size() <= 12) expect_exact_exposure(std::move(form), models);
  }
  EXPECT_TRUE(harness::seen_more_than(models, 100));
}

/// Unfolds edges from random ports until only cells are left, and prefers small bodies once there are many.
Formula written_out(Edges& edges, Formula body, harness::Generator& random) {
  while (!body.calls.empty()) {
    const Call call = body.calls.back();
    body.calls.pop_back();
    const auto& bodies = edges.unfold(call.predicate.index, random.below(edges[call.predicate.index].inside + 1));
    const Formula* chosen = &bodies.at(random.below(bodies.size()));
    const Formula& other = bodies[random.below(bodies.size())];
    if (body.cells.size() > 3 && other.calls.size() < chosen->calls.size()) chosen = &other;
    body.instantiate(*chosen, call.arguments);
    if (body.cells.size() > 20) return {};
  }
  return body;
}

TEST(Grammar, AnEdgeIncludesWhatWasFoldedAndItsLabelIsExact) {
  Budget budget;
  Grammar grammar(harness::parse(kShapes).definitions, budget);
  Edges edges(grammar, {}, budget);
  size_t folded = 0;
  size_t refused = 0;
  for (uint32_t seed = 0; seed < harness::seed_count(120); ++seed) {
    harness::Generator random(seed);
    // A chain of cells from variable 1 to variable 2, with the other pointers near it.
    Formula piece = blank_formula(2);
    const uint32_t length = 2 + random.below(2);
    const uint32_t style = random.below(4);
    for (Var here = 1, before = kNil; piece.cells.size() < length;) {
      const Var next = piece.cells.size() + 1 < length ? piece.add_variable({"n"}) : random.below(3);
      const Var other = style == 0 ? before : style == 1 ? random.below(piece.variables.size()) : kNil;
      piece.cells.push_back({here, {0}, style == 2 ? Vars{other, next} : Vars{next, other}});
      before = std::exchange(here, next);
    }
    Vars ports{1};
    piece.each_variable([&](Var variable) { ports.resize(variable == 2 ? 2 : ports.size(), 2); });
    if (ports.size() == 1) piece.set_free(ports);
    const std::optional<Call> call = edges.fold(piece, ports);
    ++(call ? folded : refused);
    if (!call) continue;

    const Edge& edge = edges[call->predicate.index];
    const Definitions& definitions = grammar.form().definitions;
    piece.set_free(call->arguments);
    Formula head = blank_formula(edge.arity);
    std::ranges::copy(head.variables, piece.variables.begin());
    head.calls = {{edge.nonterminal, edge.wiring}};
    size_t models = 0;
    EXPECT_TRUE(small_unfoldings_match(definitions, piece, head, models)) << harness::show(definitions, piece);

    head.calls = {{call->predicate, first_variables(edge.arity)}};
    for (const Formula& cells : {piece, written_out(edges, head, random), written_out(edges, head, random)}) {
      if (cells.cells.empty()) continue;
      const harness::Facts facts(cells);
      EXPECT_EQ(edges.labels().has_cycle(edge.label), !facts.acyclic()) << harness::show(definitions, cells);
      for (Var from = 1; from <= edge.arity; ++from) {
        for (Var to = 0; to <= edge.arity; ++to) {
          if (from == to) continue;
          EXPECT_EQ(edges.labels().leads(edge.label, 0, from, to), facts.reaches(from, to))
              << from << " to " << to << harness::show(definitions, cells);
        }
      }
    }
  }
  EXPECT_TRUE(harness::seen_more_than(folded, 40));
  EXPECT_TRUE(harness::seen_more_than(refused, 5));
}

}  // namespace
}  // namespace cairn::grammar
