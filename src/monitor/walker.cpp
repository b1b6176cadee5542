#include "monitor/walker.hpp"

#include <algorithm>

#include "match/fragment.hpp"

namespace cairn::monitor {

namespace {

/// Rules with calls and no cell, in a row. More of them may be a recursion without end.
constexpr uint32_t kMostIdleRules = 256;

}  // namespace

Walker::Walker(const Definitions& definitions, const Formula& formula, const std::vector<TypeView>& views)
    : views_(views) {
  for (const Predicate& predicate : definitions.predicates) {
    values_.resize(std::max(values_.size(), predicate.parameters.size() + 1));
    rules_.push_back(compile(predicate.rules));
  }
  rules_.push_back(compile({&formula, 1}));
  next_values_ = values_;
}

/// Leaves out the rules that need a search, single fields or their addresses.
std::vector<Walker::Rule> Walker::compile(std::span<const Formula> bodies) {
  using Kind = Step::Kind;
  std::vector<Rule> rules;
  for (const Formula& body : bodies) {
    values_.resize(std::max(values_.size(), body.variables.size()));
    const match::Schedule schedule = match::schedule(body);
    if (schedule.unknown != kNone || !body.addresses.empty() || !std::ranges::all_of(body.cells, &PointsTo::whole))
      continue;
    const std::vector<uint32_t> uses = body.use_counts();
    std::vector<Step>& steps = rules.emplace_back(Rule{&body}).steps;
    for (const auto& [is_cell, atom, computed, sets] : schedule.actions) {
      if (is_cell) {
        const PointsTo& cell = body.cells[atom.index];
        steps.push_back({Kind::cell, cell.source, cell.record.index});
        for (uint32_t field = 0; field < cell.values.size(); ++field) {
          if (!sets[field] || uses[cell.values[field]] > 1)
            steps.push_back({sets[field] ? Kind::load : Kind::compare, cell.values[field], field});
        }
      } else if (atom.kind == match::Condition::Kind::arithmetic) {
        steps.push_back({Kind::arithmetic, computed, atom.index});
      } else if (const Vars sides = match::variables_of(body, atom); computed != kNone) {
        steps.push_back({Kind::copy, computed, sides[sides[0] == computed ? 1 : 0]});
      } else {
        steps.push_back(
            {atom.kind == match::Condition::Kind::equal ? Kind::equal : Kind::distinct, sides[0], sides[1]});
      }
    }
  }
  return rules;
}

bool Walker::satisfies(const Constraint& constraint, Var computed) {
  Number sum = constraint.term.constant;
  for (const auto& [variable, coefficient] : constraint.term.monomials) {
    if (variable != computed && __builtin_add_overflow(sum, coefficient * values_[variable], &sum)) return false;
  }
  if (computed == kNone) return constraint.holds_at(static_cast<int>(sum > 0) - static_cast<int>(sum < 0));
  const int64_t divisor = -constraint.term.coefficient(computed);
  // Values stay within 64 bits and a sign, so no product overflows.
  if (sum > UINT64_MAX || sum < -Number{UINT64_MAX} || sum % divisor != 0) return false;
  values_[computed] = sum / divisor;
  return true;
}

inline bool Walker::fits(const Rule& rule, Registry& registry) {
  cells_.clear();
  uintptr_t cell = 0;
  const TypeView* view = nullptr;
  Number* const values = values_.data();
  for (const auto [kind, variable, operand] : rule.steps) {
    switch (kind) {
      case Step::Kind::cell: {
        cell = static_cast<uintptr_t>(values[variable]);
        Shadow* shadow = cell % Registry::kWordBytes == 0 ? registry.find(cell) : nullptr;
        if (shadow == nullptr || shadow->state != Shadow::start) return false;
        view = &views_[shadow->value];
        if (view->record.index != operand) return false;
        cells_.push_back(shadow);
        break;
      }
      case Step::Kind::load: values[variable] = view->fields[operand]->read(cell); break;
      case Step::Kind::copy: values[variable] = values[operand]; break;
      case Step::Kind::compare:
        if (values[variable] != view->fields[operand]->read(cell)) return false;
        break;
      case Step::Kind::equal:
        if (values[variable] != values[operand]) return false;
        break;
      case Step::Kind::distinct:
        if (values[variable] == values[operand]) return false;
        break;
      case Step::Kind::arithmetic:
        if (!satisfies(rule.body->arithmetic[operand], variable)) return false;
        break;
    }
  }
  return true;
}

bool Walker::confirms(Registry& registry, std::span<const BoundVariable> variables) {
  const uint16_t visit = registry.start_visit();
  pending_.clear();
  for (size_t i = 0; i < variables.size(); ++i) values_[i + 1] = variables[i].slot->number_in(variables[i].value);
  size_t predicate = rules_.size() - 1;
  for (uint32_t idle_rules = 0; idle_rules < kMostIdleRules;) {
    const Rule* rule = rules_[predicate].data();
    const Rule* const end = rule + rules_[predicate].size();
    while (rule != end && !fits(*rule, registry)) ++rule;
    if (rule == end) return false;
    for (Shadow* shadow : cells_) {
      if (std::exchange(shadow->visit, visit) == visit) return false;
    }
    const std::vector<Call>& calls = rule->body->calls;
    idle_rules = cells_.empty() ? idle_rules + (calls.empty() ? 0 : 1) : 0;
    for (size_t call = calls.size(); call-- > 1;) {
      for (const Var argument : calls[call].arguments) pending_.push_back(values_[argument]);
      pending_.push_back(calls[call].arguments.size() << 32U | calls[call].predicate.index);
    }
    if (!calls.empty()) {
      Number* parameter = next_values_.data();
      for (const Var argument : calls[0].arguments) *++parameter = values_[argument];
      values_.swap(next_values_);
      predicate = calls[0].predicate.index;
      continue;
    }
    if (pending_.empty()) return true;
    predicate = static_cast<uint32_t>(pending_.back());
    auto parameter = static_cast<size_t>(pending_.back() >> 32U);
    for (pending_.pop_back(); parameter > 0; pending_.pop_back()) values_[parameter--] = pending_.back();
  }
  return false;
}

}  // namespace cairn::monitor
