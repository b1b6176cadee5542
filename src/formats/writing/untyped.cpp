// The writers for Cyclist and Harrsh, whose cells are untyped tuples.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/writers.hpp"
#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn {

namespace {

using Names = std::vector<std::string>;

class Expressible {
 public:
  Expressible(const Definitions& definitions, std::string_view format) : definitions_(definitions), format_(format) {
    for (const Predicate& predicate : definitions.predicates) {
      for (const Formula& rule : predicate.rules) require(rule, fmt::format("'{}'", predicate.name));
    }
  }

  void require(const Formula& formula, const std::string& place) {
    const auto refuse = [&](std::string_view why) {
      throw InputError(kUsageError, fmt::format("cannot convert to {}: {} {}", format_, place, why));
    };
    Features features;
    features.add(formula);
    const bool integers = std::ranges::count(formula.variables, Sort::integer, &Variable::sort) > 0;
    if (integers || features.arithmetic) refuse("uses integers, which that format lacks");
    if (features.single_fields) refuse("owns single fields, and that format has only whole cells");
    if (features.field_addresses) refuse("takes the address of a field, which that format cannot");
    for (const PointsTo& cell : formula.cells) {
      if (cell.values.empty()) refuse("has a cell without fields, which that format lacks");
      const RecordId first = by_length_.try_emplace(cell.values.size(), cell.record).first->second;
      if (first == cell.record) continue;
      refuse(fmt::format("uses struct {}, which that format could not tell from struct {}: they have as many fields",
                         definitions_.records[cell.record].name, definitions_.records[first].name));
    }
  }

 private:
  const Definitions& definitions_;
  std::string_view format_;
  std::map<size_t, RecordId> by_length_;
};

std::string list_of(const Vars& variables, const Names& names) {
  Names listed;
  for (const Var variable : variables) listed.push_back(names[variable]);
  return join(listed, ", ");
}

Names pure_atoms(const Formula& formula, const Names& names) {
  Names atoms;
  for (const auto& [left, right] : formula.equal) atoms.push_back(fmt::format("{} = {}", names[left], names[right]));
  for (const auto& [left, right] : formula.distinct)
    atoms.push_back(fmt::format("{} != {}", names[left], names[right]));
  return atoms;
}

void add_calls(const Definitions& definitions, const Formula& formula, const Names& names, Names& atoms) {
  for (const Call& call : formula.calls) {
    atoms.push_back(fmt::format("{}({})", definitions.predicates[call.predicate].name, list_of(call.arguments, names)));
  }
  if (atoms.empty()) atoms.emplace_back("emp");
}

std::string cyclist_rule(const Definitions& definitions, const Predicate& predicate, const Formula& rule) {
  Names names = NamePool({"nil", "null", "emp"}).take_all(rule);
  for (Var variable = rule.free_count + 1; variable < names.size(); ++variable) names[variable] += '\'';
  Names atoms = pure_atoms(rule, names);
  for (const PointsTo& cell : rule.cells)
    atoms.push_back(fmt::format("{}->{}", names[cell.source], list_of(cell.values, names)));
  add_calls(definitions, rule, names, atoms);
  const Names parameters(names.begin() + 1, names.begin() + 1 + rule.free_count);
  return fmt::format("  {} => {}({})", join(atoms, " * "), predicate.name, join(parameters, ", "));
}

/// With `show_arity`, the last parameter is mentioned even if the formula has no use for it.
std::string harrsh_formula(const Definitions& definitions, Formula formula, bool show_arity) {
  Names names{"nil"};
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    names.push_back(formula.is_existential(variable) ? fmt::format("y{}", variable - formula.free_count)
                                                     : fmt::format("x{}", variable));
  }
  if (show_arity) formula.equal.push_back({formula.free_count, formula.free_count});
  Names atoms;
  for (const PointsTo& cell : formula.cells) {
    const std::string values = list_of(cell.values, names);
    atoms.push_back(fmt::format("{} -> {}", names[cell.source], cell.values.size() == 1 ? values : "(" + values + ")"));
  }
  add_calls(definitions, formula, names, atoms);
  const Names pure = pure_atoms(formula, names);
  return join(atoms, " * ") + (pure.empty() ? "" : fmt::format(" : {{{}}}", join(pure, ", ")));
}

std::string harrsh_rules(const Document& plain, std::string_view indent) {
  Names lines;
  for (const PredicateId id : writing_order(plain)) {
    const Predicate& predicate = plain.definitions.predicates[id];
    bool arity_shown = predicate.parameters.empty();
    for (const Formula& rule : predicate.rules)
      rule.each_variable([&](Var variable) { arity_shown |= variable == rule.free_count; });
    for (const Formula& rule : predicate.rules) {
      lines.push_back(
          fmt::format("{}{} <= {}", indent, predicate.name, harrsh_formula(plain.definitions, rule, !arity_shown)));
      arity_shown = true;
    }
  }
  return join(lines, " ;\n") + "\n";
}

Document prepared(const Document& document, std::string_view format, bool with_queries) {
  Document source = document;
  if (!with_queries) source.queries.clear();
  Document plain = prepared_for_writing(source, {"emp", "nil", "null", "query", "sid", "info"});
  Expressible expressible(plain.definitions, format);
  for (const Query& query : plain.queries) {
    expressible.require(query.left, "the query");
    expressible.require(query.right, "the query");
  }
  return plain;
}

}  // namespace

std::string write_cyclist(const Document& document) {
  const Document plain = prepared(document, "defs", false);
  Names blocks;
  for (const PredicateId id : writing_order(plain)) {
    const Predicate& predicate = plain.definitions.predicates[id];
    Names rules;
    for (const Formula& rule : predicate.rules) rules.push_back(cyclist_rule(plain.definitions, predicate, rule));
    blocks.push_back(fmt::format("{} {{\n{}\n}}", predicate.name, join(rules, " |\n")));
  }
  return join(blocks, " ;\n\n") + "\n";
}

std::string write_harrsh_definitions(const Document& document) {
  return harrsh_rules(prepared(document, "sid", false), "");
}

std::string write_harrsh_query(const Document& document) {
  if (document.queries.size() != 1 || document.queries[0].kind != Query::Kind::entailment) {
    throw InputError(kUsageError, "cannot convert to hrs: that format holds exactly one query, an entailment");
  }
  const Document plain = prepared(document, "hrs", true);
  return fmt::format("query {{\n  {} |= {}\n}}\nsid {{\n{}}}\n",
                     harrsh_formula(plain.definitions, plain.queries[0].left, false),
                     harrsh_formula(plain.definitions, plain.queries[0].right, false), harrsh_rules(plain, "  "));
}

}  // namespace cairn
