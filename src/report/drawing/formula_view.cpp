#include "report/drawing/formula_view.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "logic/names.hpp"
#include "logic/notation.hpp"
#include "report/drawing/diagram.hpp"
#include "support/partition.hpp"

namespace cairn::report {

namespace {

constexpr size_t kMostRulesOfPredicate = 16;
constexpr size_t kMostRulesDrawn = 60;
constexpr size_t kMostPredicatesListed = 100;
constexpr size_t kMostArgumentsDrawn = 200;

/// A variable lives at the first cell that it is the source of, or else at the first call that starts with it.
class RuleDrawing {
 public:
  RuleDrawing(const Definitions& definitions, const Formula& rule)
      : definitions_(definitions), rule_(rule), notation_(definitions, rule, true), classes_(rule.variables.size()) {
    for (const auto& [left, right] : rule.equal) classes_.merge(left, right);
    for (const PointsTo& cell : rule.cells) {
      const std::string& type = definitions.records[cell.record].name;
      settle(cell.source, {Diagram::Look::cell, {type.empty() ? notation_.name(cell.source) : type}});
    }
    for (const Call& call : rule.calls) {
      settle(call.arguments.empty() ? kNil : call.arguments[0],
             {Diagram::Look::folded, {definitions.predicates[call.predicate].name}});
    }
    for (const FieldAddress& address : rule.addresses) place_address(address);
    fill_rows();
    add_parameters();
  }

  const Diagram& diagram() const { return diagram_; }

 private:
  void settle(Var variable, Diagram::Box box) {
    const uint32_t number = diagram_.add(std::move(box));
    if (rule_.is_pointer(variable) && classes_.find(variable) != kNil)
      homes_.try_emplace(classes_.find(variable), Diagram::Port{number});
  }

  void place_address(const FieldAddress& address) {
    for (uint32_t box = 0; box < rule_.cells.size(); ++box) {
      const PointsTo& cell = rule_.cells[box];
      if (classes_.find(cell.source) != classes_.find(address.base) || cell.record != address.record) continue;
      if (cell.whole() || cell.only_field == address.field)
        homes_.try_emplace(classes_.find(address.address), Diagram::Port{box, cell.whole() ? address.field : 0});
    }
  }

  std::string linked(const std::string& name, Var value, Diagram::Port from) {
    const Var leader = classes_.find(value);
    const auto home = homes_.find(leader);
    if (home == homes_.end() || home->second == from) {
      const std::string& text = notation_.name(leader);
      return text == "_" || (text == name && from.row == kNone) ? name : name + " = " + text;
    }
    diagram_.arrows.push_back({from, home->second});
    return name;
  }

  void add_row(uint32_t box, const std::string& name, Var value) {
    std::vector<Diagram::Row>& rows = diagram_.boxes[box].rows;
    rows.push_back({linked(name, value, {box, count(rows)})});
  }

  void fill_rows() {
    uint32_t box = 0;
    for (const PointsTo& cell : rule_.cells) {
      const Record& record = definitions_.records[cell.record];
      for (uint32_t i = 0; i < cell.values.size(); ++i)
        add_row(box, record.is_tuple() ? std::to_string(i + 1) : record.fields[cell.field_of(i)].name, cell.values[i]);
      ++box;
    }
    for (const Call& call : rule_.calls) {
      for (size_t i = 0; i < call.arguments.size(); ++i) {
        const auto home = homes_.find(classes_.find(call.arguments[i]));
        if (i > 0 || home == homes_.end() || home->second.box != box)
          add_row(box, definitions_.predicates[call.predicate].parameters[i].name, call.arguments[i]);
      }
      ++box;
    }
  }

  void add_parameters() {
    for (Var variable = 1; variable <= rule_.free_count; ++variable) {
      const std::string& name = notation_.name(variable);
      const size_t arrows = diagram_.arrows.size();
      std::string text = linked(name, variable, {count(diagram_.boxes)});
      if (text != name || diagram_.arrows.size() > arrows) diagram_.add({Diagram::Look::variable, {std::move(text)}});
    }
  }

