#include "grammar/normal_form.hpp"

#include <algorithm>
#include <map>

#include "automata/engine.hpp"
#include "support/partition.hpp"

namespace cairn::grammar {

namespace {

/// A state says of each parameter which earlier one it equals, and what the unfolding does with it.
class Interfaces : public automata::Automaton {
 public:
  enum Role : uint8_t { unused, outside, inside };
  static constexpr automata::State kDangling = kNone;

  automata::State transition(const automata::Step& step) override {
    if (std::ranges::count(step.children, kDangling) > 0) return kDangling;
    const automata::Aliasing& aliases = step.aliases;
    std::vector<bool> used(aliases.variable_count());
    for (const PointsTo& cell : step.rule.cells) {
      for (const Var value : cell.values) used[aliases.find(value)] = true;
    }
    for (size_t call = 0; call < step.children.size(); ++call) {
      for (const Var parameter : ports(step.children[call])) used[aliases.find(step.argument(call, parameter))] = true;
    }
    used[aliases.find(kNil)] = false;
    Words words;
    for (Var parameter = 1; parameter <= step.rule.free_count; ++parameter) {
      Var first = kNil;
      while (!aliases.equal(first, parameter)) ++first;
      const Role role = aliases.allocated(parameter) ? inside : used[aliases.find(parameter)] ? outside : unused;
      words.insert(words.end(), {first, first == parameter ? role : unused});
      used[aliases.find(parameter)] = false;
    }
    for (Var variable = 0; variable < count(used); ++variable) {
      if (used[variable] && !aliases.allocated(variable)) return kDangling;
    }
    const auto has_cells = [&](automata::State child) { return !is_empty(child); };
    words.push_back(!step.rule.cells.empty() || std::ranges::any_of(step.children, has_cells) ? 1 : 0);
    return states_.intern(words);
  }
  bool accepts(automata::State state, const automata::Step& /*step*/) override { return state != kDangling; }

  bool is_empty(automata::State state) const { return states_[state].back() == 0; }
  /// The first parameter that equals this one, or nil.
  Var same(automata::State state, Var parameter) const { return states_[state][2 * size_t{parameter} - 2]; }
  Vars with_role(automata::State state, Role role) const {
    Vars parameters;
    for (size_t i = 1; i < states_[state].size(); i += 2) {
      if (states_[state][i] == role) parameters.push_back(i / 2 + 1);
    }
    return parameters;
  }
  /// The parameters that the nonterminal keeps.
  Vars ports(automata::State state) const {
    Vars parameters = with_role(state, inside);
    std::ranges::copy(with_role(state, outside), std::back_inserter(parameters));
    return parameters;
  }

