// Facts about integers, as parameters and comparisons in the rules.
#include <algorithm>
#include <set>

#include "infer/data/facts.hpp"

namespace cairn::infer {

namespace {

std::string unused_variable(const Formula& rule, std::string name) {
  while (std::ranges::count(rule.variables, name, &Variable::name) > 0) name += '_';
  return name;
}

void give_name(Formula& rule, Var variable, const std::string& wish) {
  if (rule.variables[variable].name.empty()) rule.variables[variable].name = unused_variable(rule, wish);
}

/// The variable that holds the subject's field in a cell.
Var named_value(const Subject& subject, const Definitions& definitions, Formula& rule, size_t cell) {
  const Var variable = rule.cells[cell].values[subject.field];
  const std::string& field = definitions.records[subject.record].fields[subject.field].name;
  give_name(rule, variable, field.substr(field.rfind('.') + 1));
  return variable;
}

void add_at_most(Formula& rule, LinearTerm left, const LinearTerm& right) {
  rule.arithmetic.push_back(Constraint::at_most(std::move(left), right));
}

/// Says that the variable has that value. An argument that nothing else mentions just becomes the variable.
void define(Formula& rule, Var variable, const LinearTerm& value) {
  const Var other = value.is_variable() ? value.monomials[0].variable : kNil;
  if (!rule.is_existential(other)) return rule.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), value));
  Vars renaming = consecutive(0, rule.variables.size());
  renaming[other] = variable;
  rule.rename(renaming);
}

/// Each call gets any value for it. The predicate of a group keeps its parameters, so it becomes a new one.
Var add_parameter(Presentation& presentation, PredicateId id, std::string name) {
  Definitions& definitions = presentation.document.definitions;
  for (PredicateId& top : presentation.of_group) {
    if (top != id) continue;
    top = definitions.predicates.add(
        {definitions.unused_name("shape"), definitions.predicates[id].parameters, {definitions.call_of(id)}});
    if (presentation.document.first_predicate == id) presentation.document.first_predicate = top;
  }
  Predicate& predicate = definitions.predicates[id];
  for (size_t length = 0; std::exchange(length, name.size()) != name.size();) {
    for (const Formula& rule : predicate.rules) name = unused_variable(rule, name);
  }
  predicate.parameters.push_back({name, Sort::integer});
  for (Formula& rule : predicate.rules) {
    Vars free = first_variables(rule.free_count);
    free.push_back(rule.add_variable(predicate.parameters.back()));
    rule.set_free(free);
  }
  for (Predicate& caller : definitions.predicates) {
    for (Formula& rule : caller.rules) {
      for (Call& call : rule.calls) {
        if (call.predicate == id) call.arguments.push_back(rule.add_variable({"", Sort::integer}));
      }
    }
  }
  return count(predicate.parameters);
}

/// Gives the predicates below a field a parameter for the number of their cells of one record.
class Counting {
 public:
  Counting(const CountFact& fact, Presentation& presentation)
      : fact_(fact), presentation_(presentation), definitions_(presentation.document.definitions) {}

  void run() {
    const size_t rules = definitions_.predicates[fact_.predicate].rules.size();
    const bool counts_itself = fact_.counted == fact_.record && fact_.link == kNone;
    for (size_t number = 0; number < rules; ++number) {
      for (size_t cell = 0; cell < rule_at(fact_.predicate, number).cells.size(); ++cell) {
        if (rule_at(fact_.predicate, number).cells[cell].record != fact_.record) continue;
        Part part{.cells = counts_itself ? 1 : 0};
        collect(rule_at(fact_.predicate, number), cell, fact_.link, part);
        const LinearTerm sum = sum_of(fact_.predicate, number, part);
        Formula& rule = rule_at(fact_.predicate, number);
        const bool is_whole_rule = counts_itself && cell == 0 && parameters_.contains(fact_.predicate);
        if (is_whole_rule) {
          define(rule, parameters_.at(fact_.predicate), LinearTerm::of(rule.cells[cell].values[fact_.field]));
        } else {
          define(
              rule,
              sum.is_constant() ? rule.cells[cell].values[fact_.field] : named_value(fact_, definitions_, rule, cell),
              sum);
        }
      }
    }
  }

