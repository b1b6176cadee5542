// Frame inference: A |- B * F must hold of all small models, and F must be what a person would write.
#include <gtest/gtest.h>

#include <numeric>

#include "certify/certify.hpp"
#include "harness/coverage.hpp"
#include "harness/text.hpp"
#include "logic/notation.hpp"
#include "solver/small_models.hpp"
#include "solver/solver.hpp"

namespace cairn::harness {
namespace {

/// A |- B * (F1 || F2 || ...), put together from the frames alone.
Problem with_frames(Problem problem, const std::vector<solver::Frame>& frames) {
  const std::vector<Variable>& variables = problem.right.variables;
  Predicate any{"any_frame", {variables.begin() + 1, variables.end()}};
  for (const solver::Frame& one : frames) any.rules.push_back(one.frame);
  Call call{{}, Vars(any.parameters.size())};
  std::iota(call.arguments.begin(), call.arguments.end(), 1U);
  call.predicate = problem.definitions.predicates.add(std::move(any));
  problem.right.calls.push_back(std::move(call));
  return problem;
}

void expect_true(const Problem& problem, const solver::Answer& answer) {
  if (!answer.holds) {
    EXPECT_TRUE(is_countermodel(problem, *answer.witness->heap, match::Extent::partial)) << problem.text();
    return;
  }
  const Problem framed = with_frames(problem, answer.frames);
  EXPECT_FALSE(find_small_countermodel(framed)) << framed.text();
  for (const solver::Frame& one : answer.frames) {
    Budget budget;
    if (!one.proof) continue;
    EXPECT_EQ(certify::find_flaw(problem.definitions, one.left, one.right, *one.proof, budget), std::nullopt)
        << framed.text();
  }
}

Problem problem_of(const std::string& query) {
  return parse_problems(R"(
    struct node { node *next; };
    struct twin { twin *left; twin *right; };
    pred ls(x, y) = x == y || exists n: x != y * x |-> node{n} * ls(n, y);
    pred len(x, int k) = x == nil && k == 0 || exists n: x |-> node{n} * len(n, k - 1);
    pred tree(x) = x == nil || exists l, r: x |-> twin{l, r} * tree(l) * tree(r);
    pred seg(x, y, int k) = x == y && k == 0 || exists n: x |-> node{n} * seg(n, y, k - 1);
    pred hole(x, h) = x == h || exists l, r: x |-> twin{l, r} * hole(l, h) * tree(r)
                             || exists l, r: x |-> twin{l, r} * tree(l) * hole(r, h);
    frame )" + query + ";")[0];
}

std::string frame_of(const std::string& query) {
  const Problem problem = problem_of(query);
  Budget budget;
  const solver::Answer answer = solver::solve(problem.definitions, problem.query(Query::Kind::frame), false, budget);
  expect_true(problem, answer);
  std::vector<std::string> texts;
  texts.reserve(answer.frames.size());
  for (const solver::Frame& one : answer.frames) texts.push_back(to_text(problem.definitions, one.frame));
  return answer.holds ? join(texts, " || ") : "none";
}

TEST(Frames, AreTheAtomsThatAreLeft) {
  EXPECT_EQ(frame_of("ls(x, nil) * tree(t) |- ls(x, nil)"), "tree(t)");
  EXPECT_EQ(frame_of("ls(x, y) * ls(y, nil) |- ls(x, nil)"), "emp");
  EXPECT_EQ(frame_of("x |-> node{y} * ls(y, z) |- emp"), "x |-> node{.next = y} * ls(y, z)");
  EXPECT_EQ(frame_of("x->twin::left |-> y * x->twin::right |-> z |- x->twin::left |-> y"), "x->right |-> z");
}

TEST(Frames, UnfoldWhatIsTakenInPart) {
  EXPECT_EQ(frame_of("x != nil * ls(x, nil) |- exists m: x |-> node{m}"), "x != nil * ls(m, nil)");
  EXPECT_EQ(frame_of("x != nil * tree(x) |- exists a, b: x |-> twin{a, b} * tree(a)"), "x != nil * tree(b)");
  EXPECT_EQ(frame_of("len(x, k) && k > 0 |- exists m: x |-> node{m}"), "len(m, k - 1) && k >= 1");
  EXPECT_EQ(frame_of("len(x, 3) |- exists m, n: x |-> node{m} * m |-> node{n}"), "len(n, 1)");
}

TEST(Frames, MayNeedALemma) {
  EXPECT_EQ(frame_of("x != nil * ls(x, nil) |- exists l: l |-> node{nil}"), "x != nil * ls(x, l)");
  EXPECT_EQ(frame_of("x != nil * tree(x) |- exists l: l |-> twin{nil, nil}"), "x != nil * hole(x, l)");
  EXPECT_EQ(frame_of("seg(x, nil, k) && k > 0 |- exists l: l |-> node{nil}"), "seg(x, l, k - 1) && k >= 1");
  EXPECT_EQ(frame_of("seg(x, nil, 10) |- exists y: seg(x, y, 8)"), "seg(y, nil, 2)");
}

TEST(Frames, DoNotExistIfTheRightSideMayBeMissing) {
  EXPECT_EQ(frame_of("ls(x, nil) |- x |-> node{_}"), "none");
  EXPECT_EQ(frame_of("ls(x, y) * ls(y, z) |- ls(x, nil)"), "none");
}

TEST(Frames, OfAContradictionAreFalse) {
  EXPECT_EQ(frame_of("x |-> node{y} * x |-> node{z} |- tree(y)"), "nil != nil");
  EXPECT_EQ(frame_of("len(x, k) && k < 0 |- tree(y)"), "nil != nil");
}

TEST(Frames, OfRandomProblemsAgreeWithSmallModels) {
  const Shape shapes[] = {{.guarded = true},
                          {.consuming = true},
                          {.integers = true, .consuming = true},
                          {.single_fields = true, .field_addresses = true, .consuming = true}};
  const uint32_t seeds = seed_count(40);
  uint32_t found = 0;
  uint32_t refuted = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Problem problem = random_problem(seed, shapes[seed % std::size(shapes)]);
    if (seed % 3 == 0 && !problem.right.calls.empty()) problem.right.calls.pop_back();
    std::optional<solver::Answer> answer;
    attempt(problem, 200'000, [&](Budget& budget) {
      answer = solver::solve(problem.definitions, problem.query(Query::Kind::frame), false, budget);
    });
    if (!answer) continue;
    expect_true(problem, *answer);
    ++(answer->holds ? found : refuted);
  }
  EXPECT_TRUE(seen_at_least(found, seeds / 4));
  EXPECT_TRUE(seen_at_least(refuted, seeds / 20));
}

