#include "match/linear_matcher.hpp"

namespace cairn::match {

bool LinearMatcher::run(PredicateId predicate, std::span<const Value> arguments, uint32_t came_from) {
  pending_.assign({{predicate, came_from}});
  arguments_.assign(arguments.begin(), arguments.end());
  while (!pending_.empty()) {
    budget_.tick(2);
    if (!match_next()) return false;
  }
  return true;
}

bool LinearMatcher::match_next() {
  const auto [id, came_from] = pending_.back();
  const Predicate& predicate = definitions_.predicates[id];
  const auto arity = std::ssize(predicate.parameters);
  pending_.pop_back();
  if (std::ssize(values_) <= arity) values_.resize(arity + 1);
  std::copy(arguments_.end() - arity, arguments_.end(), values_.begin() + 1);
  arguments_.erase(arguments_.end() - arity, arguments_.end());

  // Why a rule does not fit is of interest only if none does.
  ownership_.mute(true);
  const uint32_t index = fitting_rule(id, came_from);
  ownership_.mute(false);
  if (index == kNone) {
    ownership_.note(Mismatch::Kind::no_rule, {id, 0}, came_from);
    fitting_rule(id, came_from);
    return false;
  }
  for (const Cover& part : parts_) {
    if (!ownership_.take(part, came_from)) return false;
  }
  const std::vector<Call>& calls = predicate.rules[index].calls;
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    pending_.push_back({call->predicate, parts_.front().location});
    for (const Var argument : call->arguments) arguments_.push_back(values_[argument]);
  }
  return true;
}

uint32_t LinearMatcher::fitting_rule(PredicateId predicate, uint32_t came_from) {
  for (uint32_t index = 0; index < schedules_[predicate].size(); ++index) {
    const bool found = fits({predicate, index}, came_from);
    ownership_.set_read_ahead(0);
    if (found) return index;
  }
  return kNone;
}

bool LinearMatcher::fits(RuleRef rule, uint32_t came_from) {
  const Formula& body = definitions_.rule(rule);
  if (values_.size() < body.variables.size()) values_.resize(body.variables.size());
  parts_.clear();
  for (const Schedule::Action& action : schedules_[rule.predicate][rule.index].actions) {
    if (action.is_cell) {
      if (!read_cell(rule, action, came_from)) return false;
    } else if (!satisfy(body, action.atom, action.computed)) {
      explain_condition(rule, action.atom, action.computed, came_from);
      return false;
    }
  }
  return true;
}

bool LinearMatcher::read_cell(RuleRef rule, const Schedule::Action& action, uint32_t came_from) {
  const Formula& body = definitions_.rule(rule);
  const PointsTo& cell = body.cells[action.atom.index];
  const uint32_t led_here = parts_.empty() ? came_from : parts_.back().location;
  const uint32_t* layout = ownership_.locate(values_[cell.source], cell.record, rule, led_here);
  if (layout == nullptr) return false;
  const auto location = static_cast<uint32_t>(values_[cell.source].number);
  for (uint32_t i = 0; i < cell.values.size(); ++i) {
    const Var variable = cell.values[i];
    const uint32_t field = layout[cell.field_of(i)];
    const std::optional<Value> value = ownership_.read(location, field, body.variables[variable].sort, rule);
    if (!value) return false;
    if (action.sets[i]) {
      values_[variable] = *value;
    } else if (values_[variable] != *value) {
      ownership_.note_wrong_value(location, field, values_[variable], rule);
      return false;
    }
  }
  parts_.push_back({location, cell.whole() ? kNone : layout[cell.only_field], rule});
  ownership_.set_read_ahead(count(parts_));
  return true;
}

bool LinearMatcher::satisfy(const Formula& rule, Condition atom, Var computed) {
  if (atom.kind == Condition::Kind::arithmetic) return satisfy(rule.arithmetic[atom.index], computed);
  if (atom.kind == Condition::Kind::address) {
    const auto& [address, base, record, field] = rule.addresses[atom.index];
    if (computed == address) values_[address] = {values_[base].number, field, values_[base].kind};
    if (computed == base) values_[base] = {values_[address].number, 0, values_[address].kind};
    return values_[base].is_record_start() && values_[address] == Value::location(values_[base].number, field);
  }
  const bool equal = atom.kind == Condition::Kind::equal;
  const auto [left, right] = (equal ? rule.equal : rule.distinct)[atom.index];
  if (computed != kNone) values_[computed] = values_[computed == left ? right : left];
  return (values_[left] == values_[right]) == equal;
}

bool LinearMatcher::satisfy(const Constraint& constraint, Var computed) {
  int64_t sum = constraint.term.constant;
  for (const auto& [variable, coefficient] : constraint.term.monomials) {
    if (variable != computed) sum = checked_add(sum, checked_multiply(coefficient, values_[variable].number));
  }
  if (computed == kNone) return constraint.holds_at(sum);
  const int64_t coefficient = constraint.term.coefficient(computed);
  values_[computed] = Value::integer(-sum / coefficient);
  return sum % coefficient == 0;
}

void LinearMatcher::explain_condition(RuleRef rule, Condition atom, Var computed, uint32_t came_from) {
  const Formula& body = definitions_.rule(rule);
  Mismatch* mismatch = ownership_.note(condition_kind(body), rule, came_from);
  if (mismatch == nullptr) return;
  mismatch->condition = atom;
  mismatch->values.assign(values_.begin(), values_.begin() + std::ssize(body.variables));
  if (computed != kNone) mismatch->values[computed] = Value::absent();
  if (!parts_.empty()) mismatch->location = parts_.front().location;
}

}  // namespace cairn::match