 private:
  /// Some atoms of a rule.
  struct Part {
    int64_t cells = 0;  ///< of the counted record
    std::set<size_t> visited;
    std::set<size_t> calls;
  };

  Formula& rule_at(PredicateId id, size_t number) { return definitions_.predicates[id].rules[number]; }

  /// A cell stands before those that it owns.
  void collect(const Formula& rule, size_t cell, uint32_t link, Part& part) const {
    for (uint32_t field = 0; field < rule.cells[cell].values.size(); ++field) {
      const Var value = rule.cells[cell].values[field];
      if (value == kNil || (link != kNone && field != link)) continue;
      const auto address = std::ranges::find(rule.addresses, value, &FieldAddress::address);
      for (size_t below = cell + 1; below < rule.cells.size(); ++below) {
        if (rule.cells[below].source != (address == rule.addresses.end() ? value : address->base) ||
            !part.visited.insert(below).second)
          continue;
        part.cells += rule.cells[below].record == fact_.counted ? 1 : 0;
        collect(rule, below, kNone, part);
      }
      for (size_t call = 0; call < rule.calls.size(); ++call) {
        if (rule.calls[call].arguments[0] == value) part.calls.insert(call);
      }
    }
  }

  bool has_counted_cells(const Call& call) const {
    return std::ranges::any_of(definitions_.reachable_from(Atoms{.calls = {call}}), [&](PredicateId id) {
      return std::ranges::any_of(definitions_.predicates[id].rules, [&](const Formula& rule) {
        return std::ranges::count(rule.cells, fact_.counted, &PointsTo::record) > 0;
      });
    });
  }

  /// Adding parameters renumbers the variables, so that comes first.
  LinearTerm sum_of(PredicateId id, size_t number, Part part) {
    std::erase_if(part.calls, [&](size_t call) { return !has_counted_cells(rule_at(id, number).calls[call]); });
    for (const size_t call : part.calls) add_count(rule_at(id, number).calls[call].predicate);
    LinearTerm sum = LinearTerm::number(part.cells);
    Formula& rule = rule_at(id, number);
    for (const size_t index : part.calls) {
      const Call& call = rule.calls[index];
      const Var argument = call.arguments[parameters_.at(call.predicate) - 1];
      if (part.calls.size() > 1) give_name(rule, argument, rule.variables[call.arguments[0]].name + "_cells");
      sum.add(argument, 1);
    }
    return sum;
  }

  void add_count(PredicateId id) {
    if (parameters_.contains(id)) return;
    const Var parameter = parameters_[id] = add_parameter(presentation_, id, "cells");
    for (size_t number = 0; number < definitions_.predicates[id].rules.size(); ++number) {
      Part all{std::ranges::count(rule_at(id, number).cells, fact_.counted, &PointsTo::record)};
      for (size_t call = 0; call < rule_at(id, number).calls.size(); ++call) all.calls.insert(call);
      const LinearTerm sum = sum_of(id, number, all);
      define(rule_at(id, number), parameter, sum);
      if (sum.constant > 0 && !sum.is_constant())
        add_at_most(rule_at(id, number), LinearTerm::number(sum.constant), LinearTerm::of(parameter));
    }
  }

  const CountFact& fact_;
  Presentation& presentation_;
  Definitions& definitions_;
  std::map<PredicateId, Var> parameters_;
};

/// The call by which a rule of the subject's predicate recurs at that link, or null.
Call* call_at(Formula& rule, const Subject& subject, uint32_t link) {
  const auto found = std::ranges::find_if(rule.calls, [&](const Call& call) {
    return call.predicate == subject.predicate && call.arguments[0] == rule.cells[0].values[link];
  });
  return found == rule.calls.end() ? nullptr : &*found;
}

