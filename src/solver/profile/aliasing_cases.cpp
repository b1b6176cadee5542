#include "solver/profile/aliasing_cases.hpp"

#include <map>

#include "solver/formulas.hpp"

namespace cairn::solver::profile {

AliasingCases::AliasingCases(const Definitions& given, const Formula& formula) : definitions(given), left(formula) {
  Formula two_pointers{{}, {{"nil"}, {"a"}, {"b"}}, 2};
  Predicate either{"equal_or_not", {{"a"}, {"b"}}, {two_pointers, two_pointers}};
  either.rules[0].equal.push_back({1, 2});
  either.rules[1].distinct.push_back({1, 2});
  const PredicateId choice = definitions.predicates.add(std::move(either));

  Vars globals;
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    if (formula.is_pointer(variable)) globals.push_back(variable);
  }
  std::map<PredicateId, PredicateId> copies;
  for (const PredicateId id : given.reachable_from(formula)) {
    Predicate copy = given.predicates[id];
    copy.parameters.resize(copy.parameters.size() + globals.size());
    copies[id] = definitions.predicates.add(std::move(copy));
  }
  // `shared` are the body's names for the globals, and the variables from `first` on choose.
  const auto add_choices = [&](Formula& body, const Vars& shared, Var first) {
    for (Call& call : body.calls) {
      call.predicate = copies.at(call.predicate);
      call.arguments.insert(call.arguments.end(), shared.begin(), shared.end());
    }
    for (Var variable = first; variable < body.variables.size(); ++variable) {
      if (!body.is_pointer(variable)) continue;
      body.calls.push_back({choice, {variable, kNil}});
      for (const Var global : shared) {
        if (global < variable) body.calls.push_back({choice, {variable, global}});
      }
    }
  };
  for (const auto& [original, copy] : copies) {
    for (Formula& rule : definitions.predicates[copy].rules) {
      Vars parameters = first_variables(rule.free_count);
      while (parameters.size() < definitions.predicates[copy].parameters.size())
        parameters.push_back(rule.add_variable({}));
      rule.set_free(parameters);
      add_choices(rule, consecutive(rule.free_count - count(globals) + 1, globals.size()), rule.free_count + 1);
    }
  }
  add_choices(left, globals, 1);
}

}  // namespace cairn::solver::profile
