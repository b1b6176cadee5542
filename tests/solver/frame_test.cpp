// Frame inference: A |- B * F must hold of all small models, and F must be what a person would write.
#include <gtest/gtest.h>

#include <numeric>

#include "certify/certify.hpp"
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

std::string frame_of(const std::string& query) {
  const Problem problem = parse_problems(R"(
    struct node { node *next; };
    struct twin { twin *left; twin *right; };
    pred ls(x, y) = x == y || exists n: x != y * x |-> node{n} * ls(n, y);
    pred len(x, int k) = x == nil && k == 0 || exists n: x |-> node{n} * len(n, k - 1);
    pred tree(x) = x == nil || exists l, r: x |-> twin{l, r} * tree(l) * tree(r);
    frame )" + query + ";")[0];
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
  EXPECT_GE(found, seeds / 4);
  EXPECT_GE(refuted, seeds / 20);
}

}  // namespace
}  // namespace cairn::harness
