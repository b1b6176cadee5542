#include "report/invariant_picture.hpp"

#include <fmt/core.h>

#include "formats/writers.hpp"

namespace cairn::report {

namespace {

constexpr size_t kMaxCasesDrawn = 16;

/// The names are plain identifiers, so they need no escapes.
std::string draw_case(const Definitions& definitions, const Predicate& loop, const Formula& rule,
                      const std::string& id) {
  std::string text;
  std::vector<bool> drawn(rule.variables.size());
  const auto edge = [&](const std::string& from, Var to, std::string label) {
    for (const FieldAddress& address : rule.addresses) {
      if (address.address != to) continue;
      label += (label.empty() ? "&" : " &") + definitions.records[address.record].fields[address.field].name;
      to = address.base;
    }
    if (drawn[to]) text += fmt::format("      {} -> {}_{} [label=\"{}\"];\n", from, id, to, label);
  };
  const auto node = [&](Var variable, std::string_view shape, std::string_view label) {
    if (drawn[variable]) return;
    drawn[variable] = true;
    text += fmt::format("      {}_{} [shape={}, label=\"{}\"];\n", id, variable, shape, label);
  };
  for (const PointsTo& cell : rule.cells) node(cell.source, "box", definitions.records[cell.record].name);
  for (const Call& call : rule.calls) node(call.arguments[0], "octagon", definitions.predicates[call.predicate].name);
  for (const Call& call : rule.calls) {
    for (const Var argument : call.arguments) node(argument, "point", "");
  }
  rule.each_variable([&](Var variable) {
    if (variable == kNil) node(kNil, "plaintext", "nil");
  });
  for (const PointsTo& cell : rule.cells) {
    for (size_t i = 0; i < cell.values.size(); ++i)
      edge(fmt::format("{}_{}", id, cell.source), cell.values[i], definitions.records[cell.record].fields[i].name);
  }
  for (const Call& call : rule.calls) {
    for (size_t i = 1; i < call.arguments.size(); ++i)
      edge(fmt::format("{}_{}", id, call.arguments[0]), call.arguments[i],
           definitions.predicates[call.predicate].parameters[i].name);
  }
  for (Var variable = 1; variable <= rule.free_count; ++variable) {
    if (!rule.is_pointer(variable)) continue;
    Var value = variable;
    for (const VarPair& pair : rule.equal) value = pair.left == variable && !drawn[variable] ? pair.right : value;
    const std::string name = fmt::format("{}_name{}", id, variable);
    text += fmt::format("      {} [shape=plaintext, fontcolor=blue, label=\"{}\"];\n", name,
                        loop.parameters[variable - 1].name);
    edge(name, value, "");
  }
  return text;
}

}  // namespace

std::string draw_invariants(const analysis::Invariants& invariants) {
  const Definitions definitions = prepared_for_writing(invariants.document, {}).definitions;
  std::string text =
      "digraph invariants {\n  rankdir=LR;\n  node [fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n";
  for (const PredicateId number : invariants.loops) {
    const Predicate& loop = definitions.predicates[number];
    const size_t shown = std::min(loop.rules.size(), kMaxCasesDrawn);
    text += fmt::format("  subgraph cluster_{} {{\n    label=\"{}{}\";\n", number.index, loop.name,
                        shown < loop.rules.size() ? fmt::format(": {} of {} cases", shown, loop.rules.size()) : "");
    for (size_t i = 0; i < shown; ++i) {
      const std::string id = fmt::format("c{}_{}", number.index, i);
      text += fmt::format("    subgraph cluster_{} {{\n      label=\"\";\n      color=gray;\n{}    }}\n", id,
                          draw_case(definitions, loop, loop.rules[i], id));
    }
    text += "  }\n";
  }
  return text + "}\n";
}

}  // namespace cairn::report
