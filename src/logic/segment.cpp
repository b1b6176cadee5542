#include "logic/segment.hpp"

#include <algorithm>

namespace cairn {

namespace {

bool joins(VarPair pair, Var a, Var b) { return pair == VarPair{a, b} || pair == VarPair{b, a}; }

bool is_plain(const Formula& rule, uint32_t parameters, size_t cells) {
  return rule.free_count == parameters && rule.cells.size() == cells && rule.calls.size() == cells &&
         rule.addresses.empty() && rule.arithmetic.empty() && rule.is_pointer(1) && rule.is_pointer(parameters);
}

/// Whether the values of the cell are the rule's existentials, each once and of its field's sort.
bool holds_anything(const Formula& rule, const PointsTo& cell, const Record& record) {
  if (!cell.whole() || rule.variables.size() != 1 + rule.free_count + cell.values.size()) return false;
  absl::InlinedVector<bool, 32> seen(rule.variables.size());
  for (size_t field = 0; field < cell.values.size(); ++field) {
    const Var value = cell.values[field];
    if (!rule.is_existential(value) || rule.variables[value].sort != record.fields[field].sort ||
        std::exchange(seen[value], true))
      return false;
  }
  return true;
}

}  // namespace

std::optional<Segment> as_segment(const Definitions& definitions, PredicateId predicate) {
  const std::vector<Formula>& rules = definitions.predicates[predicate].rules;
  const uint32_t parameters = count(definitions.predicates[predicate].parameters);
  if (rules.size() != 2 || (parameters != 1 && parameters != 2)) return std::nullopt;
  Segment segment{.empty_rule = rules[0].cells.empty() ? 0U : 1U};
  const Formula& empty = rules[segment.empty_rule];
  const Formula& step = rules[segment.step_rule()];
  if (!is_plain(empty, parameters, 0) || !is_plain(step, parameters, 1)) return std::nullopt;
  const PointsTo& cell = step.cells[0];
  const Call& recursion = step.calls[0];
  if (cell.source == kNil || step.is_existential(cell.source) || recursion.predicate != predicate ||
      !holds_anything(step, cell, definitions.records[cell.record]))
    return std::nullopt;
  segment.record = cell.record;
  segment.start = cell.source - 1;
  const auto [next, passed_end] = segment.ends(recursion.arguments);
  segment.link = std::ranges::find(cell.values, next) - cell.values.begin();
  const Var end = parameters == 1 ? kNil : 3 - cell.source;
  const auto joins_ends = [&](VarPair pair) { return joins(pair, cell.source, end); };
  const auto guards = [&](VarPair pair) { return joins_ends(pair) || joins(pair, cell.source, kNil); };
  const bool fits = segment.link < cell.values.size() && step.is_pointer(next) && passed_end == end &&
                    step.equal.empty() && std::ranges::all_of(step.distinct, guards) &&
                    (end == kNil || std::ranges::any_of(step.distinct, joins_ends)) && empty.distinct.empty() &&
                    empty.equal.size() == 1 && joins_ends(empty.equal[0]);
  return fits ? std::optional(segment) : std::nullopt;
}

}  // namespace cairn
