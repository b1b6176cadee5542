// Lets an instruction be written as if its state had only one case.
//
// Where a question has several answers, the instruction goes on with the first. For each other one, a copy of the state
// as it was before the instruction is set aside, with the answers that lead there. That copy runs the instruction
// again, and is given those answers in place of a choice.
#pragma once

#include "analysis/execute/alarm.hpp"
#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"
#include "analysis/state/trace.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

/// Thrown where a case turns out to have no configuration.
struct Impossible {};

/// What all steps of an exploration share.
struct Setting {
  const Subject& subject;
  Shapes& shapes;
  const Precision& precision;
  Traces& traces;
  Budget& budget;
};

class Cases {
 public:
  Cases(const Setting& shared, State& current, std::vector<State>& others)
      : setting(shared), state(current), forks(others) {}

  /// Before each instruction.
  void begin() {
    if (!answers_.empty()) answers_.clear();
    start_.reset();
    if (!state.decisions.empty()) replay();
  }
  /// Before an instruction changes the state, or assumes something, and then goes on to ask.
  void prepare();

  /// One of so many cases, from 0 on. `question` tells the choices of one instruction apart.
  size_t choose(size_t cases, uint16_t question = 0);
  /// Whether the expression is at least 0.
  bool decide(const Linear& expression);
  bool decide_zero(const Linear& expression);
  void assume(const Linear& expression);
  void assume_zero(const Linear& expression);
  /// Raises an alarm in the case that the expression is below 0.
  void require(const Linear& expression, const char* doubt) {
    if (expression.is_constant() ? expression.constant < 0 : decide(-expression - 1)) raise(Alarm::Kind::doubt, doubt);
  }
  [[noreturn]] void raise(Alarm::Kind kind, std::string what);

  /// A copy that goes its own way from here.
  State& fork();

  Linear linear(const Term& term) const { return state.numbers.linear(term); }
  Linear linear(const Value& value) const { return linear(value.term); }
  Term term(const Linear& expression) { return state.numbers.term(expression); }
  /// A value that the environment chooses.
  Value chosen(const Range& range, program::Choice choice);

  const Setting& setting;
  State& state;
  std::vector<State>& forks;

 private:
  void replay();

  std::optional<State> start_;
  absl::InlinedVector<uint16_t, 4> given_;
  absl::InlinedVector<uint16_t, 4> answers_;
};

}  // namespace cairn::analysis
