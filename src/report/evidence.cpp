#include "report/evidence.hpp"

#include <fmt/core.h>

#include <map>

#include "formats/heap_file.hpp"
#include "logic/notation.hpp"
#include "report/heap_picture.hpp"

namespace cairn::report {

namespace {

using solver::Witness;

constexpr uint64_t kMostRulesShown = 200;
constexpr uint32_t kMostCellsInJson = 100'000;
constexpr uint32_t kDeepestIndent = 20;

/// Sizes saturate.
std::string amount(uint64_t number, std::string_view noun) {
  return number >= UINT64_MAX / 2 ? fmt::format("more than 10^18 {}s", noun) : counted(number, noun);
}

bool is_shown(const Witness& witness) { return witness.unfolding && witness.size.rules <= kMostRulesShown; }

/// For a tree that is too large to show: how often each rule occurs in the shared derivation.
std::string rule_summary(const Definitions& definitions, const Derivation& derivation) {
  std::map<RuleRef, uint64_t> uses;
  for (uint32_t node = 0; node < derivation.root(); ++node) ++uses[derivation.rule(node)];
  std::string text = fmt::format("too large to show; its {} distinct subtrees start with:\n", derivation.root());
  for (const auto& [rule, number] : uses) text += fmt::format("  {:>9} x {}\n", number, to_text(definitions, rule));
  return text;
}

std::string witness_text(const Definitions& definitions, const Witness& witness, std::string_view title) {
  std::string body;
  if (is_shown(witness)) {
    const Notation notation(definitions, witness.unfolding->formula);
    std::string tree;
    for (const auto& [rule, arguments, depth] : witness.unfolding->steps) {
      tree += fmt::format("{:{}}{} by rule {}\n", "", 2 * std::min(depth, kDeepestIndent),
                          notation.text(Call{rule.predicate, arguments}), rule.index + 1);
    }
    if (!tree.empty()) body += "rules:\n" + indented(tree);
    body += "unfolding:\n" + indented(notation.text() + "\n");
  } else if (witness.derivation.node_count() > 0) {
    body += "rules: " + rule_summary(definitions, witness.derivation);
  }
  if (witness.check == Witness::Check::contradictory) {
    body += "It has no model.\n";
  } else {
    const char* check = witness.check == Witness::Check::matched
                            ? "confirmed by match"
                            : "too costly to match; its derivation was checked rule by rule";
    body += fmt::format("{} ({}):\n{}", witness.has_whole_heap() ? "heap" : "stack", check,
                        indented(heap_text(*witness.heap) + (witness.size.cells == 0 ? "no cells\n" : "")));
  }
  const std::string rules = witness.derivation.node_count() == 0 ? "" : " and " + amount(witness.size.rules, "rule");
  return fmt::format("{}, with {}{}:\n{}", title, amount(witness.size.cells, "cell"), rules, indented(body));
}

std::string witness_json(const Definitions& definitions, const Witness& witness) {
  JsonObject object;
  object.number("cell_count", static_cast<int64_t>(witness.size.cells));
  if (witness.derivation.node_count() > 0) object.number("rule_count", static_cast<int64_t>(witness.size.rules));
  if (is_shown(witness)) {
    const Notation notation(definitions, witness.unfolding->formula);
    std::vector<std::string> steps;
    steps.reserve(witness.unfolding->steps.size());
    for (const auto& [rule, arguments, depth] : witness.unfolding->steps) {
      steps.push_back(JsonObject()
                          .string("call", notation.text(Call{rule.predicate, arguments}))
                          .number("rule", rule.index + 1)
                          .number("depth", depth)
                          .text());
    }
    object.raw("rules", json_array(steps)).string("unfolding", notation.text());
  }
  if (witness.check == Witness::Check::contradictory) return object.boolean("contradictory", true).text();
  object.string("checked_by", witness.check == Witness::Check::matched ? "match" : "derivation");
  if (witness.has_whole_heap() && witness.heap->cell_count() <= kMostCellsInJson)
    object.raw("heap", write_json_heap(*witness.heap));
  return object.text();
}

void attach(Report& report, const Definitions& definitions, const Witness& witness, std::string_view key,
            std::string_view title, Style style) {
  if (style.json) {
    report.fields.raw(key, witness_json(definitions, witness));
  } else {
    report.details += witness_text(definitions, witness, title);
  }
  if (style.dot && witness.has_whole_heap()) report.dot = heap_dot(*witness.heap, {.caption = std::string(title)});
}

}  // namespace

Report of_finding(const Definitions& definitions, const robustness::Finding& finding, Style style) {
  Report report = verdict(finding.holds);
  if (finding.evidence) {
    attach(report, definitions, *finding.evidence, finding.holds ? "witness" : "counterexample",
           finding.holds ? "A smallest witness" : "A smallest counterexample", style);
  }
  if (finding.vacuous) {
    report.details = "It holds only because there is no satisfiable unfolding.\n";
    report.fields.boolean("vacuous", true);
  }
  return report;
}

Report of_answer(const Definitions& definitions, const Query& query, const solver::Answer& answer, Style style) {
  const bool is_entailment = query.kind != Query::Kind::satisfiability;
  Report report = is_entailment ? verdict(answer.holds, "valid", "invalid") : verdict(answer.holds, "sat", "unsat");
  if (query.as_refutation) report = {answer.holds == is_entailment ? "unsat" : "sat"};
  if (query.kind == Query::Kind::entailment && answer.holds)
    report.fields.boolean("proof_checked", answer.proof.has_value());
  if (query.kind == Query::Kind::entailment && answer.holds && !answer.proof)
    report.details = "This was decided by a method that makes no certificate.\n";
  std::vector<std::string> frames;
  for (const solver::Frame& one : answer.frames) {
    const std::string text = to_text(definitions, one.frame);
    report.details += (frames.empty() ? "frame: " : "    || ") + text + "\n";
    frames.push_back(json_string(text));
  }
  if (query.kind == Query::Kind::frame && answer.holds) report.fields.raw("frames", json_array(frames));
  if (answer.witness) {
    attach(report, definitions, *answer.witness, is_entailment ? "countermodel" : "model",
           is_entailment ? "A countermodel" : "A model", style);
  }
  return report;
}

}  // namespace cairn::report
