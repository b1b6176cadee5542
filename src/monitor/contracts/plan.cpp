#include "monitor/contracts/plan.hpp"

#include <algorithm>

namespace cairn::monitor {

namespace {

class Planner {
 public:
  Planner(const Formula& rule, uint64_t known, const Vocabulary& vocabulary)
      : rule_(rule), vocabulary_(vocabulary), is_known_(rule.variables.size()) {
    is_known_[kNil] = true;
    for (Var parameter = 1; parameter <= std::min(rule.free_count, 64U); ++parameter)
      is_known_[parameter] = (known >> (parameter - 1) & 1U) != 0;
  }

  Plan run() {
    Plan plan = atoms();
    for (auto next = plan.begin(); next != plan.end(); ++next) {
      const auto best =
          std::ranges::min_element(next, plan.end(), {}, [&](const PlanStep& step) { return turn_of(step); });
      std::rotate(next, best, best + 1);
      for (const Var variable : variables_of(*next))
        is_known_[variable] =
            is_known_[variable] || next->kind != Kind::condition || next->condition.relation == Relation::equal;
    }
    return plan;
  }

 private:
  using Kind = PlanStep::Kind;
  enum class Turn : uint8_t { test, cell, settled_call, rooted_call, bytes, search, other_call, waiting_test };

  Plan atoms() const {
    Plan plan;
    const auto add = [&](const Constraint& condition) { plan.push_back({.condition = condition}); };
    for (const auto& [left, right] : rule_.equal) add(Constraint::equal(LinearTerm::of(left), LinearTerm::of(right)));
    for (const auto& [left, right] : rule_.distinct)
      add(Constraint::distinct(LinearTerm::of(left), LinearTerm::of(right)));
    std::ranges::for_each(rule_.arithmetic, add);
    for (uint32_t i = 0; i < rule_.addresses.size(); ++i) plan.push_back({Kind::address, i});
    const std::vector<uint32_t> uses = rule_.use_counts();
    for (uint32_t i = 0; i < rule_.cells.size(); ++i) {
      PlanStep& step = plan.emplace_back(PlanStep{Kind::cell, i});
      for (uint32_t place = 0; const Var value : rule_.cells[i].values) {
        if (!rule_.is_existential(value) || uses[value] > 1) step.examined.push_back(place);
        ++place;
      }
    }
    for (uint32_t i = 0; i < rule_.calls.size(); ++i) plan.push_back({Kind::call, i});
    return plan;
  }

  Vars variables_of(const PlanStep& step) const {
    if (step.kind == Kind::call) return rule_.calls[step.index].arguments;
    if (step.kind == Kind::address) return {rule_.addresses[step.index].address, rule_.addresses[step.index].base};
    Vars variables;
    if (step.kind == Kind::cell) {
      variables = rule_.cells[step.index].values;
      variables.push_back(rule_.cells[step.index].source);
    }
    for (const Monomial& monomial : step.condition.term.monomials) variables.push_back(monomial.variable);
    return variables;
  }

  Turn turn_of(const PlanStep& step) const {
    if (step.kind == Kind::cell) return is_known_[rule_.cells[step.index].source] ? Turn::cell : Turn::search;
    const Vars variables = variables_of(step);
    const auto unknown = std::ranges::count_if(variables, [&](Var variable) { return !is_known_[variable]; });
    if (step.kind != Kind::call)
      return unknown <= (step.condition.relation == Relation::equal ? 1 : 0) ? Turn::test : Turn::waiting_test;
    if (unknown == 0) return Turn::settled_call;
    const auto* root = std::ranges::find_if(variables, [&](Var variable) { return rule_.is_pointer(variable); });
    if (root != variables.end() && !is_known_[*root]) return Turn::other_call;
    // A size is better taken from another atom than guessed.
    return vocabulary_[rule_.calls[step.index].predicate].kind == PredicateMeaning::Kind::rules ? Turn::rooted_call
                                                                                                : Turn::bytes;
  }

  const Formula& rule_;
  const Vocabulary& vocabulary_;
  std::vector<bool> is_known_;
};

}  // namespace

Plan plan_for(const Formula& rule, uint64_t known, const Vocabulary& vocabulary) {
  return Planner(rule, known, vocabulary).run();
}

}  // namespace cairn::monitor
