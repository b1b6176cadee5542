// What `match` says about particular heaps, and which algorithm it picks.
#include "match/matcher.hpp"

#include <gtest/gtest.h>

#include "formats/definition_file.hpp"
#include "harness/families.hpp"
#include "harness/text.hpp"
#include "match/derivation_check.hpp"
#include "report/logic/matching.hpp"

namespace cairn::harness {
namespace {

using match::Algorithm;
using match::Extent;

struct Answer {
  std::string text;  ///< "true", or the reason why not
  uint64_t steps;
};

Answer ask(const std::string& definitions, const std::string& formula, const std::string& heap_text,
           Algorithm algorithm = Algorithm::best) {
  DefinitionFile file(Source("test", definitions));
  const Definitions& known = file.document().definitions;
  const Formula subject = formula.empty() ? known.call_of(file.document().first_predicate) : file.read_formula(formula);
  const Heap heap = parse_heap(heap_text);
  Budget budget;
  const match::Result result = match::Matcher(known, subject, budget, algorithm).match(heap, Extent::whole, budget);
  return {result.holds ? "true" : match::mismatch_text(known, subject, heap, result.mismatch), budget.steps()};
}

constexpr const char* kLibrary = "import <lists>; import <dlists>; import <trees>;";

TEST(Mismatch, BothAlgorithmsNameThePlace) {
  for (const Algorithm algorithm : {Algorithm::best, Algorithm::general}) {
    const auto why = [&](const std::string& formula, const std::string& cells) {
      return ask(kLibrary, formula, "([x |-> 0x1], [" + cells + "])", algorithm).text;
    };
    EXPECT_EQ(why("dll(x, nil)", "0x1 |-> dll_node(0x2, 0x0), 0x2 |-> dll_node(0x0, 0x2)"),
              "field 2 of cell 0x2 is 0x2, but rule 2 of dll expects 0x1");
    EXPECT_EQ(why("sll(x)", "0x1 |-> sll_node(0x2)"),
              "field 1 of cell 0x1 is 0x2, where rule 2 of sll needs a cell and there is none");
    EXPECT_EQ(why("sll(x)", "0x1 |-> sll_node(0x0), 0x2 |-> sll_node(0x0)"), "1 cell left over: 0x2");
    EXPECT_CONTAINS(why("tree(x)", "0x1 |-> tree_node(0x1, 0x0)"), "needs cell 0x1, which is described already");
    EXPECT_CONTAINS(why("sll(x)", "0x1 |-> tree_node(0x0, 0x0)"), "cell 0x1 is a tree_node with 2 fields");
    EXPECT_CONTAINS(why("sorted_list(x, 0)", "0x1 |-> data_node(0x0, 0x1)"), "expects an integer");
  }
}

TEST(Mismatch, AFailedConditionComesWithItsValues) {
  EXPECT_EQ(
      ask(kLibrary, "sorted_list(x, 0)", "([x |-> 0x1], [0x1 |-> data_node(0x2, 5), 0x2 |-> data_node(0x0, 4)])").text,
      "at cell 0x2, rule 2 of sorted_list needs least <= d, but least is 5 and d is 4");
}

TEST(Mismatch, TheRuleThatReadMostIsBlamed) {
  EXPECT_EQ(ask("pred q(x) = x |-> (nil, nil) || exists h, t: h != nil * x |-> (h, t) * t |-> (nil);", "",
                "([x |-> 0x1], [0x1 |-> q(0x2, 0x2), 0x2 |-> n(0x3)])")
                .text,
            "field 1 of cell 0x2 is 0x3, but rule 2 of q expects nil");
}

TEST(Mismatch, FieldsLeftOverAreNamed) {
  EXPECT_EQ(ask("struct n { n *next; int data; }; pred p(x) = x->next |-> nil;", "",
                R"({"version": 1, "types": {"n": ["data", "next"]}, "stack": {"x": "a"}, "cells": [
                    {"at": "a", "type": "n", "fields": [1, null]}, {"at": "b", "type": "n", "fields": [1, null]}]})")
                .text,
            "1 cell and 1 field left over: a->data, b");
}

TEST(Matcher, AnExistentialMayNeedAValueThatOccursNowhere) {
  EXPECT_EQ(
      ask("pred p(x) = exists a, b: a != b * a != x * b != x * a != nil * b != nil;", "", "([x |-> 0x1], [])").text,
      "true");
}

TEST(Matcher, RecursionThatConsumesNothingEnds) {
  const std::string definitions = "pred p(x, y) = p(y, x) || exists z: p(x, z) * p(z, y) || x |-> (y);";
  const std::string cells = "[0x1 |-> n(0x2), 0x3 |-> n(0x2)])";
  EXPECT_EQ(ask(definitions, "", "([x |-> 0x1, y |-> 0x3], " + cells).text, "true");
  EXPECT_NE(ask(definitions, "", "([x |-> 0x1, y |-> 0x2], " + cells).text, "true");
}

