// The profile automaton alone, where its bookkeeping is most delicate: values that no parameter names, disequalities
// with them, cells that nothing points to, and rules without a cell.
#include <gtest/gtest.h>

#include "solver/profile/aliasing_cases.hpp"
#include "solver/profile/automaton.hpp"
#include "solver/small_models.hpp"

namespace cairn::harness {
namespace {

const std::string kDelicateDefinitions = R"(
struct node { node *next; };
struct item { item *next; int v; };
struct twin { twin *l; twin *r; };
pred ls(x, y) = x == y || exists u: x != y * x |-> node{u} * ls(u, y);
pred path(x, y) = x == y || exists u: x |-> node{u} * path(u, y);
pred loop(y) = emp || exists u: y |-> node{u} * ls(u, y);
pred dangling(x) = exists u: x |-> node{u};
pred not_self(x) = exists u: x |-> node{u} * u != x;
pred not_to(x, y) = exists u: x |-> node{u} * u != y;
pred self_or_not(x) = x |-> node{x} || not_self(x);
pred junk() = emp || exists a, b: a |-> node{b} * junk();
pred junk_without_loops() = emp || exists a, b: a |-> node{b} * a != b * junk_without_loops();
pred junk_not_at(y) = emp || exists a, b: a |-> node{b} * a != y * junk_not_at(y);
pred junk_not_to(y) = emp || exists a, b: a |-> node{b} * b != y * junk_not_to(y);
pred comb(x) = x == nil || exists a, b: x |-> twin{a, b} * comb(a);
pred comb_to(x, y) = x == nil || exists a: x |-> twin{a, y} * comb_to(a, y);
pred comb_of_two(x) = x == nil || exists a, b: x |-> twin{a, b} * a != b * comb_of_two(a);
pred comb_not_to(x, y) = x == nil || exists a, b: x |-> twin{a, b} * b != y * comb_not_to(a, y);
pred same_data(x, int k) = x == nil || exists u: x |-> item{u, k} * same_data(u, k);
pred any_data(x) = x == nil || exists u, int k: x |-> item{u, k} * any_data(u);
pred never(x) = never(x);
pred either_way(x, y) = either_way(y, x) || path(x, y);
pred apart(x, y) = x != y;
pred alike(x, y) = x == y;
pred alike_or_apart(x, y) = alike(x, y) || apart(x, y);
pred one_or_two(x, y) = x |-> node{nil} * alike(x, y) || x |-> node{nil} * y |-> node{nil};
pred fresh(x) = exists u: u != x * u != nil;
pred path_around(x, y, z) = x == y || exists u: x != z * x |-> node{u} * path_around(u, y, z);
)";

/// Nothing if the automaton runs out of steps.
std::optional<bool> reads_every_unfolding(const Definitions& definitions, const Formula& left, const Formula& right) {
  std::optional<bool> read;
  Budget budget;
  budget.attempt(2'000'000, [&] { read = !solver::profile::find_unread_unfolding(definitions, left, right, budget); });
  return read;
}

std::optional<bool> reads_every_case(const Problem& problem) {
  const solver::profile::AliasingCases cases(problem.definitions, problem.left);
  return reads_every_unfolding(cases.definitions, cases.left, problem.right);
}

TEST(ProfileAutomaton, FindsAnUnreadUnfoldingOfEachNearMiss) {
  for (const Problem& problem : parse_problems(kDelicateDefinitions + R"(
    prove dangling(x) |- not_self(x);
    prove not_self(x) |- not_to(x, y);
    prove junk() |- junk_without_loops();
    prove junk() |- junk_not_at(y);
    prove junk() * y |-> node{nil} |- junk_not_to(y) * y |-> node{nil};
    prove comb(x) |- exists y: comb_to(x, y);
    prove comb(x) |- comb_of_two(x);
    prove comb(x) |- comb_not_to(x, x);
    prove any_data(x) |- exists int k: same_data(x, k);
    prove same_data(x, k) |- same_data(x, j);
    prove dangling(x) |- never(x);
    prove either_way(x, y) |- path(x, y);
    prove emp |- apart(x, y);
    prove one_or_two(x, y) |- x |-> node{nil} * y |-> node{nil};
    prove one_or_two(x, y) |- one_or_two(x, y) * x != y;
    prove path(x, y) |- ls(x, y) * loop(x);
    prove path(x, y) |- path_around(x, y, y);
    prove path(x, y) * path(y, z) |- exists w: path_around(x, y, w) * w |-> node{z};
    prove path(x, y) * dangling(z) |- exists w: z |-> node{w} * path_around(x, y, w);
    prove dangling(x) * dangling(y) |- exists a, b: x |-> node{a} * y |-> node{b} * a != b;
    prove dangling(x) * dangling(y) |- exists a: x |-> node{a} * y |-> node{a};
    prove junk() |- exists x: path(x, x);
    prove ls(x, y) * ls(y, x) |- junk_without_loops() * x != y;
    prove junk_without_loops() |- exists y: y |-> node{_} * junk_without_loops();
  )")) {
    SCOPED_TRACE(problem.text());
    EXPECT_TRUE(find_small_countermodel(problem));
    EXPECT_EQ(reads_every_unfolding(problem.definitions, problem.left, problem.right), false);
    EXPECT_EQ(reads_every_case(problem), false);
  }
}

TEST(ProfileAutomaton, ReadsEveryUnfoldingOrEveryCaseOfValidEntailments) {
  for (const Problem& problem : parse_problems(kDelicateDefinitions + R"(
    prove dangling(x) |- self_or_not(x);
    prove not_self(x) |- not_to(x, x);
    prove comb(x) |- exists y: comb_not_to(x, y);
    prove same_data(x, k) |- any_data(x);
    prove never(x) |- dangling(x);
    prove emp |- alike_or_apart(x, y);
    prove one_or_two(x, y) |- one_or_two(y, x);
    prove path(x, y) |- ls(x, y) * loop(y);
    prove path(x, y) * z |-> node{x} |- path_around(x, y, z) * z |-> node{x};
    prove dangling(x) |- dangling(x) * fresh(x);
    prove path(x, y) * y |-> node{x} |- exists u: y |-> node{u} * ls(u, y);
  )")) {
    SCOPED_TRACE(problem.text());
    EXPECT_FALSE(find_small_countermodel(problem));
    EXPECT_TRUE(reads_every_unfolding(problem.definitions, problem.left, problem.right) == true ||
                reads_every_case(problem) == true);
  }
}

}  // namespace
}  // namespace cairn::harness
