// The statements that do not change the flow of control.
#include <algorithm>

#include "viper/members/executor.hpp"

namespace cairn::viper {

void Executor::execute(const Node& statement) {
  const Nodes& operands = statement.children;
  const auto at_operand = [&](std::string_view id) { return context(id, &statement[0].place); };
  switch (statement.kind) {
    case Kind::declare:
      for (const Node* variable : operands) state_.store[variable->number] = fresh(*variable);
      return;
    case Kind::assign: {
      const Context here = context("assignment.failed", &statement.place);
      const Term receiver = receivers(statement, here)[0];
      return assign(statement[0][0], receiver, evaluator_.expressions.value(statement[1], here), statement);
    }
    case Kind::invoke: return invoke(statement);
    case Kind::allocate: return allocate(statement);
    case Kind::inhale:
      return evaluator_.assertions.inhale(operands, at_operand("inhale.failed"), {.heap = &state_.heap});
    case Kind::exhale:
      evaluator_.assertions.exhale(operands, at_operand("exhale.failed"), {.heap = &state_.heap});
      return evaluator_.permissions.sweep(state_.heap);
    case Kind::assertion:
    case Kind::assume: {
      const bool assumed = statement.kind == Kind::assume;
      Heap scratch = state_.heap;
      return evaluator_.assertions.exhale(
          operands, at_operand(assumed ? "inhale.failed" : "assert.failed"),
          {.heap = &scratch, .mode = assumed ? Demand::Mode::assume : Demand::Mode::prove, .copy = &state_.heap});
    }
    case Kind::refute: return refute(statement);
    case Kind::fold:
      return evaluator_.predicates.fold(statement[0], context("fold.failed", &statement.place), state_.heap);
    case Kind::unfold:
      evaluator_.predicates.unfold(statement[0], context("unfold.failed", &statement.place), state_.heap);
      return evaluator_.permissions.sweep(state_.heap);
    case Kind::havoc:
      return evaluator_.quantified_permissions.havoc(
          statement,
          context(statement[0].children.empty() ? "quasihavoc.failed" : "quasihavocall.failed", &statement[2].place),
          state_.heap);
    case Kind::label:
      if (used_labels_.contains(statement.name))
        state_.labels[statement.name] = {std::make_shared<const Heap>(state_.heap), kTrue};
      return;
    case Kind::apply:
      evaluator_.wands.apply(statement[0], context("apply.failed", &statement.place), state_.heap);
      return evaluator_.permissions.sweep(state_.heap);
    default: return package(statement);
  }
}

void Executor::package(const Node& statement) {
  const Store store = state_.store;
  const Labels labels = state_.labels;
  evaluator_.wands.package(statement[0], context("package.failed", &statement.place), state_.heap,
                           [&](const Heap& left) {
                             const Heap* outer = std::exchange(left_, &left);
                             run_script(statement[1]);
                             left_ = outer;
                             state_.store = store;
                             state_.labels = labels;
                           });
}

void Executor::run_script(const Node& statement) {
  if (statement.kind == Kind::block) {
    for (const Node* part : statement.children) run_script(*part);
  } else if (statement.kind == Kind::branch) {
    branch_in_script(statement);
  } else if (!reasoner_.path.contradictory()) {
    execute(statement);
  }
}

void Executor::branch_in_script(const Node& statement) {
  const Term condition = evaluator_.expressions.value(statement[0], context("if.failed", &statement[0].place));
  reasoner_.mention(condition);
  Footprints& footprints = evaluator_.footprints;
  state_.point = reasoner_.path.here();
  state_.lenders = footprints.lenders();
  const State before = state_;
  std::vector<State> ends;
  for (const bool taken : {true, false}) {
    state_ = before;
    footprints.lenders() = before.lenders;
    reasoner_.path.go_to(before.point);
    const Term holds = taken ? condition : terms_.negation(condition);
    reasoner_.path.add(holds, Reasoner::Role::condition);
    state_.turns.push_back({&statement, taken});
    footprints.lend_under(holds, [&] { run_script(statement[taken ? 1 : 2]); });
    state_.point = reasoner_.path.here();
    state_.lenders = footprints.lenders();
    ends.push_back(std::move(state_));
  }
  state_ = join(reasoner_, ends[0], ends[1], joins_);
  footprints.lenders() = std::exchange(state_.lenders, {});
}

TermList Executor::receivers(const Node& statement, const Context& context) {
  TermList all;
  for (const Node* target : statement[0].children)
    all.push_back(target->kind == Kind::field ? evaluator_.expressions.value((*target)[0], context) : Term());
  return all;
}

void Executor::assign(const Node& target, Term receiver, Term value, const Node& statement) {
  reasoner_.mention(value);
  if (target.kind == Kind::name) {
    state_.store[target.variable->number] = value;
    return;
  }
  evaluator_.permissions.write(
      state_.heap, theory_.resource(*target.member), {receiver}, value,
      {Demand::Mode::prove, {{"assignment.failed", &statement.place}, "insufficient.permission", &target}});
}

void Executor::invoke(const Node& statement) {
  const Member& callee = *statement.member;
  const TermList targets = receivers(statement, context("assignment.failed", &statement.place));
  const TermList arguments =
      evaluator_.expressions.values(statement[1].children, context("call.failed", &statement.place));
  for (const Term argument : arguments) reasoner_.mention(argument);
  Store store = store_of(callee, arguments);
  Heap before = state_.heap;
  Context inside{.store = &store,
                 .heap = &before,
                 .old = &before,
                 .blame = {"call.precondition", &statement.place},
                 .checked = needs_check_at_use(callee.preconditions) || needs_check_at_use(callee.postconditions) ||
                            needs_check_at_use(callee.measures)};
  evaluator_.assertions.exhale(callee.preconditions, inside, {.heap = &state_.heap, .copy = &before});
  evaluator_.permissions.sweep(state_.heap);
  evaluator_.termination.check_descent(statement, inside, descent_);
  const Member* resource = theory_.settings.skip_havoc_by_name ? nullptr : theory_.program.havocked_by(callee);
  if (resource != nullptr) evaluator_.permissions.havoc_all(state_.heap, theory_.resource(*resource));
  for (const Node* result : callee.results) store[result->number] = fresh(*result);
  inside.blame.id = "call.failed";
  evaluator_.assertions.inhale(callee.postconditions, inside, {.heap = &state_.heap, .checks_injectivity = true});
  for (size_t i = 0; i < targets.size(); ++i)
    assign(statement[0][i], targets[i], store.at(callee.results[i]->number), statement);
}

void Executor::allocate(const Node& statement) {
  const Term receiver = receivers(statement, context("assignment.failed", &statement.place))[0];
  const Term object = reasoner_.fresh("new", theory_.ref);
  allocations_.assume_new(object, state_);
  std::set<const Member*> done;
  for (const Node* field : statement[1].children) {
    if (done.insert(field->member).second)
      evaluator_.permissions.gain_new(state_.heap, theory_.resource(*field->member), object);
  }
  assign(statement[0][0], receiver, object, statement);
}

/// The assertion must fail on some path. That is no proof that it can be false, only that it cannot be proved.
void Executor::refute(const Node& statement) {
  Refutation& refutation = *std::ranges::find(refutations_, &statement, &Refutation::statement);
  const smt::Path::Point start = reasoner_.path.here();
  const size_t failures = reasoner_.failures.size();
  const unsigned most = std::exchange(reasoner_.most_failures, failures + 1);
  reasoner_.path.add(kTrue, Reasoner::Role::condition);
  const size_t depth = reasoner_.bound.size();
  State before = state_;
  try {
    // An evaluator of its own, since the failure leaves it in the middle of its work.
    Evaluator(evaluator_)
        .assertions.exhale(statement.children, context("assert.failed", &statement[0].place), {.heap = &state_.heap});
  } catch (const EnoughErrors&) {
    (reasoner_.failures.back().at_limit ? refutation.at_limit : refutation.refuted) = true;
    reasoner_.failures.pop_back();
    reasoner_.bound.resize(depth);
  }
  state_ = std::move(before);
  reasoner_.most_failures = most;
  reasoner_.path.go_to(start);
}

}  // namespace cairn::viper