/// The cases of a rule with a cell: either subtree may be the higher.
std::vector<Formula> with_heights(Formula rule, const HeightFact& fact, Var parameter, const Definitions& definitions) {
  std::array<LinearTerm, 2> heights;
  for (size_t side = 0; side < 2; ++side) {
    const Call* call = call_at(rule, fact, fact.links[side]);
    if (call == nullptr) continue;
    give_name(rule, call->arguments[parameter - 1], rule.variables[call->arguments[0]].name + "_height");
    heights[side] = LinearTerm::of(call->arguments[parameter - 1]);
  }
  const LinearTerm height = LinearTerm::of(parameter);
  const Var field = fact.offset ? rule.cells[0].values[fact.field] : named_value(fact, definitions, rule, 0);
  if (fact.offset == 0) define(rule, parameter, LinearTerm::of(field));
  if (fact.offset != 0)
    define(rule, field,
           fact.offset ? LinearTerm(height).add(LinearTerm::number(*fact.offset))
                       : LinearTerm(heights[1]).add(heights[0], -1));
  std::vector<Formula> cases;
  for (size_t higher = 0; higher < 2; ++higher) {
    if (higher == 1 && heights[1].is_constant()) break;
    Formula& one = cases.emplace_back(rule);
    one.arithmetic.push_back(Constraint::equal(height, LinearTerm(heights[higher]).add(LinearTerm::number(1))));
    // With a field for it, the choice between the cases needs no look at the subtrees.
    const LinearTerm lead = fact.offset ? LinearTerm(heights[higher]).add(heights[1 - higher], -1)
                                        : LinearTerm::of(field).scaled(higher == 1 ? 1 : -1);
    if (lead.is_constant()) continue;
    add_at_most(one, LinearTerm::number(static_cast<int64_t>(higher)), lead);
    if (fact.is_balanced) add_at_most(one, lead, LinearTerm::number(1));
  }
  return cases;
}

}  // namespace

void state(const RangeFact& fact, Presentation& presentation) {
  Definitions& definitions = presentation.document.definitions;
  for (Formula& rule : definitions.predicates[fact.predicate].rules) {
    for (size_t cell = 0; cell < rule.cells.size(); ++cell) {
      if (rule.cells[cell].record != fact.record) continue;
      const LinearTerm value = LinearTerm::of(named_value(fact, definitions, rule, cell));
      if (fact.least) add_at_most(rule, LinearTerm::number(*fact.least), value);
      if (fact.most) add_at_most(rule, value, LinearTerm::number(*fact.most));
    }
  }
}

void state(const CountFact& fact, Presentation& presentation) { Counting(fact, presentation).run(); }

void state(const OrderFact& fact, Presentation& presentation) {
  Definitions& definitions = presentation.document.definitions;
  std::map<bool, Var> bounds;  // the lower one is for links that ascend
  for (const bool ascends : {true, false}) {
    if (std::ranges::count(fact.ascends | std::views::values, ascends) > 0)
      bounds[ascends] = add_parameter(presentation, fact.predicate, ascends ? "least" : "most");
  }
  for (Formula& rule : definitions.predicates[fact.predicate].rules) {
    if (rule.cells.empty()) continue;
    const Var key = named_value(fact, definitions, rule, 0);
    for (const auto& [is_lower, bound] : bounds) {
      add_at_most(rule, LinearTerm::of(is_lower ? bound : key), LinearTerm::of(is_lower ? key : bound));
      for (const auto& [link, ascends] : fact.ascends) {
        Call* call = call_at(rule, fact, link);
        if (call == nullptr) continue;
        Var& argument = call->arguments[bound - 1];
        if (ascends == is_lower && fact.is_strict) {
          define(rule, argument, LinearTerm::of(key).add(LinearTerm::number(ascends ? 1 : -1)));
        } else {
          argument = ascends == is_lower ? key : bound;
        }
      }
    }
  }
}

void state(const HeightFact& fact, Presentation& presentation) {
  Definitions& definitions = presentation.document.definitions;
  const Var parameter = add_parameter(presentation, fact.predicate, "height");
  std::vector<Formula> rules;
  for (Formula& rule : definitions.predicates[fact.predicate].rules) {
    if (rule.cells.empty()) {
      define(rules.emplace_back(std::move(rule)), parameter, {});
    } else {
      std::ranges::move(with_heights(std::move(rule), fact, parameter, definitions), std::back_inserter(rules));
    }
  }
  definitions.predicates[fact.predicate].rules = std::move(rules);
}

}  // namespace cairn::infer