void expect_abduced(Problem problem, const solver::Answer& answer) {
  problem.left.instantiate(*answer.missing, first_variables(problem.left.free_count));
  expect_true(problem, answer);
  Budget budget;
  EXPECT_TRUE(solver::solve(problem.definitions, {.left = problem.left}, false, budget).holds) << problem.text();
}

/// "missing; frame".
std::string abduced(const std::string& query) {
  const Problem problem = problem_of(query);
  Budget budget;
  const solver::Answer answer =
      solver::solve(problem.definitions, problem.query(Query::Kind::abduction), false, budget);
  if (!answer.holds) return "none";
  expect_abduced(problem, answer);
  return to_text(problem.definitions, *answer.missing) + "; " + to_text(problem.definitions, answer.frames[0].frame);
}

TEST(Abduction, FindsWhatTheRightSideNeedsBesides) {
  EXPECT_EQ(abduced("ls(x, nil) * tree(t) |- ls(x, nil)"), "emp; tree(t)");
  EXPECT_EQ(abduced("x |-> node{y} * tree(t) |- ls(x, nil) * z |-> node{nil}"),
            "z |-> node{.next = nil} * ls(y, nil); tree(t)");
  EXPECT_EQ(abduced("x |-> twin{l, r} * tree(l) |- tree(x)"), "tree(r); emp");
}

TEST(Abduction, GoesOnAfterASegment) {
  EXPECT_EQ(abduced("ls(x, y) |- ls(x, nil)"), "ls(y, nil); emp");
  EXPECT_EQ(abduced("hole(x, h) |- tree(x)"), "tree(h); emp");
  EXPECT_EQ(abduced("seg(x, y, n) |- seg(x, nil, m)"), "seg(y, nil, m - n); emp");
}

TEST(Abduction, PrefersAComparisonToCells) {
  EXPECT_EQ(abduced("ls(x, nil) |- exists n: x |-> node{n}"), "x != nil; x != nil * ls(n, nil)");
  EXPECT_EQ(abduced("x |-> node{y} |- x |-> node{z}"), "y == z; y == z");
  // With a segment from y to z, z might lie in the first one.
  EXPECT_EQ(abduced("ls(x, y) |- ls(x, z)"), "y == z; y == z");
}

TEST(Abduction, NeverRestsOnAContradiction) {
  EXPECT_EQ(abduced("x != x |- emp"), "none");
  EXPECT_EQ(abduced("emp |- x |-> node{y} * x |-> node{z}"), "none");
  EXPECT_THROW(abduced("x |-> node{nil} |- x |-> node{x}"), GiveUp);
}

TEST(Abduction, RestoresWhatWasTakenFromARandomProblem) {
  const uint32_t seeds = seed_count(40);
  uint32_t found = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Problem problem = seed % 2 == 0 ? random_segment_problem(seed) : random_problem(seed, {.guarded = true});
    if (!problem.left.calls.empty()) problem.left.calls.pop_back();
    attempt(problem, 2'000'000, [&](Budget& budget) {
      const solver::Answer answer =
          solver::solve(problem.definitions, problem.query(Query::Kind::abduction), false, budget);
      if (answer.holds) expect_abduced(problem, answer);
      found += answer.holds ? 1 : 0;
    });
  }
  EXPECT_TRUE(seen_at_least(found, seeds / 3));
}

TEST(Splitting, WorksWhateverACellWeighs) {
  for (const int weight : {1, 2, 5}) {
    const Problem problem = parse_problems(R"(
      struct item { item *next; };
      pred weighs(from, to, int total) = from == to && total == 0
        || exists rest: from |-> item{rest} * weighs(rest, to, total - )" +
                                           std::to_string(weight) + R"();
      prove weighs(a, d, 1000) |- exists b, c: weighs(a, b, 190) * weighs(b, c, 10) * weighs(c, d, 800);)")[0];
    Budget budget;
    EXPECT_TRUE(solver::solve(problem.definitions, problem.query(Query::Kind::entailment), true, budget).proof)
        << weight;
  }
}

}  // namespace
}  // namespace cairn::harness