 private:
  Interner states_;
};

/// The rule with its equalities applied, and with the nonterminals of its calls' cases.
Formula rule_of(Formula rule, const automata::Engine::Transition& transition, const automata::Engine& engine,
                const Interfaces& interfaces, const std::vector<PredicateId>& nonterminals) {
  Partition classes(count(rule.variables));
  for (const auto& [a, b] : std::exchange(rule.equal, {})) classes.merge(a, b);
  const std::vector<Call> calls = std::exchange(rule.calls, {});
  for (size_t i = 0; i < calls.size(); ++i) {
    const automata::State state = engine.state_of(transition.children[i]);
    const auto argument = [&](Var parameter) { return parameter == kNil ? kNil : calls[i].arguments[parameter - 1]; };
    for (Var parameter = 1; parameter <= calls[i].arguments.size(); ++parameter)
      classes.merge(argument(parameter), argument(interfaces.same(state, parameter)));
    if (interfaces.is_empty(state)) continue;
    Call& call = rule.calls.emplace_back(Call{nonterminals[transition.children[i]]});
    for (const Var parameter : interfaces.ports(state)) call.arguments.push_back(argument(parameter));
  }
  std::vector<Var> renaming(rule.variables.size());
  for (Var variable = 0; variable < count(renaming); ++variable) renaming[variable] = classes.find(variable);
  rule.rename(renaming);
  rule.set_free(interfaces.ports(engine.state_of(transition.result)));
  return rule;
}

/// A nonterminal with one rule would only be a second name for that rule's cells.
void inline_single_rules(const Definitions& definitions, Formula& rule) {
  for (size_t i = 0; i < rule.calls.size();) {
    const Call call = rule.calls[i];
    if (definitions.predicates[call.predicate].rules.size() > 1) {
      ++i;
      continue;
    }
    rule.calls.erase(rule.calls.begin() + static_cast<ptrdiff_t>(i));
    rule.instantiate(definitions.predicates[call.predicate].rules[0], call.arguments);
  }
}

}  // namespace

Formula blank_formula(uint32_t free_count) {
  Formula formula;
  while (formula.free_count < free_count)
    formula.free_count = formula.add_variable({"x" + std::to_string(formula.free_count)});
  return formula;
}

std::vector<PredicateId> NormalForm::add(const Definitions& source, const std::vector<PredicateId>& subjects,
                                         Budget& budget) {
  if (subjects.empty()) return {};
  Formula goal;
  for (const PredicateId subject : subjects) {
    Call& call = goal.calls.emplace_back(Call{subject});
    for (const Variable& parameter : source.predicates[subject].parameters)
      call.arguments.push_back(goal.add_variable(parameter));
  }
  Interfaces interfaces;
  automata::Engine engine(source, goal, {&interfaces}, budget);
  const std::vector<automata::Engine::Transition> transitions = engine.saturate(subjects[0]);

  const uint32_t known = count(inside);
  std::vector<PredicateId> nonterminals(engine.entry_count());
  std::vector<PredicateId> cases;
  // Entries that differ only in disequalities share a nonterminal.
  std::map<std::pair<PredicateId, automata::State>, PredicateId> by_interface;
  for (uint32_t entry = 0; entry < engine.entry_count(); ++entry) {
    const PredicateId predicate = engine.predicate_of(entry);
    const automata::State state = engine.state_of(entry);
    if (state == Interfaces::kDangling || interfaces.is_empty(state)) continue;
    const auto [found, added] = by_interface.try_emplace({predicate, state}, predicate);
    if (added && predicate.index >= known) {
      const Formula head = blank_formula(count(interfaces.ports(state)));
      found->second = definitions.predicates.add({definitions.unused_name(source.predicates[predicate].name),
                                                  {head.variables.begin() + 1, head.variables.end()}});
      inside.add(count(interfaces.with_role(state, Interfaces::inside)));
      if (predicate == subjects[0]) cases.push_back(found->second);
    }
    nonterminals[entry] = found->second;
  }
  for (const automata::Engine::Transition& transition : transitions) {
    const PredicateId head = nonterminals[transition.result];
    if (!head.valid() || head.index < known) continue;
    Formula rule = rule_of(source.rule(transition.rule), transition, engine, interfaces, nonterminals);
    std::vector<Formula>& rules = definitions.predicates[head].rules;
    const auto is_rule = [&](const Atoms& other) { return other == static_cast<const Atoms&>(rule); };
    if (!is_rule(definitions.call_of(head)) && std::ranges::none_of(rules, is_rule)) rules.push_back(std::move(rule));
  }
  for (PredicateId head{known}; head.index < inside.size(); ++head.index) {
    for (Formula& rule : definitions.predicates[head].rules) inline_single_rules(definitions, rule);
  }
  return cases;
}

std::vector<bool> NormalForm::cells_of(const Formula& formula) const {
  std::vector<bool> cells(formula.variables.size());
  for (const PointsTo& cell : formula.cells) cells[cell.source] = true;
  for (const Call& call : formula.calls) {
    for (uint32_t i = 0; i < inside[call.predicate]; ++i) cells[call.arguments[i]] = true;
  }
  return cells;
}

}  // namespace cairn::grammar
