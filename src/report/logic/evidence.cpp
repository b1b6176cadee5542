#include "report/logic/evidence.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "formats/heap_file.hpp"
#include "logic/notation.hpp"
#include "report/drawing/formula_view.hpp"
#include "report/drawing/heap_picture.hpp"

namespace cairn::report {

namespace {

using solver::Witness;

constexpr uint32_t kMostCellsInJson = 100'000;
constexpr uint32_t kDeepestIndent = 20;

/// Sizes saturate.
std::string amount(uint64_t number, std::string_view noun) {
  return number >= UINT64_MAX / 2 ? fmt::format("more than 10^18 {}s", noun) : counted(number, noun);
}

/// For a tree that is too large to show: how often each rule occurs in the shared derivation.
std::string rule_summary(const Definitions& definitions, const Derivation& derivation) {
  std::map<RuleRef, uint64_t> uses;
  for (uint32_t node = 0; node < derivation.root(); ++node) ++uses[derivation.rule(node)];
  std::string text = fmt::format("too large to show; its {} distinct subtrees start with:\n", derivation.root());
  for (const auto& [rule, number] : uses) text += fmt::format("  {:>9} x {}\n", number, to_text(definitions, rule));
  return text;
}

std::string rules_text(const Definitions& definitions, const Witness& witness) {
  if (!witness.is_readable())
    return witness.derivation.node_count() == 0 ? "" : "rules: " + rule_summary(definitions, witness.derivation);
  const Notation notation(definitions, witness.unfolding->formula);
  std::string tree;
  for (const auto& [rule, arguments, depth] : witness.unfolding->steps) {
    tree += fmt::format("{:{}}{} by rule {}\n", "", 2 * std::min(depth, kDeepestIndent),
                        notation.text(Call{rule.predicate, arguments}), rule.index + 1);
  }
  return (tree.empty() ? "" : "rules:\n" + indented(tree)) + "unfolding:\n" + indented(notation.text() + "\n");
}

const char* how_checked(const Witness& witness) {
  return witness.check == Witness::Check::matched ? "confirmed by match"
                                                  : "too costly to match; its derivation was checked rule by rule";
}

std::string heading(const Witness& witness, std::string_view title) {
  const std::string rules = witness.derivation.node_count() == 0 ? "" : " and " + amount(witness.size.rules, "rule");
  return fmt::format("{}, with {}{}", title, amount(witness.size.cells, "cell"), rules);
}

std::string witness_text(const Definitions& definitions, const Witness& witness, std::string_view title) {
  std::string body = rules_text(definitions, witness);
  if (witness.check == Witness::Check::contradictory) {
    body += "It has no model.\n";
  } else {
    body += fmt::format("{} ({}):\n{}", witness.has_whole_heap() ? "heap" : "stack", how_checked(witness),
                        indented(heap_text(*witness.heap) + (witness.size.cells == 0 ? "no cells\n" : "")));
  }
  return fmt::format("{}:\n{}", heading(witness, title), indented(body));
}

Html witness_view(const Definitions& definitions, const Witness& witness, std::string_view title) {
  const bool has_model = witness.check != Witness::Check::contradictory;
  return markup("<h3>{} <span class=tag>{}</span></h3>{}{}", heading(witness, title),
                has_model ? how_checked(witness) : "it has no model",
                witness.has_whole_heap() ? heap_figure(*witness.heap) : Html(),
                plain_text(rules_text(definitions, witness)));
}

std::string witness_json(const Definitions& definitions, const Witness& witness) {
  JsonObject object;
  object.number("cell_count", static_cast<int64_t>(witness.size.cells));
  if (witness.derivation.node_count() > 0) object.number("rule_count", static_cast<int64_t>(witness.size.rules));
  if (witness.is_readable()) {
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
  if (style.dot && witness.has_whole_heap()) report.dot = heap_dot(*witness.heap, {}, title);
  if (style.html) report.page += witness_view(definitions, witness, title);
}

Report verdict_on_query(const Query& query, const solver::Answer& answer) {
  const bool is_entailment = query.kind != Query::Kind::satisfiability;
  if (query.as_refutation) return {answer.holds == is_entailment ? "unsat" : "sat"};
  return is_entailment ? verdict(answer.holds, "valid", "invalid") : verdict(answer.holds, "sat", "unsat");
}

void attach_model(Report& report, const Definitions& definitions, const Query& query, const solver::Answer& answer,
                  Style style) {
  const bool is_entailment = query.kind != Query::Kind::satisfiability;
  if (answer.witness)
    attach(report, definitions, *answer.witness, is_entailment ? "countermodel" : "model",
           is_entailment ? "A countermodel" : "A model", style);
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
    if (style.html) report.page = aside(report.details);
  }
  return report;
}

Report of_answer(const Definitions& definitions, const Query& query, const solver::Answer& answer, Style style) {
  const bool is_entailment = query.kind != Query::Kind::satisfiability;
  Report report = verdict_on_query(query, answer);
  if (query.kind == Query::Kind::entailment && answer.holds)
    report.fields.boolean("proof_checked", answer.proof.has_value());
  if (query.kind == Query::Kind::entailment && answer.holds && !answer.proof)
    report.details = "This was decided by a method that makes no certificate.\n";
  if (answer.missing) {
    report.details += "missing: " + to_text(definitions, *answer.missing) + "\n";
    report.fields.string("missing", to_text(definitions, *answer.missing));
  }
  if (query.kind == Query::Kind::abduction && !answer.holds) report.details = "One of the two sides has no model.\n";
  std::vector<std::string> frames;
  for (const solver::Frame& one : answer.frames) {
    const std::string text = to_text(definitions, one.frame);
    report.details += (frames.empty() ? "frame: " : "    || ") + text + "\n";
    frames.push_back(text);
  }
  if (!frames.empty()) report.fields.raw("frames", json_strings(frames));
  if (style.html) {
    report.question = to_text(definitions, query.left);
    if (query.kind == Query::Kind::abduction) report.question += " * ?";
    if (is_entailment) report.question += " ⊢ " + to_text(definitions, query.right);
    if (query.kind >= Query::Kind::frame) report.question += " * ?";
    report.page =
        markup("{}{}", definitions_used(definitions, {&query.left, &query.right}), plain_text(report.details));
  }
  attach_model(report, definitions, query, answer, style);
  return report;
}

Report of_verdict(const Query& query, const solver::Answer& answer, const boolean::Verdict& found, Style style) {
  using Basis = boolean::Verdict::Basis;
  Report report = verdict_on_query(query, answer);
  if (!found.model) {
    report.fields.boolean("proof_checked", found.basis == Basis::proofs || !found.certificate.empty());
    report.fields.string("rests_on",
                         std::array{"proofs", "engines", "cadical", "z3"}[static_cast<size_t>(found.basis)]);
    report.details = basis_text(found.basis) + ".\n";
    report.details[0] = 'I';
  }
  if (style.html) report.page = plain_text(report.details);
  attach_model(report, {}, query, answer, style);
  return report;
}

std::string basis_text(boolean::Verdict::Basis basis) {
  constexpr std::array kTexts = {"it rests on a checked proof for each case of the Boolean structure",
                                 "it rests on cases of the Boolean structure, of which some have no certificate",
                                 "it rests on CaDiCaL alone", "it rests on Z3 alone"};
  return kTexts[static_cast<size_t>(basis)];
}

}  // namespace cairn::report
