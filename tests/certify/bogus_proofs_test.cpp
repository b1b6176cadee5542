// For each side condition of the checker, a proof of a false entailment that breaks that condition.
//
// Atoms are numbered from 0: the cells and calls of the left side, those of the right side, and then new ones as they
// come. Variables are numbered from 1 as they first occur.
#include <gtest/gtest.h>

#include "certify/certify.hpp"
#include "harness/text.hpp"
#include "solver/small_models.hpp"

namespace cairn::harness {
namespace {

using enum proof::Rule;
using Steps = std::vector<proof::Step>;

constexpr const char* kDefinitions = R"(
struct node { node *next; };
struct twin { twin *left; twin *right; };
struct item { item *next; int data; };
pred ls(x, y) = x == y || exists n: x != y * x |-> node{n} * ls(n, y);
pred path(x, y) = x == y || exists n: x |-> node{n} * path(n, y);
pred len(x, int k) = x == nil && k == 0 || exists n: x |-> node{n} * len(n, k - 1);
pred half(twin *x) = x->left |-> nil;
pred both(x, y) = x == y * x |-> node{nil};
pred list(x) = x == nil || exists n: x |-> node{n} * list(n);
pred lefts(x) = x == nil || exists n: x |-> twin{.left = n} * lefts(n);
pred rights(x) = x == nil || exists n: x |-> twin{.right = n} * rights(n);
pred doubled(x) = x == nil || exists n: x |-> twin{n, n} * doubled(n);
pred bare(x) = x == nil || exists n: x |-> twin{n, nil} * bare(n);
)";
constexpr PredicateId kLs{0};
constexpr PredicateId kLen{2};
constexpr PredicateId kHalf{3};
constexpr PredicateId kBoth{4};

/// The first query is the problem, and the others are the lemmas.
struct Bogus {
  Bogus(const std::string& queries, const std::vector<Steps>& steps) {
    const std::vector<Problem> statements = parse_problems(kDefinitions + queries);
    problem = statements[0];
    proof.invariants = proof::Invariants(problem.definitions.predicates.size());
    for (size_t i = 0; i < steps.size(); ++i)
      proof.lemmas.push_back({{statements[i].left, statements[i].right}, steps[i]});
  }

  std::string flaw() const {
    if (!find_small_countermodel(problem)) return "the entailment seems to hold";
    Budget budget;
    return certify::find_flaw(problem.definitions, problem.left, problem.right, proof, budget).value_or("accepted");
  }

