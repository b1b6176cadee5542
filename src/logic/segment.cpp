#include "logic/segment.hpp"

#include <algorithm>

namespace cairn {

namespace {

bool joins(VarPair pair, Var a, Var b) { return pair == VarPair{a, b} || pair == VarPair{b, a}; }

bool is_plain(const Formula& rule, size_t variables) {
  return rule.free_count == 2 && rule.variables.size() == variables + 1 && rule.addresses.empty() &&
         rule.arithmetic.empty() && std::ranges::count(rule.variables, Sort::integer, &Variable::sort) == 0;
}

}  // namespace

std::optional<Segment> as_segment(const Definitions& definitions, PredicateId predicate) {
  const std::vector<Formula>& rules = definitions.predicates[predicate].rules;
  if (rules.size() != 2) return std::nullopt;
  Segment segment{.empty_rule = rules[0].cells.empty() ? 0U : 1U};
  const Formula& empty = rules[segment.empty_rule];
  const Formula& step = rules[segment.step_rule()];
  if (!is_plain(empty, 2) || !empty.cells.empty() || !empty.calls.empty() || !empty.distinct.empty() ||
      empty.equal.size() != 1 || !joins(empty.equal[0], 1, 2) || !is_plain(step, 3) || !step.equal.empty() ||
      step.cells.size() != 1 || step.calls.size() != 1) {
    return std::nullopt;
  }
  const PointsTo& cell = step.cells[0];
  const Var next = 3;
  if ((cell.source != 1 && cell.source != 2) || !cell.whole() || cell.values != Vars{next}) return std::nullopt;
  segment.record = cell.record;
  segment.start = cell.source - 1;
  Call recursion{predicate, {1, 2}};
  recursion.arguments[segment.start] = next;
  const auto guards = [](VarPair pair) { return joins(pair, 1, 2); };
  if (step.calls[0] != recursion || std::ranges::none_of(step.distinct, guards) ||
      !std::ranges::all_of(step.distinct,
                           [&](VarPair pair) { return guards(pair) || joins(pair, cell.source, kNil); })) {
    return std::nullopt;
  }
  return segment;
}

}  // namespace cairn
