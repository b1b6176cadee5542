#include "monitor/walker.hpp"

namespace cairn::monitor {

namespace {

using StepKind = WalkStep::Kind;

/// Rules with calls and no cell, in a row. More of them may be a recursion without end.
constexpr uint32_t kMostIdleRules = 256;

template <class Value>
Value pop(std::vector<Value>& stack) {
  const Value top = stack.back();
  stack.pop_back();
  return top;
}

}  // namespace

Walker::Walker(const Definitions& definitions, const Formula& formula, const std::vector<TypeView>& views)
    : views_(views), code_(walk_code(definitions, formula)), pointers_(code_.registers), integers_(code_.registers) {}

bool Walker::adapt(WalkStep* step, uint32_t type) const {
  if (views_[type].record.index != step->operand) return false;
  step->type = type;
  for (++step; step->kind == StepKind::load || step->kind == StepKind::compare ||
               step->kind == StepKind::load_integer || step->kind == StepKind::compare_integer;
       ++step) {
    step->field = views_[type].fields[step->operand];
    step->offset = step->field->first_bit / 8;
  }
  return true;
}

bool Walker::satisfies(const Constraint& constraint, Var computed) {
  Number sum = constraint.term.constant;
  for (const auto& [variable, coefficient] : constraint.term.monomials) {
    if (variable != computed && __builtin_add_overflow(sum, coefficient * integers_[variable], &sum)) return false;
  }
  if (computed == kNone) return constraint.holds_at(static_cast<int>(sum > 0) - static_cast<int>(sum < 0));
  const int64_t divisor = -constraint.term.coefficient(computed);
  // Values stay within 64 bits and a sign, so no product overflows.
  if (sum > UINT64_MAX || sum < -Number{UINT64_MAX} || sum % divisor != 0) return false;
  integers_[computed] = sum / divisor;
  return true;
}

bool Walker::compute(const WalkStep& step, uintptr_t cell) {
  if (step.kind == StepKind::arithmetic) return satisfies(*code_.constraints[step.operand], step.variable);
  Number& value = integers_[step.variable];
  switch (step.kind) {
    case StepKind::compare_integer: return value == step.field->read(cell);
    case StepKind::equal_integers: return value == integers_[step.operand];
    case StepKind::distinct_integers: return value != integers_[step.operand];
    case StepKind::load_integer: value = step.field->read(cell); break;
    case StepKind::copy_integer: value = integers_[step.operand]; break;
    case StepKind::push_integer: integer_stack_.push_back(value); break;
    default: value = pop(integer_stack_);
  }
  return true;
}

bool Walker::confirms(Registry& registry, std::span<const BoundVariable> variables) {
  for (size_t i = 0; i < variables.size(); ++i) {
    pointers_[i + 1] = variables[i].value;
    integers_[i + 1] = variables[i].slot->number_in(variables[i].value);
  }
  pointer_stack_.clear();
  integer_stack_.clear();
  postponed_.clear();
  const uint16_t visit = registry.start_visit();
  uintptr_t* const pointers = pointers_.data();
  uintptr_t cell = 0;
  uint32_t idle_rules = 0;
  const auto takes = [&](Shadow* shadow) {
    idle_rules = 0;
    return std::exchange(shadow->visit, visit) != visit;
  };
  // A step that passes continues with the next, and one that breaks out of the switch goes to its target.
  for (WalkStep* next = code_.steps.data();;) {
    WalkStep& step = *next++;
    switch (step.kind) {
      case StepKind::cell:
      case StepKind::final_cell: {
        cell = pointers[step.variable];
        Shadow* shadow = cell % Registry::kWordBytes == 0 ? registry.find(cell) : nullptr;
        if (shadow == nullptr || shadow->state != Shadow::start) break;
        if (shadow->value != step.type && !adapt(&step, shadow->value)) break;
        if (step.kind == StepKind::final_cell && !takes(shadow)) return false;
        continue;
      }
      case StepKind::take:
        if (!takes(registry.find(pointers[step.variable]))) return false;
        continue;
      case StepKind::load: pointers[step.variable] = pointer_at(cell + step.offset); continue;
      case StepKind::copy:
        // The switch costs more than a step does, so the arguments of a call and its jump go in one round.
        for (next = &step; next->kind == StepKind::copy; ++next) pointers[next->variable] = pointers[next->operand];
        if (next->kind == StepKind::jump) next = next->target;
        continue;
      case StepKind::push: pointer_stack_.push_back(pointers[step.variable]); continue;
      case StepKind::pop: pointers[step.variable] = pop(pointer_stack_); continue;
      case StepKind::compare:
        if (pointers[step.variable] == pointer_at(cell + step.offset)) continue;
        break;
      case StepKind::equal:
        if (pointers[step.variable] == pointers[step.operand]) continue;
        break;
      case StepKind::distinct:
        if (pointers[step.variable] != pointers[step.operand]) continue;
        break;
      case StepKind::idle:
        if (++idle_rules == kMostIdleRules) return false;
        continue;
      case StepKind::postpone: postponed_.push_back(step.target); continue;
      case StepKind::jump: break;
      case StepKind::finish:
        if (postponed_.empty()) return true;
        next = pop(postponed_);
        continue;
      case StepKind::give_up: return false;
      default:
        if (compute(step, cell)) continue;
    }
    next = step.target;
  }
}

}  // namespace cairn::monitor