TEST(Matcher, CountingWithoutConsumingIsNeverRefutedForWantOfDepth) {
  const std::string even = "pred even(int n) = n == 0 || even(n - 2);";
  EXPECT_EQ(ask(even, "", "([n |-> 200], [])").text, "true");
  EXPECT_THROW(ask(even, "", "([n |-> 201], [])"), GiveUp);
  EXPECT_NE(ask("pred even(int n) = n == 0 || n > 0 && even(n - 2);", "", "([n |-> 201], [])").text, "true");
}

TEST(Matcher, TheStackMustHaveTheFreeVariables) {
  EXPECT_THROW(ask(kLibrary, "sll(y)", "([x |-> 0x0], [])"), InputError);
  EXPECT_THROW(ask(kLibrary, "sorted_list(x, x1)", "([x |-> 0x0, x1 |-> 0x1], [])"), InputError);
}

TEST(Matcher, StepsGrowLinearlyWithTheHeap) {
  const auto steps = [](const std::string& definitions, const std::string& formula, const std::string& heap) {
    const Answer answer = ask(definitions, formula, heap);
    EXPECT_EQ(answer.text, "true");
    return answer.steps;
  };
  for (const auto& [definitions, formula] : std::initializer_list<std::pair<std::string, std::string>>{
           {kLibrary, "dll(x, before)"}, {kLibrary, "exists l: dlseg(x, nil, l, nil)"}, {any_heap_definitions(), ""}}) {
    EXPECT_LE(steps(definitions, formula, doubly_linked_list(4000, HeapFormat::mdl)),
              11 * steps(definitions, formula, doubly_linked_list(400, HeapFormat::mdl)));
  }
}

TEST(Matcher, CountersMatchTheirModelsOnly) {
  for (const Successor successor : {Successor::recursive, Successor::circuit}) {
    EXPECT_EQ(ask(binary_counter(4, successor), "", binary_counter_heap(4)).text, "true");
    EXPECT_NE(ask(binary_counter(4, successor), "", binary_counter_heap(4, false)).text, "true");
  }
}

match::Fragment fragment_of(const std::string& text) {
  const Definitions definitions = parse(text).definitions;
  Budget budget;
  return match::classify(definitions, definitions.reachable_from(definitions.call_of({0})), budget)[{0}];
}

TEST(Fragment, EachConditionNamesTheRuleThatBreaksIt) {
  EXPECT_EQ(fragment_of("pred p(x) = x == nil || x != nil * p(x);").consumes_nothing, 1U);
  EXPECT_EQ(fragment_of("pred p(x) = x == nil || exists y: y |-> (x) * x != nil;").leaves_unknown->first, 1U);
  EXPECT_EQ(fragment_of("pred p(x, y) = x == y || exists z: x |-> (z) * p(z, y);").overlap, std::pair(0U, 1U));
  EXPECT_FALSE(fragment_of("pred p(x) = x |-> (x) * q(x); pred q(x) = emp || emp;").linear);
}

TEST(Fragment, RulesMayDifferInCellsNumbersOrAddresses) {
  EXPECT_TRUE(fragment_of("pred p(x) = x |-> (nil) || exists y: y != nil * x |-> (y) * p(y);").linear);
  EXPECT_TRUE(fragment_of("pred p(x, int n) = n <= 0 || exists y: x |-> (y) * p(y, n - 1) && n > 0;").linear);
  EXPECT_TRUE(fragment_of("struct t { int key; void *next; };"
                          "pred p(l) = l == nil || exists t, n: l == &t->next * t->next |-> n * p(n);")
                  .linear);
}

TEST(DerivationCheck, RefusesDamagedDerivations) {
  const Definitions definitions =
      parse("pred p(x) = x == nil || exists y: x |-> (y) * p(y) || x |-> (x) * p(x); pred q(x) = emp;").definitions;
  const auto accepts = [&](const std::vector<std::pair<RuleRef, std::vector<uint32_t>>>& nodes) {
    Derivation derivation;
    for (const auto& [rule, children] : nodes) derivation.add(rule, children);
    Budget budget;
    return match::check_derivation(definitions, definitions.call_of({0}), derivation, budget).has_value();
  };
  const RuleRef base{{0}, 0};
  const RuleRef step{{0}, 1};
  EXPECT_TRUE(accepts({{base, {}}, {step, {0}}, {{}, {1}}}));
  EXPECT_FALSE(accepts({{base, {}}, {{{0}, 2}, {0}}, {{}, {1}}})) << "nil is allocated";
  EXPECT_FALSE(accepts({{step, {0}}, {{}, {0}}})) << "a node is its own child";
  EXPECT_FALSE(accepts({{step, {}}, {{}, {0}}})) << "a child is missing";
  EXPECT_FALSE(accepts({{{{1}, 0}, {}}, {{}, {0}}})) << "the rule is another predicate's";
  EXPECT_FALSE(accepts({{{{0}, 3}, {}}, {{}, {0}}})) << "there is no such rule";
  EXPECT_FALSE(accepts({{{}, {}}, {{}, {0}}})) << "there are two roots";
  EXPECT_FALSE(accepts({}));
}

}  // namespace
}  // namespace cairn::harness
