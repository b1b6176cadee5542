#include "monitor/walk_code.hpp"

#include <algorithm>

#include "match/fragment.hpp"

namespace cairn::monitor {

namespace {

class WalkCompiler {
 public:
  WalkCompiler(const Definitions& definitions, const Formula& formula) : starts_(definitions.predicates.size()) {
    add_rules({&formula, 1});
    for (size_t number = 0; const Predicate& predicate : definitions.predicates) {
      starts_[number++] = code_.steps.size();
      code_.registers = std::max(code_.registers, predicate.parameters.size() + 1);
      add_rules(predicate.rules);
    }
  }

  WalkCode link() && {
    for (const auto& [step, predicate] : calls_) code_.steps[step].target = &code_.steps[starts_[predicate]];
    for (const auto& [step, target] : links_) code_.steps[step].target = &code_.steps[target];
    return std::move(code_);
  }

 private:
  using Kind = WalkStep::Kind;

  size_t emit(Kind kind, Var variable = kNil, uint32_t operand = 0) {
    code_.steps.push_back({kind, variable, operand});
    return code_.steps.size() - 1;
  }

  void push(const Formula& rule, Var argument) {
    emit(rule.is_pointer(argument) ? Kind::push : Kind::push_integer, argument);
  }
  void pop(const Formula& rule, const Vars& arguments, Var parameter) {
    emit(rule.is_pointer(arguments[parameter - 1]) ? Kind::pop : Kind::pop_integer, parameter);
  }

  void add_rules(std::span<const Formula> rules) {
    for (const Formula& rule : rules) {
      code_.registers = std::max(code_.registers, rule.variables.size());
      const match::Schedule schedule = match::schedule(rule);
      if (schedule.unknown != kNone || !rule.addresses.empty() || !std::ranges::all_of(rule.cells, &PointsTo::whole))
        continue;
      const bool is_final = &rule == &rules.back();
      const size_t first = code_.steps.size();
      add_tests(rule, schedule, is_final ? Kind::final_cell : Kind::cell);
      const size_t end = code_.steps.size();
      for (size_t i = 0; !is_final && i < rule.cells.size(); ++i) emit(Kind::take, rule.cells[i].source);
      add_calls(rule);
      for (size_t test = first; test < end; ++test) links_.emplace_back(test, code_.steps.size());
    }
    emit(Kind::give_up);
  }

  void add_tests(const Formula& rule, const match::Schedule& schedule, Kind cell_kind) {
    const std::vector<uint32_t> uses = rule.use_counts();
    const auto emit_on = [&](Var variable, Kind on_pointers, Kind on_integers, uint32_t operand) {
      emit(rule.is_pointer(variable) ? on_pointers : on_integers, variable, operand);
    };
    for (const auto& [is_cell, atom, computed, sets] : schedule.actions) {
      if (is_cell) {
        const PointsTo& cell = rule.cells[atom.index];
        emit(cell_kind, cell.source, cell.record.index);
        for (uint32_t field = 0; field < cell.values.size(); ++field) {
          if (!sets[field]) {
            emit_on(cell.values[field], Kind::compare, Kind::compare_integer, field);
          } else if (uses[cell.values[field]] > 1) {
            emit_on(cell.values[field], Kind::load, Kind::load_integer, field);
          }
        }
      } else if (atom.kind == match::Condition::Kind::arithmetic) {
        emit(Kind::arithmetic, computed, count(code_.constraints));
        code_.constraints.push_back(&rule.arithmetic[atom.index]);
      } else if (const Vars sides = match::variables_of(rule, atom); computed != kNone) {
        emit_on(computed, Kind::copy, Kind::copy_integer, sides[sides[0] == computed ? 1 : 0]);
      } else if (atom.kind == match::Condition::Kind::equal) {
        emit_on(sides[0], Kind::equal, Kind::equal_integers, sides[1]);
      } else {
        emit_on(sides[0], Kind::distinct, Kind::distinct_integers, sides[1]);
      }
    }
  }

  /// The first call goes ahead, and the arguments of the others wait on the stack.
  void add_calls(const Formula& rule) {
    if (rule.calls.empty()) {
      emit(Kind::finish);
      return;
    }
    if (rule.cells.empty()) emit(Kind::idle);
    std::vector<size_t> postponements(rule.calls.size());
    for (size_t call = rule.calls.size(); call-- > 1;) {
      for (const Var argument : rule.calls[call].arguments) push(rule, argument);
      postponements[call] = emit(Kind::postpone);
    }
    pass_arguments(rule, rule.calls[0].arguments);
    calls_.emplace_back(emit(Kind::jump), rule.calls[0].predicate.index);
    for (size_t call = 1; call < rule.calls.size(); ++call) {
      const Vars& arguments = rule.calls[call].arguments;
      links_.emplace_back(postponements[call], code_.steps.size());
      for (Var parameter = count(arguments); parameter > 0; --parameter) pop(rule, arguments, parameter);
      calls_.emplace_back(emit(Kind::jump), rule.calls[call].predicate.index);
    }
  }

  /// A parameter is overwritten once no further argument reads it. Those that wait for each other go by the stack.
  void pass_arguments(const Formula& rule, const Vars& arguments) {
    const auto source = [&](Var parameter) { return arguments[parameter - 1]; };
    std::vector<Var> open;
    for (Var parameter = 1; parameter <= arguments.size(); ++parameter) {
      if (source(parameter) != parameter) open.push_back(parameter);
    }
    const auto is_free = [&](Var parameter) { return std::ranges::find(open, parameter, source) == open.end(); };
    for (auto next = open.begin(); (next = std::ranges::find_if(open, is_free)) != open.end(); open.erase(next))
      emit(rule.is_pointer(source(*next)) ? Kind::copy : Kind::copy_integer, *next, source(*next));
    for (const Var parameter : open) push(rule, source(parameter));
    for (size_t i = open.size(); i-- > 0;) pop(rule, arguments, open[i]);
  }

  WalkCode code_;
  std::vector<size_t> starts_;                    ///< of the predicates
  std::vector<std::pair<size_t, size_t>> calls_;  ///< a step, and the predicate that it goes to
  std::vector<std::pair<size_t, size_t>> links_;  ///< a step, and the step that it goes to
};

}  // namespace

WalkCode walk_code(const Definitions& definitions, const Formula& formula) {
  return WalkCompiler(definitions, formula).link();
}

}  // namespace cairn::monitor
