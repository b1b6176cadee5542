#include "monitor/contracts/live_matcher.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::monitor {

namespace {

// A search may take so many steps, and so many more for each cell of the largest part that it has matched.
constexpr uint64_t kStepsOfAnySearch = 2'000'000;
constexpr uint64_t kStepsPerClaim = 400;

}  // namespace

LiveMatcher::LiveMatcher(const Vocabulary& vocabulary, LiveMemory& memory)
    : vocabulary_(vocabulary), definitions_(vocabulary.definitions()), memory_(memory) {
  for (const Predicate& predicate : definitions_.predicates) plans_of_rules_.emplace_back(predicate.rules.size());
}

LiveAnswer LiveMatcher::match(const LiveQuestion& question) {
  explained_ = 0;
  return run(question);
}

std::string LiveMatcher::reason(const LiveQuestion& question) {
  explained_ = best_obstacle_;
  reason_ = "no rule applies";
  run(question);
  return reason_;
}

LiveAnswer LiveMatcher::run(const LiveQuestion& question) {
  claims_.undo_to(0);
  bindings_.undo_to({});
  choices_.clear();
  possessions_.clear();
  candidates_.clear();
  frame_ = step_ = depth_ = open_ends_ = 0;
  obstacles_ = best_obstacle_ = 0;
  best_rank_ = {};
  argument_count_ = count(question.arguments);
  const Formula& formula = *question.formula;
  uint64_t known = 0;
  variables_.assign(1, bindings_.add({.is_known = true}));
  for (const Binding& argument : question.arguments) {
    if (argument.is_known && variables_.size() <= 64) known |= uint64_t{1} << (variables_.size() - 1);
    variables_.push_back(bindings_.add(argument));
  }
  while (variables_.size() < formula.variables.size()) variables_.push_back(bindings_.add());
  const auto [plan, is_new] = plans_of_questions_.try_emplace({&formula, known});
  if (is_new) plan->second = plan_for(formula, known, vocabulary_);
  frames_.assign(1, {&formula, &plan->second, {}, 0, kNone, 0, false});

  const uint64_t start = budget_.steps();
  step_limit_ = start + kStepsOfAnySearch;
  LiveAnswer answer;
  try {
    search(question, answer);
  } catch (const GiveUp& reason) {
    fail(Weight::doubt, [&] { return reason.what(); });
  }
  if (best_rank_.second == Weight::doubt) {
    if (answer.verdict == LiveAnswer::Verdict::fails) answer.verdict = LiveAnswer::Verdict::undecided;
    answer.left_out = 0;
  }
  answer.steps = budget_.steps() - start;
  return answer;
}

bool LiveMatcher::search(const LiveQuestion& question, LiveAnswer& answer) {
  uint32_t deepest = 0;
  for (uint32_t alternative = 0;;) {
    budget_.tick();
    deepest = std::max(deepest, depth_);
    if (budget_.steps() > step_limit_ + kStepsPerClaim * deepest)
      throw GiveUp("the rules leave too many ways to match the memory");
    const Frame& frame = frames_[frame_];
    if (step_ < frame.plan->size()) {
      if (perform((*frame.plan)[step_++], std::exchange(alternative, 0))) continue;
    } else if (frame.caller != kNone) {
      step_ = frame.resume;
      frame_ = frame.caller;
      continue;
    } else if (accept(question, answer)) {
      return true;
    }
    if (choices_.empty()) return false;
    const Choice& choice = choices_.back();
    frame_ = choice.frame;
    step_ = choice.step;
    alternative = choice.alternative;
    frames_.resize(choice.frames);
    variables_.resize(choice.variables);
    possessions_.resize(choice.possessions);
    depth_ = choice.depth;
    open_ends_ = choice.open_ends;
    claims_.undo_to(choice.claims);
    bindings_.undo_to(choice.bindings);
    choices_.pop_back();
  }
}

bool LiveMatcher::accept(const LiveQuestion& question, LiveAnswer& answer) {
  if (!bindings_.is_satisfiable(budget_))
    return fail(Weight::memory, [] { return "the memory fits, but no values satisfy the comparisons"; });
  budget_.tick(question.to_account_for.size() / 2);
  // A block that is much larger may be a pool, whose cells are given back without `free`.
  const auto left_out = std::ranges::find_if(question.to_account_for, [&](const Possession& old) {
    if (open_ends_ > 0 || claims_.is_taken(old.address)) return false;
    const size_t size = memory_.registry().size_of_block(old.address);
    return size > 0 && size < 2 * old.size;
  });
  answer.verdict = LiveAnswer::Verdict::holds;
  answer.left_out = left_out == question.to_account_for.end() ? 0 : left_out->address;
  if (answer.left_out != 0) return false;
  for (uint32_t argument = 1; argument <= argument_count_; ++argument) answer.arguments.push_back(bindings_[argument]);
  answer.possessions = possessions_;
  return true;
}

bool LiveMatcher::perform(const PlanStep& step, uint32_t alternative) {
  const Formula& rule = *frames_[frame_].rule;
  switch (step.kind) {
    case PlanStep::Kind::condition: return test(step.condition);
    case PlanStep::Kind::address: return match_address(rule.addresses[step.index]);
    case PlanStep::Kind::cell: return match_cell(step, alternative);
    case PlanStep::Kind::call: break;
  }
  return enter(rule.calls[step.index], alternative);
}

