#include "report/logic/goal_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "logic/names.hpp"
#include "logic/notation.hpp"

namespace cairn::report {

namespace {

constexpr size_t kMostDisequalitiesWorded = 12;

class GoalWords {
 public:
  GoalWords(const Definitions& definitions, const proof::Statement& statement, const certify::Goal& goal)
      : definitions_(definitions), goal_(goal) {
    std::vector<Variable> given = statement.left.variables;
    given.insert(given.end(), statement.right.variables.begin() + statement.left.free_count + 1,
                 statement.right.variables.end());
    NamePool names(reserved_words());
    for (Var variable = 1; goal.is_variable(variable); ++variable) {
      const bool integer = goal.is_integer(variable);
      const bool named = variable < given.size() && !given[variable].name.empty();
      variables_.add_variable(
          {names.take(named ? given[variable].name : fmt::format("{}{}", integer ? 'n' : 'v', variable)),
           integer ? Sort::integer : Sort::pointer});
      leaders_.push_back(goal.find(variable));
    }
    variables_.free_count = count(variables_.variables) - 1;
  }

  std::string left() const {
    Formula side = with_atoms(goal_.left);
    side.addresses = goal_.addresses();
    side.rename(leaders_);
    std::set<Var> present{kNil};
    const auto add_present = [&](Var variable) { present.insert(variable); };
    side.each_variable(add_present);
    right_side().each_variable(add_present);
    std::set<Var> owned{kNil};
    for (const PointsTo& cell : side.cells) owned.insert(cell.source);
    std::set<VarPair> distinct;
    for (const auto& [a, b] : goal_.distinct()) {
      const auto [high, low] = std::pair(std::max(leaders_[a], leaders_[b]), std::min(leaders_[a], leaders_[b]));
      const bool evident = owned.contains(high) && owned.contains(low);
      if (high == low ||
          (!evident && present.contains(high) && present.contains(low) && distinct.size() < kMostDisequalitiesWorded))
        distinct.insert({high, low});
    }
    side.distinct.assign(distinct.begin(), distinct.end());
    for (const Constraint& fact : goal_.facts()) {
      if (is_plain(fact) && std::ranges::count(side.arithmetic, fact) == 0) side.arithmetic.push_back(fact);
    }
    return text_of(side);
  }

  std::string right() const {
    const Formula side = right_side();
    std::set<Var> bound;
    side.each_variable([&](Var variable) {
      if (goal_.is_existential(variable)) bound.insert(variable);
    });
    return (bound.empty() ? "" : "exists " + names_of({bound.begin(), bound.end()}) + ": ") + text_of(side);
  }

  std::string names_of(const Vars& variables) const {
    std::vector<std::string> names;
    for (const Var variable : variables) names.push_back(variables_.variables[leaders_[variable]].name);
    return join(names, ", ");
  }

  void describe(const proof::Step& step, WordedStep& words) const {
    using proof::Rule;
    const std::string atoms = atoms_of(step.atoms);
    const std::string first = atoms_of(std::span(step.atoms).first(std::min<size_t>(step.atoms.size(), 1)));
    switch (step.rule) {
      case Rule::axiom: words.action = "the right side follows"; break;
      case Rule::contradiction: words.action = "the left side is contradictory"; break;
      case Rule::unfold_left:
        words.action = "unfold " + first + " on the left";
        words.cases = rules_of(step);
        break;
      case Rule::unfold_right: words.action = fmt::format("unfold {} by rule {}", first, step.number + 1ULL); break;
      case Rule::match: words.action = "match " + first; break;
      case Rule::split_pointers:
      case Rule::split_integers:
        words.action = "split into cases";
        words.cases = cases_of(step);
        break;
      case Rule::lemma_left: words.action = fmt::format("apply lemma {} to {}", step.number, atoms); break;
      case Rule::lemma_right: words.action = fmt::format("get {} by lemma {}", atoms, step.number); break;
      case Rule::segment_empty: words.action = first + " is empty"; break;
      case Rule::segment_nonempty: words.action = first + " has a cell"; break;
      case Rule::segment_prefix: words.action = first + " begins the segment on the right"; break;
    }
  }

 private:
  std::string text_of(const Formula& formula) const { return Notation(definitions_, formula, true).text(); }

  bool is_plain(const Constraint& fact) const {
    return std::ranges::all_of(fact.term.monomials,
                               [&](const Monomial& one) { return goal_.is_variable(one.variable); });
  }

  static void add_atom(const certify::Atom& atom, Formula& formula) {
    if (atom.predicate.valid()) return formula.calls.push_back({atom.predicate, atom.arguments});
    formula.cells.push_back(
        {atom.arguments[0], atom.record, {atom.arguments.begin() + 1, atom.arguments.end()}, atom.field});
  }

  Formula with_atoms(const std::map<uint32_t, certify::Atom>& atoms) const {
    Formula formula = variables_;
    for (const auto& [number, atom] : atoms) add_atom(atom, formula);
    return formula;
  }

  Formula right_side() const {
    Formula side = with_atoms(goal_.right);
    side.equal = goal_.demands.equal;
    side.distinct = goal_.demands.distinct;
    side.addresses = goal_.demands.addresses;
    std::ranges::copy_if(goal_.demands.arithmetic, std::back_inserter(side.arithmetic),
                         [&](const Constraint& demand) { return is_plain(demand); });
    side.rename(leaders_);
    return side;
  }

  std::string atoms_of(std::span<const uint32_t> numbers) const {
    Formula formula = variables_;
    for (const uint32_t number : numbers) {
      for (const auto* side : {&goal_.left, &goal_.right}) {
        if (side->contains(number)) add_atom(side->at(number), formula);
      }
    }
    formula.rename(leaders_);
    return text_of(formula);
  }

  std::vector<std::string> rules_of(const proof::Step& step) const {
    std::vector<std::string> titles;
    const auto call = step.atoms.empty() ? goal_.left.end() : goal_.left.find(step.atoms[0]);
    if (call == goal_.left.end() || !call->second.predicate.valid()) return titles;
    for (uint32_t rule = 0; rule < definitions_.predicates[call->second.predicate].rules.size(); ++rule)
      titles.push_back(to_text(definitions_, RuleRef{call->second.predicate, rule}));
    return titles;
  }

  std::vector<std::string> cases_of(const proof::Step& step) const {
    Formula condition = variables_;
    if (step.rule == proof::Rule::split_pointers && step.pairs.size() == 1 && goal_.is_variable(step.pairs[0].left) &&
        goal_.is_variable(step.pairs[0].right)) {
      condition.equal = step.pairs;
    } else if (step.constraints.size() == 1 && is_plain(step.constraints[0])) {
      condition.arithmetic = step.constraints;
    } else {
      return {"a condition on the numbers of cells holds", "otherwise"};
    }
    condition.rename(leaders_);
    return {"if " + text_of(condition), "otherwise"};
  }

  const Definitions& definitions_;
  const certify::Goal& goal_;
  Formula variables_;  ///< all those of the goal, as free ones
  std::vector<Var> leaders_{kNil};
};

}  // namespace

WordedStep in_words(const Definitions& definitions, const proof::Statement& statement, const certify::Goal& goal,
                    const proof::Step& step) {
  const GoalWords goal_words(definitions, statement, goal);
  WordedStep words{goal_words.left(), goal_words.right(), goal_words.names_of(statement.outside)};
  goal_words.describe(step, words);
  return words;
}

}  // namespace cairn::report
