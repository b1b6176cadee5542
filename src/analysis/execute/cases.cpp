#include "analysis/execute/cases.hpp"

#include "analysis/state/text.hpp"

namespace cairn::analysis {

namespace {

uint16_t hash_of(const Linear& expression) {
  auto hash = static_cast<uint64_t>(expression.constant);
  for (const auto& [symbol, coefficient] : expression.monomials)
    hash = (hash * 1021 + symbol.index) * 65521 + coefficient;
  return (hash * 0x9E3779B97F4A7C15U >> 48U) | 1U;
}

}  // namespace

void Cases::replay() {
  given_ = state.decisions;
  state.decisions.clear();
  prepare();
}

void Cases::prepare() {
  if (start_) return;
  setting.budget.tick(4 + state.objects.size());
  start_ = state;
}

State& Cases::fork() {
  setting.budget.tick(4 + state.objects.size());
  return forks.emplace_back(state);
}

// The copy may have to ask a question that the original did not, as a linear program can give up. It then asks anew.
size_t Cases::choose(size_t cases, uint16_t question) {
  if (cases == 0) throw Impossible();
  if (cases == 1) return 0;
  answers_.push_back(question);
  if (!given_.empty() && given_[0] == question) {
    answers_.push_back(given_[1]);
    given_.erase(given_.begin(), given_.begin() + 2);
    return answers_.back();
  }
  given_.clear();
  prepare();
  for (size_t other = cases; other-- > 1;) {
    setting.budget.tick(4 + state.objects.size());
    State& copy = forks.emplace_back(*start_);  // NOLINT(bugprone-unchecked-optional-access): prepared
    copy.decisions = answers_;
    copy.decisions.push_back(other);
  }
  answers_.push_back(0);
  return 0;
}

bool Cases::decide(const Linear& expression) {
  if (expression.is_constant()) return expression.constant >= 0;
  if (state.numbers.holds(expression)) return true;
  if (state.numbers.holds(-expression - 1)) return false;
  const bool outcome = choose(2, hash_of(expression)) == 0;
  setting.traces.test(state, expression);
  assume(outcome ? expression : -expression - 1);
  return outcome;
}

bool Cases::decide_zero(const Linear& expression) {
  if (!state.numbers.may_be_zero(expression)) return false;
  if (state.numbers.is_zero(expression)) return true;
  const bool outcome = choose(2, hash_of(expression)) == 0;
  setting.traces.test(state, expression);
  if (!(outcome ? state.numbers.assume_zero(expression) : state.numbers.assume_nonzero(expression))) throw Impossible();
  return outcome;
}

void Cases::assume(const Linear& expression) {
  if (!state.numbers.assume(expression)) throw Impossible();
}

void Cases::assume_zero(const Linear& expression) {
  if (!state.numbers.assume_zero(expression)) throw Impossible();
}

void Cases::raise(Alarm::Kind kind, std::string what) {
  if (state.numbers.is_contradictory()) throw Impossible();
  setting.traces.settle(state);
  if (setting.subject.traces_states && !setting.shapes.is_exact())
    setting.subject.tracer("alarm " + to_text(state, setting.subject, setting.shapes));
  throw alarm_at(setting.subject.program, state, kind, std::move(what));
}

Value Cases::chosen(const Range& range, program::Choice choice) {
  setting.traces.choose(state, {machine::Request::channel_of(state.place(), choice), range.simplest(), choice});
  return Value::of(state.numbers.fresh(range, {state.trace}));
}

}  // namespace cairn::analysis
