// Learns from models of known definitions, and compares the languages.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "harness/text.hpp"
#include "infer/inference.hpp"
#include "infer/random_shapes.hpp"
#include "match/matcher.hpp"

namespace cairn::harness {
namespace {

std::vector<infer::Sample> samples_of(const Document& document, uint32_t number, Generator& random) {
  std::vector<infer::Sample> samples;
  samples.reserve(number);
  for (uint32_t i = 0; i < number; ++i) samples.push_back({random_model(document, i % 24, random)});
  return samples;
}

Document learned_from(const std::vector<infer::Sample>& samples) {
  Budget budget;
  // Through the text, which is what a user gets.
  return parse(show(infer::infer(samples, {}, budget).document.definitions));
}

/// Whether `outer` accepts some larger models of `inner`.
bool includes(const Document& outer, const Document& inner, Generator& random) {
  Budget budget;
  const Formula formula = outer.definitions.call_of(outer.first_predicate);
  match::Matcher matcher(outer.definitions, formula, budget);
  for (uint32_t cells = 0; cells < 48; cells += 4) {
    if (!matcher.match(random_model(inner, cells, random), match::Extent::whole, budget).holds) return false;
  }
  return true;
}

/// Of the predicates that the first one reaches.
std::pair<size_t, size_t> rules_and_parameters(const Document& document) {
  std::pair<size_t, size_t> sums;
  const Definitions& definitions = document.definitions;
  for (const PredicateId id : definitions.reachable_from(definitions.call_of(document.first_predicate))) {
    sums.first += definitions.predicates[id].rules.size();
    sums.second += definitions.predicates[id].parameters.size();
  }
  return sums;
}

void expect_learned(const std::string& text, uint32_t heaps, uint64_t seed = 1) {
  Generator random(seed);
  const Document reference = parse(text);
  const Document learned = learned_from(samples_of(reference, heaps, random));
  SCOPED_TRACE(fmt::format("seed {}:\n{}\nwas learned as\n{}", seed, text, show(learned.definitions)));
  EXPECT_TRUE(includes(learned, reference, random));
  EXPECT_TRUE(includes(reference, learned, random));
  EXPECT_LE(rules_and_parameters(learned).first, 2 * rules_and_parameters(reference).first);
  EXPECT_LE(rules_and_parameters(learned).second, 2 * rules_and_parameters(reference).second);
}

TEST(Learning, RandomShapes) {
  for (uint32_t seed = 0; seed < seed_count(6); ++seed) {
    Generator random(seed);
    expect_learned(random_shape(random), 60, seed);
  }
}

TEST(Learning, SkipListOfThreeLevels) { expect_learned("import <skiplists>; pred s(x) = skip_list3(x, nil);", 60); }

TEST(Learning, SegmentToAVariable) { expect_learned("import <lists>; pred s(x, y) = lseg(x, y);", 20); }

TEST(Learning, TwoStructuresInOneHeap) {
  expect_learned("import <dlists>; import <trees>; pred both(a, b) = cyclic_dll(a) * tree(b);", 40);
}

TEST(Learning, QueueThatMayBeEmpty) {
  expect_learned(R"(pred queue(q) = q |-> (nil, nil) || exists first, last: q |-> (first, last) * items(first, last);
                    pred items(x, last) = x == last * x |-> (nil) || exists n: x |-> (n) * items(n, last);)",
                 40);
}

TEST(Learning, Lasso) {
  expect_learned("import <lists>; pred lasso(x) = cyclic_list(x) || exists n: x |-> sll_node{n} * lasso(n);", 60);
}

TEST(Learning, NestedListsOfOneType) {
  expect_learned(R"(pred outer(x) = x == nil || exists n, d: x |-> (n, d) * inner(d) * outer(n);
                    pred inner(x) = x == nil || exists n: x |-> (n, nil) * inner(n);)",
                 40);
}

TEST(Learning, EvenLength) {
  expect_learned("pred even(x) = x == nil || exists a, b: x |-> (a) * a |-> (b) * even(b);", 100);
}

TEST(Learning, WideCellsThatAreNeverFull) {
  expect_learned(R"(pred trie(x) = x == nil || exists a, b, c, d, e, f, g, h: x |-> (a, b, c, d, e, f, g, h)
                      * trie(a) * trie(b) * trie(c) * trie(d) * trie(e) * trie(f) * trie(g) * trie(h);)",
                 16);
}

TEST(Learning, CellsOfSeveralTypesInOneRecursion) {
  expect_learned(R"(struct leaf { int value; }; struct minus { void *operand; }; struct plus { void *left, *right; };
                    pred term(x) = x |-> leaf{} || exists a: x |-> minus{a} * term(a)
                                || exists a, b: x |-> plus{a, b} * term(a) * term(b);)",
                 60);
}

TEST(Learning, ThreadedTree) {
  expect_learned(R"(pred whole(x) = tree(x, nil);
                    pred tree(x, after) = exists l: x |-> (l, after) * left(l, x)
                                       || exists l, r: x |-> (l, r) * left(l, x) * tree(r, after);
                    pred left(x, after) = x == nil || tree(x, after);)",
                 60);
}

TEST(Learning, IntrusiveRing) {
  expect_learned(R"(struct head { void *next; void *prev; }; struct task { int id; struct head link; };
                    pred ring(h) = exists n, last: h |-> head{n, last} * tasks(n, h, last, h);
                    pred tasks(x, before, last, h) = x == h * last == before
                      || exists task *t, n: x == &t->link * t |-> task{_, n, before} * tasks(n, x, last, h);)",
                 40);
}

}  // namespace
}  // namespace cairn::harness