void LiveMatcher::leave_choice(uint32_t alternative) {
  choices_.push_back({frame_, step_ - 1, alternative, count(frames_), count(variables_), count(possessions_), depth_,
                      open_ends_, claims_.mark(), bindings_.mark()});
}

bool LiveMatcher::is_true(const Constraint& condition) {
  const auto& terms = condition.term.monomials;
  // Most compare two values that are known.
  if (terms.size() == 2 && condition.term.constant == 0 && terms[0].coefficient == -terms[1].coefficient &&
      condition.relation != Relation::at_most) {
    const Binding& left = value_of(terms[0].variable);
    const Binding& right = value_of(terms[1].variable);
    if (left.is_known && right.is_known) return (left.value == right.value) == (condition.relation == Relation::equal);
  }
  Bindings::Condition own{{}, condition.term.constant, condition.relation};
  for (const auto& [variable, coefficient] : condition.term.monomials)
    own.terms.push_back({binding_of(variable), coefficient});
  return bindings_.impose(own);
}

bool LiveMatcher::test(const Constraint& condition) {
  if (is_true(condition)) return true;
  // The first comparison of pointers in a rule, and any that they differ, mostly just say when the rule applies.
  const bool is_of_pointers =
      condition.term.is_constant() || frames_[frame_].rule->is_pointer(condition.term.monomials[0].variable);
  const bool is_guard = is_of_pointers && (step_ == 1 || condition.relation == Relation::distinct);
  return fail(is_guard ? Weight::guard : Weight::condition, [&] { return condition_text(condition); });
}

const Plan& LiveMatcher::plan_of(RuleRef rule, uint64_t known) {
  auto& plans = plans_of_rules_[rule.predicate.index][rule.index];
  for (const auto& [mode, plan] : plans) {
    if (mode == known) return *plan;
  }
  return *plans.emplace_back(known, &plans_.emplace_back(plan_for(definitions_.rule(rule), known, vocabulary_))).second;
}

bool LiveMatcher::enter(const Call& call, uint32_t alternative) {
  const PredicateMeaning& meaning = vocabulary_[call.predicate];
  if (meaning.kind != PredicateMeaning::Kind::rules) return match_bytes(call, meaning);
  const std::vector<Formula>& rules = definitions_.predicates[call.predicate].rules;
  if (rules.empty()) return false;
  if (alternative + 1 < rules.size()) leave_choice(alternative + 1);
  const uint32_t first = count(variables_);
  uint64_t known = 0;
  variables_.push_back(0);
  for (uint32_t i = 0; i < call.arguments.size(); ++i) {
    variables_.push_back(binding_of(call.arguments[i]));
    if (i < 64 && bindings_[variables_.back()].is_known) known |= uint64_t{1} << i;
  }
  const Formula& rule = rules[alternative];
  while (variables_.size() < first + rule.variables.size()) variables_.push_back(bindings_.add());
  const Frame caller = frames_[frame_];
  const bool is_last = step_ == caller.plan->size();
  const RuleRef name{call.predicate, alternative};
  frames_.push_back({&rule, &plan_of(name, known), name, first, is_last ? caller.caller : frame_,
                     is_last ? caller.resume : step_, caller.is_borrowed || meaning.is_borrowed});
  frame_ = count(frames_) - 1;
  step_ = 0;
  return true;
}

std::string LiveMatcher::rule_text() const {
  const RuleRef name = frames_[frame_].name;
  if (!name.predicate.valid()) return "the formula";
  const Predicate& predicate = definitions_.predicates[name.predicate];
  return predicate.rules.size() == 1 ? predicate.name : to_text(definitions_, name);
}

std::string LiveMatcher::value_text(Var variable) const {
  const Formula& rule = *frames_[frame_].rule;
  const Binding& binding = value_of(variable);
  const std::string value = !binding.is_known            ? "unknown"
                            : !rule.is_pointer(variable) ? fmt::format("{}", binding.value)
                            : binding.value == 0         ? "nil"
                                                         : fmt::format("{:#x}", address_in(variable));
  const std::string name = Notation(definitions_, rule, true).name(variable);
  return name == value ? "it is " + value : name + " is " + value;
}

std::string LiveMatcher::condition_text(const Constraint& condition) const {
  const Formula& rule = *frames_[frame_].rule;
  const Notation notation(definitions_, rule, true);
  const auto& terms = condition.term.monomials;
  if (terms.empty()) return rule_text() + " is false";
  std::vector<std::string> values;
  for (const Monomial& term : terms) {
    if (term.variable != kNil && value_of(term.variable).is_known) values.push_back(value_text(term.variable));
  }
  const std::string text =
      !rule.is_pointer(terms[0].variable)
          ? notation.text(condition)
          : fmt::format("{} {} {}", notation.name(terms[1].variable),
                        condition.relation == Relation::equal ? "==" : "!=", notation.name(terms[0].variable));
  return fmt::format("{} needs {}, but {}", rule_text(), text,
                     values.empty() ? "no value fits" : join(values, " and "));
}

}  // namespace cairn::monitor
