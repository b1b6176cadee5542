// Segments, folding rules, and the formats for other tools.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "harness/program.hpp"
#include "harness/text.hpp"
#include "infer/random_shapes.hpp"
#include "infer/segments.hpp"
#include "logic/notation.hpp"
#include "match/matcher.hpp"

namespace cairn::harness {
namespace {

constexpr const char* kParentTree = R"(
struct node { node *left, *right, *parent; int key; };
pred whole(node *x) = x != nil * tree(x, nil);
pred tree(node *x, node *parent) = x == nil || exists l, r: x |-> node{l, r, parent, _} * tree(l, x) * tree(r, x);
)";

TEST(Segments, EachFoldingRuleIsProved) {
  Document document = parse(std::string(kParentTree) + R"(
    pred even(x) = x == nil || exists n: x |-> (n) * odd(n);
    pred odd(x) = exists n: x |-> (n) * even(n);)");
  Budget budget;
  const infer::Segments segments = infer::derive_segments(document.definitions, budget);
  EXPECT_EQ(join(segments.unproved, ", "), "");
  EXPECT_EQ(segments.foldings.size(), 4 + 8);
  EXPECT_FALSE(segments.of[document.first_predicate].valid());
  EXPECT_EQ(document.definitions.predicates[segments.of[document.definitions.find_predicate("tree")]].rules.size(), 3);
}

TEST(Segments, AreWrittenWithRulesThatSolveConfirms) {
  const Sandbox sandbox;
  for (const auto& [file, verdict] : {std::pair("out.sl", "valid"), std::pair("out.smt2", "unsat")}) {
    ASSERT_EQ(sandbox.cairn({"convert", "-", "--segments", "-o", file}, kParentTree).status, 0);
    EXPECT_EQ(sandbox.cairn({"solve", file, "--json"}).verdicts(), fmt::format("{0} {0} {0} {0}", verdict));
  }
}

/// A hyperedge is a call, a selector a field, and the last tentacle is nil.
std::string grammar_as_sl(const nlohmann::json& grammar, bool with_foldings) {
  const auto nodes = [](const nlohmann::json& numbers) {
    std::vector<std::string> names;
    for (const nlohmann::json& number : numbers) names.push_back("n" + number.dump());
    return join(names, ", ");
  };
  std::string text = "struct node { node *left, *right, *parent; int key; }; pred start(x) = Whole(x, nil);\n";
  for (const nlohmann::json& entry : grammar) {
    std::vector<std::string> rules;
    for (const nlohmann::json& rule : entry["rules"]) {
      EXPECT_EQ(rule["externals"].size(), entry["rank"]);
      EXPECT_FALSE(rule["selectors"].empty() && rule["hyperedges"].empty());
      if (!with_foldings && rule["selectors"].empty() && rule["hyperedges"].size() > 1) continue;
      std::string body = "exists unused";
      for (size_t node = entry["rank"]; node < rule["nodes"].size(); ++node) body += fmt::format(", n{}", node);
      body += ": emp";
      std::map<std::string, std::vector<std::string>> cells;
      for (const nlohmann::json& edge : rule["selectors"])
        cells[edge["origin"].dump()].push_back(
            fmt::format(".{} = n{}", edge["label"].get<std::string>(), edge["target"].dump()));
      for (const auto& [origin, fields] : cells)
        body += fmt::format(" * n{} |-> node{{{}}}", origin, join(fields, ", "));
      for (const nlohmann::json& edge : rule["hyperedges"])
        body += fmt::format(" * {}({})", edge["label"].get<std::string>(), nodes(edge["tentacles"]));
      rules.push_back(body);
    }
    text += fmt::format("pred {}({}) = {};\n", entry["nonterminal"].get<std::string>(),
                        nodes(entry["rules"][0]["externals"]), join(rules, "\n || "));
  }
  return text;
}

TEST(Attestor, TheGrammarHasTheSameLanguage) {
  const Outcome outcome = Sandbox().cairn({"convert", "-", "--to", "attestor"}, kParentTree);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const nlohmann::json grammar = nlohmann::json::parse(outcome.out);
  const Document original = parse(kParentTree);
  const Document plain = parse(grammar_as_sl(grammar, false));
  const Document folding = parse(grammar_as_sl(grammar, true));
  EXPECT_GT(show(folding.definitions).size(), show(plain.definitions).size());
  Generator random(1);
  Budget budget;
  for (const auto& [inner, outer] : {std::pair(&original, &plain), std::pair(&folding, &original)}) {
    const Formula formula = outer->definitions.call_of(outer->first_predicate);
    match::Matcher matcher(outer->definitions, formula, budget);
    for (uint32_t cells = 0; cells < 12; ++cells)
      EXPECT_TRUE(matcher.match(random_model(*inner, cells, random), match::Extent::whole, budget).holds);
  }
}

TEST(Exports, RefuseWhatTheyCannotSay) {
  const Sandbox sandbox;
  const Outcome arithmetic = sandbox.cairn({"convert", "-", "-o", "out.json"}, "pred p(x, int n) = x == nil && n > 0;");
  EXPECT_EQ(arithmetic.status, 2);
  EXPECT_CONTAINS(arithmetic.err, "'p' uses arithmetic");
  EXPECT_FALSE(sandbox.has("out.json"));
  EXPECT_CONTAINS(sandbox.cairn({"convert", source_path("examples/intrusive.sl"), "--to", "vpr"}).err,
                  "the address of a field");
}

TEST(ViperExport, RulesBecomeConditionals) {
  const Outcome outcome = Sandbox().cairn({"convert", "-", "--to", "vpr"}, "import <lists>;");
  EXPECT_CONTAINS(outcome.out, "predicate sll(x: Ref) {\n  (x != null ==>\n    acc(x.next) && sll(x.next))\n}");
  EXPECT_CONTAINS(outcome.out, "predicate cyclic_list(x: Ref) {\n  acc(x.next) && lseg(x.next, x)\n}");
}

TEST(ViperExport, VerifyAcceptsThePredicatesAndHoldsMethodsToThem) {
  const Sandbox sandbox;
  const std::string library = "import <lists>; import <dlists>; import <trees>; import <skiplists>;";
  const std::string predicates = sandbox.cairn({"convert", "-", "--to", "vpr"}, library).out;
  const auto verdict_on_push = [&](const char* repair) {
    sandbox.write("push.vpr", predicates + fmt::format(R"(
      method push(head: Ref) returns (cell: Ref) requires dll(head, null) ensures dll(cell, null) {{
        cell := new(next, prev); cell.next := head; cell.prev := null
        unfold dll(head, null); {}; fold dll(head, cell); fold dll(cell, null)
      }})",
                                                       repair));
    return sandbox.cairn({"verify", "push.vpr", "--json"}).verdicts();
  };
  EXPECT_EQ(verdict_on_push("if (head != null) { head.prev := cell }"), "true");
  EXPECT_EQ(verdict_on_push("assert true"), "false");
  ASSERT_EQ(sandbox.cairn({"convert", "-", "--segments", "-o", "tree.vpr"}, kParentTree).status, 0);
  EXPECT_EQ(sandbox.cairn({"verify", "tree.vpr"}).status, 0);
}

}  // namespace
}  // namespace cairn::harness