  Problem problem;
  proof::Proof proof;
};

std::string flaw(const std::string& queries, const std::vector<Steps>& steps) { return Bogus(queries, steps).flaw(); }

Constraint at_most(Var variable, int64_t bound) {
  return Constraint::at_most(LinearTerm::of(variable), LinearTerm::number(bound));
}

TEST(BogusProofs, Axioms) {
  for (const char* query :
       {"prove x |-> node{y} |- emp;", "prove emp |- x |-> node{y};", "prove emp |- x == y;", "prove emp |- x != y;",
        "prove emp |- exists e: e == x * e == y;", "prove emp |- exists e: e == x * e != y;",
        "prove emp |- exists e, f: e == f * e != f;", "prove a >= 0 |- a > 0;",
        "prove a >= 0 |- exists int h: a == 2 * h;", "prove a <= b |- exists int m: a < m && m <= b;",
        "prove emp |- exists twin *t: x == &t->right;"}) {
    EXPECT_CONTAINS(flaw(query, {{{axiom}}}), "the right side does not follow") << query;
  }
}

TEST(BogusProofs, Contradictions) {
  for (const char* query : {"prove x != y |- false;", "prove a <= 0 && a >= 0 |- false;",
                            "prove x->twin::left |-> y * x->twin::right |-> y |- false;"}) {
    EXPECT_CONTAINS(flaw(query, {{{contradiction}}}), "not contradictory") << query;
  }
  Bogus one_cell("prove both(x, x) |- false;", {{{contradiction}}});
  one_cell.proof.invariants[kBoth].allocated = {1, 2};
  EXPECT_CONTAINS(one_cell.flaw(), "not contradictory");
}

TEST(BogusProofs, ACellDoesNotDifferFromWhatItStemsFrom) {
  Bogus unfolded("prove both(x, x) |- false;", {{{unfold_left, {0}}, {contradiction}}});
  unfolded.proof.invariants[kBoth].allocated = {1};
  EXPECT_CONTAINS(unfolded.flaw(), "not contradictory");
  EXPECT_CONTAINS(
      flaw("prove x |-> node{y} |- x |-> node{y} * x != x;", {{{proof::Rule::match, {0, 1}}, {contradiction}}}),
      "not contradictory");
  EXPECT_CONTAINS(
      flaw("prove ls(x, y) * x != y |- false;", {{{segment_nonempty, {0}}, {segment_nonempty, {0}}, {contradiction}}}),
      "not contradictory");
}

TEST(BogusProofs, VariablesOutsideMayBeEqualOrNil) {
  for (const std::string claim : {"prove x == x * y == y |- x != y;", "prove x == x * y == y |- x != nil;"}) {
    Bogus outside(claim + claim, {{{lemma_left, {}, 1, {{1, kNil}, {2, kNil}}}, {contradiction}}, {{axiom}}});
    outside.proof.lemmas[1].statement.outside = {1, 2};
    EXPECT_CONTAINS(outside.flaw(), "lemma 1, step 0: the right side does not follow");
  }
}

TEST(BogusProofs, EveryGoalNeedsItsSteps) {
  const std::string query = "prove ls(x, y) |- x == y;";
  EXPECT_CONTAINS(flaw(query, {}), "malformed");
  EXPECT_CONTAINS(flaw(query, {{}}), "ends before");
  EXPECT_CONTAINS(flaw(query, {{{unfold_left, {0}}, {axiom}}}), "ends before");
  EXPECT_CONTAINS(flaw(query, {{{unfold_left}}}), "too few atoms");
  EXPECT_CONTAINS(flaw("prove x |-> node{y} |- false;", {{{unfold_left, {0}}}}), "only a call");
  EXPECT_CONTAINS(flaw("prove emp |- ls(x, y);", {{{unfold_left, {0}}}}), "no such atom on the left");
  EXPECT_CONTAINS(flaw("prove emp |- ls(x, y);", {{{unfold_right, {0}, 2}}}), "no such rule");
}

TEST(BogusProofs, Matches) {
  const Steps steps{{proof::Rule::match, {0, 1}}, {axiom}};
  for (const char* query :
       {"prove path(x, y) |- ls(x, y);", "prove x |-> twin{y, y} |- x->twin::left |-> y;",
        "prove x->twin::left |-> y |- x->twin::right |-> y;", "prove x->twin::left |-> y |- x->item::next |-> y;"}) {
    EXPECT_CONTAINS(flaw(query, {steps}), "different kinds") << query;
  }
  for (const char* query : {"prove ls(x, y) |- ls(y, x);", "prove len(x, a) |- len(x, a + 1);",
                            "prove x |-> twin{y, z} |- exists e: x |-> twin{e, e};"}) {
    EXPECT_CONTAINS(flaw(query, {steps}), "does not follow") << query;
  }
  EXPECT_CONTAINS(flaw("prove ls(x, y) |- ls(x, y) * ls(x, y);", {{steps[0], {proof::Rule::match, {0, 2}}, {axiom}}}),
                  "no such atom on the left");
}

TEST(BogusProofs, Splits) {
  EXPECT_CONTAINS(flaw("prove x == x |- exists e: e != e;", {{{split_pointers, {}, 0, {{1, 2}}}}}),
                  "universal pointers");
  EXPECT_CONTAINS(flaw("prove a <= b |- a == b;", {{{split_pointers, {}, 0, {{1, 2}}}}}), "universal pointers");
  EXPECT_CONTAINS(flaw("prove emp |- x == y;", {{{split_pointers}}}), "one pair");
  EXPECT_CONTAINS(flaw("prove a > 0 |- a > 1;", {{{split_integers}}}), "one constraint");
  // An existential, a variable that is yet to come, and the size of a call that is yet to come.
  for (const Var variable : {2U, 3U, proof::size_variable(0)}) {
    EXPECT_CONTAINS(
        flaw("prove a > 0 |- exists int h: a == 2 * h;", {{{split_integers, {}, 0, {}, {at_most(variable, 0)}}}}),
        "universal integers");
  }
}

TEST(BogusProofs, Segments) {
  EXPECT_CONTAINS(flaw("prove ls(x, y) |- emp;", {{{segment_empty, {0}}, {axiom}}}), "may have cells");
  EXPECT_CONTAINS(flaw("prove path(x, x) |- emp;", {{{segment_empty, {0}}, {axiom}}}), "no list segment");
  EXPECT_CONTAINS(flaw("prove ls(nil, y) |- false;", {{{segment_nonempty, {0}}, {contradiction}}}), "may be empty");
  const Steps prefix{{segment_prefix, {0, 2}}, {proof::Rule::match, {1, 2}}, {axiom}};
  EXPECT_CONTAINS(flaw("prove ls(x, y) * ls(y, z) |- ls(x, z);", {prefix}), "not be a prefix");
  EXPECT_CONTAINS(flaw("prove ls(x, y) * ls(y, nil) |- ls(z, nil);", {prefix}), "not be a prefix");
  const Steps whole{{segment_prefix, {0, 1}}, {unfold_right, {1}, 0}, {axiom}};
  for (const char* query : {"prove lefts(x) |- rights(x);", "prove list(x) |- lefts(x);", "prove list(x) |- ls(x, y);"})
    EXPECT_CONTAINS(flaw(query, {whole}), "not be a prefix") << query;
  for (const char* query : {"prove lefts(x) |- doubled(x);", "prove lefts(x) |- bare(x);"})
    EXPECT_CONTAINS(flaw(query, {whole}), "no list segment") << query;
  EXPECT_CONTAINS(flaw("prove ls(x, y) |- list(x);", {whole}), "does not follow");
  EXPECT_CONTAINS(flaw("prove list(x) |- emp;", {{{segment_empty, {0}}, {axiom}}}), "may have cells");
}

TEST(BogusProofs, Invariants) {
  const auto with = [](const char* query, PredicateId predicate, const proof::Invariant& invariant) {
    Bogus bogus(query, {{{contradiction}}});
    bogus.proof.invariants[predicate] = invariant;
    return bogus.flaw();
  };
  EXPECT_CONTAINS(with("prove ls(nil, nil) |- false;", kLs, {.allocated = {1}}), "does not hold");
  EXPECT_CONTAINS(with("prove ls(nil, nil) |- false;", kLs, {.nonempty = true}), "does not hold");
  EXPECT_CONTAINS(with("prove half(x) * x->twin::right |-> nil |- false;", kHalf, {.allocated = {1}}), "does not hold");
  EXPECT_CONTAINS(with("prove len(x, 2) |- false;", kLen, {.arithmetic = {at_most(2, 1)}}), "does not hold");
  EXPECT_CONTAINS(with("prove len(x, 2) |- false;", kLen, {.arithmetic = {at_most(0, 1)}}), "does not hold");
  EXPECT_CONTAINS(with("prove len(x, 2) |- false;", kLen, {.arithmetic = {at_most(1, 1)}}), "malformed");
  for (const Var parameter : {0U, 2U, 3U})
    EXPECT_CONTAINS(with("prove len(x, 2) |- false;", kLen, {.allocated = {parameter}}), "malformed");
}

TEST(BogusProofs, CyclesMustDescend) {
  const std::string claim = "prove path(x, y) |- ls(x, y);";
  const auto by_left = [](uint32_t lemma) {
    return Steps{{lemma_left, {0}, lemma}, {proof::Rule::match, {2, 1}}, {axiom}};
  };
  const auto by_right = [](uint32_t lemma) {
    return Steps{{lemma_right, {1}, lemma}, {proof::Rule::match, {0, 2}}, {axiom}};
  };
  EXPECT_CONTAINS(flaw(claim, {by_left(0)}), "no such lemma");
  EXPECT_CONTAINS(flaw(claim, {by_left(1)}), "no such lemma");
  EXPECT_CONTAINS(flaw(claim + claim, {by_left(1), by_left(1)}), "nothing shrinks");
  EXPECT_CONTAINS(flaw(claim + claim, {by_right(1), by_right(1)}), "nothing shrinks");
  EXPECT_CONTAINS(flaw(claim + claim + claim, {by_left(1), by_right(2), by_left(1)}), "nothing shrinks");
}

TEST(BogusProofs, AnEmptyFrameIsNoDescent) {
  const std::string queries = "prove path(x, y) |- ls(x, y); prove path(x, y) |- ls(x, y); prove x == x |- ls(x, x);";
  const Steps main{{lemma_left, {0}, 1}, {proof::Rule::match, {2, 1}}, {axiom}};
  // It conjures ls(x, x), and uses itself beside that.
  const Steps circular{
      {lemma_left, {}, 2, {{1, 1}}}, {lemma_left, {0}, 1}, {segment_empty, {2}}, {proof::Rule::match, {3, 1}}, {axiom}};
  EXPECT_CONTAINS(flaw(queries, {main, circular, {{unfold_right, {0}, 0}, {axiom}}}), "nothing shrinks");
}

TEST(BogusProofs, UnfoldingAndFoldingAgainIsNoDescent) {
  const std::string queries = "prove half(x) |- emp; prove half(x) |- emp; prove x->twin::left |-> nil |- half(x);";
  const Steps circular{{unfold_left, {0}}, {lemma_left, {1}, 2}, {lemma_left, {2}, 1}, {axiom}};
  const Steps fold{{unfold_right, {1}, 0}, {proof::Rule::match, {0, 2}}, {axiom}};
  EXPECT_CONTAINS(flaw(queries, {{{lemma_left, {0}, 1}, {axiom}}, circular, fold}), "nothing shrinks");
}

TEST(BogusProofs, LemmasOnTheLeftHaveConditions) {
  const Steps use{{lemma_left, {0}, 1}};
  const auto with = [&](const char* queries) { return flaw(queries, {use, {}}); };
  EXPECT_CONTAINS(with("prove path(x, x) |- emp; prove ls(x, x) |- emp;"), "do not fit");
  EXPECT_CONTAINS(with("prove ls(x, y) |- emp; prove ls(x, x) |- emp;"), "do not fit");
  EXPECT_CONTAINS(with("prove ls(x, y) |- emp; prove ls(nil, y) |- emp;"), "do not fit");
  EXPECT_CONTAINS(with("prove ls(x, y) |- emp; prove ls(x, y) * ls(x, y) |- emp;"), "do not fit");
  EXPECT_CONTAINS(with("prove ls(x, y) |- emp; prove ls(x, y) * x == y |- emp;"), "conditions on pointers");
  EXPECT_CONTAINS(with("prove ls(x, y) |- false; prove ls(x, y) * x != y |- false;"), "conditions on pointers");
  EXPECT_CONTAINS(with("prove ls(x, y) |- emp; prove ls(x, y) * z != z |- emp;"), "no universal pointer");
  EXPECT_CONTAINS(with("prove len(x, a) |- emp; prove len(x, a) && a <= 0 |- emp;"), "conditions on integers");
  EXPECT_CONTAINS(with("prove len(x, a) |- emp; prove len(x, 2 * a) |- emp;"), "conditions on integers");

  Bogus outside("prove path(x, y) |- ls(x, y); prove path(x, y) |- ls(x, y);", {use, {}});
  outside.proof.lemmas[1].statement.outside = {2};
  EXPECT_CONTAINS(outside.flaw(), "conditions on pointers");

  const std::string pointers = "prove x == x |- exists e: e != e; prove z == z |- emp;";
  EXPECT_CONTAINS(flaw(pointers, {{{lemma_left, {}, 1, {{1, 2}}}}, {}}), "no universal pointer");
  EXPECT_CONTAINS(flaw(pointers, {{{lemma_left, {}, 1, {{9, 1}}}}, {}}), "no universal pointer");
  const std::string integers = "prove a > 0 |- exists int h: a == 2 * h; prove emp |- emp;";
  EXPECT_CONTAINS(flaw(integers, {{{lemma_left, {}, 1, {}, {at_most(1, 0)}}}, {}}), "conditions on integers");
  EXPECT_CONTAINS(flaw(integers, {{{lemma_left, {}, 1, {}, {at_most(2, 0)}}}, {}}), "a hint is not");
}

TEST(BogusProofs, LemmasOnTheRightHaveConditions) {
  const auto with = [&](const std::string& queries) { return flaw(queries, {{{lemma_right, {1}, 1}}, {}}); };
  const std::string hiding = "prove x |-> twin{y, z} |- exists e, f: x |-> twin{e, f};";
  EXPECT_CONTAINS(with("prove path(x, y) |- ls(x, y); prove path(x, y) |- path(x, y);"), "do not fit");
  EXPECT_CONTAINS(with("prove x |-> twin{y, z} |- x |-> twin{z, y};" + hiding), "does not stand for one");
  EXPECT_CONTAINS(with("prove x |-> twin{y, z} |- exists e: x |-> twin{e, e};" + hiding), "does not stand for one");
  EXPECT_CONTAINS(with("prove x |-> twin{y, z} |- exists e, f: x |-> twin{e, f} * e != f;" + hiding), "used elsewhere");
  EXPECT_CONTAINS(with("prove x |-> twin{y, z} |- exists e, f: e |-> twin{e, f};" + hiding), "used elsewhere");
  EXPECT_CONTAINS(with("prove x |-> twin{y, z} |- exists e, f: x |-> twin{e, f} * ls(e, f);" + hiding),
                  "used elsewhere");
  EXPECT_CONTAINS(with("prove path(x, nil) |- exists int k: len(x, k) && k > 0;"
                       "prove path(x, nil) |- exists int k: len(x, k) && k >= 0;"),
                  "does not promise");
  EXPECT_CONTAINS(with("prove path(x, y) |- ls(x, y); prove path(x, y) |- exists e: ls(x, y) * e != x;"),
                  "occurs in none");

  Bogus outside("prove path(x, y) |- ls(x, y); prove path(x, y) |- ls(x, y);", {{{lemma_right, {1}, 1}}, {}});
  outside.proof.lemmas[1].statement.outside = {2};
  EXPECT_CONTAINS(outside.flaw(), "conditions on pointers");
}

TEST(BogusProofs, LemmasMustBeWellFormed) {
  using Damage = void (*)(proof::Statement&);
  const Damage damages[] = {
      [](proof::Statement& lemma) { lemma.left.free_count = 9; },
      [](proof::Statement& lemma) { lemma.right.free_count = 1; },
      [](proof::Statement& lemma) { lemma.outside = {9}; },
      [](proof::Statement& lemma) { lemma.left.cells[0].source = 9; },
      [](proof::Statement& lemma) { lemma.left.cells[0].values.clear(); },
      [](proof::Statement& lemma) { lemma.left.cells[0].only_field = 1; },
      [](proof::Statement& lemma) { lemma.left.calls[0].arguments.pop_back(); },
      [](proof::Statement& lemma) { lemma.left.calls[0].arguments[1] = kNil; },
      [](proof::Statement& lemma) { lemma.right.distinct.push_back({1, 3}); },
      [](proof::Statement& lemma) { lemma.right.arithmetic.push_back(at_most(1, 0)); },
      [](proof::Statement& lemma) { lemma.right.addresses.push_back({1, 2, {1}, 1}); },
  };
  for (const Damage damage : damages) {
    Bogus bogus("prove emp |- false; prove x |-> node{y} * len(y, a) |- emp;", {{}, {}});
    damage(bogus.proof.lemmas[1].statement);
    EXPECT_CONTAINS(bogus.flaw(), "a lemma");
  }
}

}  // namespace
}  // namespace cairn::harness