  const Definitions& definitions_;
  const Formula& rule_;
  Notation notation_;
  Partition classes_;
  std::map<Var, Diagram::Port> homes_;
  Diagram diagram_;
};

bool is_drawable(const Formula& rule) {
  size_t arguments = 0;
  rule.each_variable([&](Var /*variable*/) { ++arguments; });
  return arguments <= kMostArgumentsDrawn;
}

std::string signature_of(const Definitions& definitions, const Predicate& predicate) {
  NamePool names(reserved_words());
  std::vector<std::string> parameters;
  parameters.reserve(predicate.parameters.size());
  for (const Variable& parameter : predicate.parameters)
    parameters.push_back(declaration(definitions, parameter, names.take(parameter.name)));
  return fmt::format("{}({})", predicate.name, join(parameters, ", "));
}

/// Draws rules while `drawings` lasts.
Html predicate_view(const Definitions& definitions, const Predicate& predicate, size_t& drawings) {
  Html rules;
  for (size_t i = 0; i < std::min(predicate.rules.size(), kMostRulesOfPredicate); ++i) {
    const Formula& rule = predicate.rules[i];
    Html figure;
    if (drawings > 0 && rule.cells.size() + rule.calls.size() > 0 && is_drawable(rule)) {
      --drawings;
      figure = markup("<figure>{}</figure>",
                      Html::picture(dot_graph(dot_statements(RuleDrawing(definitions, rule).diagram()))));
    }
    rules += markup("<li>{}{}</li>", formula_text(Notation(definitions, rule, true).text()), figure);
  }
  const size_t more = predicate.rules.size() - std::min(predicate.rules.size(), kMostRulesOfPredicate);
  return markup("<div class=predicate><h4>{}</h4><ol class=rules>{}</ol>{}</div>",
                formula_text(signature_of(definitions, predicate)), rules,
                more == 0 ? Html() : aside("And " + counted(more, "more rule") + "."));
}

Html listed_predicates(const Definitions& definitions, const std::vector<PredicateId>& predicates, size_t drawings) {
  Html view;
  for (size_t i = 0; i < std::min(predicates.size(), kMostPredicatesListed); ++i)
    view += predicate_view(definitions, definitions.predicates[predicates[i]], drawings);
  if (predicates.size() > kMostPredicatesListed)
    view += aside("And " + counted(predicates.size() - kMostPredicatesListed, "more predicate") + ".");
  return view;
}

}  // namespace

Html predicates_view(const Definitions& definitions, const std::vector<PredicateId>& predicates) {
  return listed_predicates(definitions, predicates, kMostRulesDrawn);
}

Html definitions_used(const Definitions& definitions, std::initializer_list<const Formula*> formulas) {
  std::set<PredicateId> used;
  for (const Formula* formula : formulas) {
    for (const PredicateId id : definitions.reachable_from(*formula)) used.insert(id);
  }
  if (used.empty()) return {};
  return markup("<details><summary>Definitions</summary>{}</details>",
                listed_predicates(definitions, {used.begin(), used.end()}, 0));
}

std::string predicates_dot(const Definitions& definitions, const std::vector<PredicateId>& predicates) {
  std::string frames;
  for (const PredicateId id : predicates) {
    const Predicate& predicate = definitions.predicates[id];
    std::string cases;
    size_t shown = 0;
    for (const Formula& rule : predicate.rules) {
      if (shown == kMostRulesOfPredicate || !is_drawable(rule)) continue;
      const std::string name = fmt::format("p{}_{}_", id.index, shown++);
      cases += dot_cluster(name, "", dot_statements(RuleDrawing(definitions, rule).diagram(), name));
    }
    const std::string part =
        shown < predicate.rules.size() ? fmt::format(": {} of {} cases", shown, predicate.rules.size()) : "";
    frames += dot_cluster(std::to_string(id.index), predicate.name + part, cases);
  }
  return dot_graph(frames);
}

}  // namespace cairn::report
