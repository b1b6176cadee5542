#include "viper/members/executor.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::viper {

namespace {

constexpr size_t kMostStatesApart = 4;

/// Of a `while`: its condition, invariants and measures.
bool head_needs_check_at_use(const Node& loop) {
  return needs_check_at_use({loop.children.begin(), loop.children.end() - 1});
}

}  // namespace

Executor::Executor(Reasoner& reasoner, const Member& method)
    : reasoner_(reasoner),
      theory_(reasoner.theory),
      terms_(reasoner.terms),
      method_(method),
      evaluator_(reasoner, mapped_resources(method), &method),
      allocations_(reasoner) {
  reasoner.watched = [this] { return watched(); };
  reasoner.turns = [this] { return state_.turns; };
}

Context Executor::context(std::string_view id, const Place* place, bool checked) {
  return {.store = &state_.store,
          .heap = &state_.heap,
          .old = &old_,
          .left = left_,
          .labels = &state_.labels,
          .blame = {id, place},
          .checked = checked};
}

Term Executor::fresh(const Node& variable) { return reasoner_.fresh(variable.name, theory_.sort_of(*variable.type)); }

/// A `goto` can pass over a declaration, so all variables exist from the start.
void Executor::declare_variables() {
  variables_.assign(method_.parameters.begin(), method_.parameters.end());
  variables_.insert(variables_.end(), method_.results.begin(), method_.results.end());
  if (method_.body != nullptr) {
    walk(*method_.body, [&](const Node& node) {
      if (node.kind == Kind::declare) variables_.insert(variables_.end(), node.children.begin(), node.children.end());
      if (node.kind == Kind::old) used_labels_.insert(node.name);
      if (node.kind == Kind::refute) refutations_.push_back({&node});
      return true;
    });
  }
  for (const Node* variable : variables_) state_.store[variable->number] = fresh(*variable);
}

void Executor::verify() {
  declare_variables();
  evaluator_.assertions.check_exhaled_side(method_.preconditions, context("not.wellformed", nullptr));
  evaluator_.assertions.inhale(method_.preconditions, context("not.wellformed", nullptr), {.heap = &state_.heap});
  old_ = state_.heap;
  evaluator_.assertions.check_exhaled_side(method_.postconditions, context("not.wellformed", nullptr));
  reasoner_.aside(kTrue, [&] {
    Heap empty;
    evaluator_.assertions.inhale(method_.postconditions, context("not.wellformed", nullptr), {.heap = &empty});
  });
  descent_ = {&method_, evaluator_.termination.measure(method_.measures, context("termination.failed", nullptr))};
  if (method_.body == nullptr) return;
  run_body();
  for (const auto& [statement, refuted, at_limit] : refutations_) {
    if (!refuted)
      reasoner_.fail({{"refute.failed", &(*statement)[0].place}, "refutation.true", &(*statement)[0]}, at_limit);
  }
}

void Executor::run_body() {
  flow_.emplace(*method_.body);
  arrivals_.resize(flow_->blocks.size());
  frames_.resize(flow_->loops.size());
  state_.point = reasoner_.path.here();
  arrivals_[0].push_back(state_);
  for (const uint32_t number : flow_->order) {
    const ControlFlow::Block& block = flow_->blocks[number];
    for (State& state : gather(std::move(arrivals_[number]), block.heads != kNone ? 1 : kMostStatesApart)) {
      state_ = std::move(state);
      reasoner_.path.go_to(state_.point);
      if (block.heads != kNone) enter_loop(block.heads);
      run_block(number);
    }
  }
}

std::vector<State> Executor::gather(std::vector<State> states, size_t most) {
  std::vector<State> apart;
  for (State& state : states) {
    const auto like =
        std::ranges::find_if(apart, [&](const State& other) { return same_permissions(other.heap, state.heap); });
    if (like == apart.end()) {
      apart.push_back(std::move(state));
    } else {
      *like = join(reasoner_, *like, state, joins_);
    }
  }
  if (apart.size() <= most) return apart;
  // Neighbours share the most of their paths.
  while (apart.size() > 1) {
    std::vector<State> halved;
    for (size_t i = 0; i < apart.size(); i += 2) {
      halved.push_back(i + 1 < apart.size() ? join(reasoner_, apart[i], apart[i + 1], joins_) : std::move(apart[i]));
    }
    apart = std::move(halved);
  }
  return apart;
}

void Executor::run_block(uint32_t number) {
  const ControlFlow::Block& block = flow_->blocks[number];
  for (const Node* statement : block.statements) {
    if (reasoner_.path.contradictory()) return;
    execute(*statement);
  }
  if (reasoner_.path.contradictory()) return;
  if (block.next.empty()) {
    return evaluator_.assertions.exhale(method_.postconditions, context("postcondition.violated", nullptr, false),
                                        {.heap = &state_.heap});
  }
  if (block.test == nullptr) return follow_edge(number, block.next[0]);
  const Node& test = (*block.test)[0];
  const Term condition = evaluator_.expressions.value(
      test, context(block.test->kind == Kind::loop ? "while.failed" : "if.failed", &test.place));
  reasoner_.mention(condition);
  state_.point = reasoner_.path.here();
  const State before = state_;
  for (const bool taken : {true, false}) {
    state_ = before;
    reasoner_.path.go_to(before.point);
    const Term holds = taken ? condition : terms_.negation(condition);
    if (reasoner_.evident(terms_.negation(holds))) continue;
    reasoner_.path.add(holds, Reasoner::Role::condition);
    state_.turns.push_back({block.test, taken});
    evaluator_.permissions.tidy(state_.heap);
    follow_edge(number, block.next[taken ? 0 : 1]);
  }
}

void Executor::follow_edge(uint32_t from, uint32_t to) {
  for (uint32_t loop = 0; loop < flow_->loops.size(); ++loop) {
    if (!flow_->loops[loop].contains[from] || flow_->loops[loop].contains[to]) continue;
    const Heap inner = std::exchange(state_.heap, frames_[loop].heap);
    evaluator_.permissions.absorb(state_.heap, inner);
  }
  if (flow_->is_back_edge(from, to)) return close_loop(flow_->blocks[to].heads);
  state_.point = reasoner_.path.here();
  arrivals_[to].push_back(std::move(state_));
}

void Executor::enter_loop(uint32_t number) {
  const ControlFlow::Loop& loop = flow_->loops[number];
  const Node& statement = *loop.statement;
  const bool is_while = statement.kind == Kind::loop;
  Store any_iteration = state_.store;
  for (const Node* variable : loop.written) any_iteration[variable->number] = fresh(*variable);
  reasoner_.aside(kTrue, [&] {
    Heap empty;
    Context inside = context("not.wellformed", nullptr);
    inside.store = &any_iteration;
    evaluator_.assertions.check_exhaled_side(loop.invariants(), inside);
    evaluator_.assertions.inhale(loop.invariants(), inside, {.heap = &empty});
    inside.heap = &empty;
    inside.blame = {"while.failed", is_while ? &statement[0].place : nullptr};
    if (is_while) evaluator_.expressions.value(statement[0], inside);
  });
  const Heap at_entry = state_.heap;
  evaluator_.assertions.exhale(loop.invariants(), context("invariant.not.established", nullptr, false),
                               {.heap = &state_.heap});
  evaluator_.permissions.sweep(state_.heap);
  reasoner_.under(descent_.measure.condition, [&] {
    Context entry = context("termination.failed", &statement.place);
    entry.heap = &at_entry;
    Term promised = kFalse;
    if (is_while) {
      Context test = entry;
      test.checked = head_needs_check_at_use(statement);
      const Term runs = evaluator_.expressions.value(statement[0], test);
      reasoner_.under(runs,
                      [&] { promised = evaluator_.termination.termination_condition(statement[2].children, entry); });
      promised = terms_.implies(runs, promised);
    }
    reasoner_.require(promised, {entry.blame, "termination.condition.false", is_while ? &statement[0] : &statement});
  });
  frames_[number].heap = std::exchange(state_.heap, {});
  state_.store = std::move(any_iteration);
  evaluator_.assertions.inhale(loop.invariants(), context("not.wellformed", nullptr, false), {.heap = &state_.heap});
  if (!is_while || statement[2].children.empty()) return;
  reasoner_.under(evaluator_.expressions.value(statement[0], context("while.failed", &statement[0].place, false)), [&] {
    frames_[number].measure =
        evaluator_.termination.measure(statement[2].children, context("termination.failed", nullptr));
  });
}

void Executor::close_loop(uint32_t number) {
  const ControlFlow::Loop& loop = flow_->loops[number];
  Heap rest = state_.heap;
  evaluator_.assertions.exhale(loop.invariants(), context("invariant.not.preserved", nullptr, false), {.heap = &rest});
  const Measure& before = frames_[number].measure;
  if (before.condition == kFalse) return;
  const Node& statement = *loop.statement;
  const Context after = context("while.failed", &statement[0].place, head_needs_check_at_use(statement));
  reasoner_.under(terms_.both(before.condition, evaluator_.expressions.value(statement[0], after)), [&] {
    const Nodes& clauses = statement[2].children;
    evaluator_.termination.require_decrease(clauses, after, before, **std::ranges::find(clauses, "", &Node::name));
  });
}

Reasoner::Watched Executor::watched() {
  Reasoner::Watched shown{{"null", theory_.null}};
  const auto show = [&](std::string name, Term term) {
    if (theory_.is_collection(terms_.sort_of(term)) && terms_[terms_.sort_of(term)].name != "Map") {
      shown.emplace_back("|" + name + "|", theory_.operation("size", smt::kInt, {term}));
    } else {
      shown.emplace_back(std::move(name), term);
    }
  };
  for (const Node* variable : variables_) {
    const std::string name(variable->name.substr(0, variable->name.find('#')));
    const Term term = state_.store.at(variable->number);
    show(name, term);
    for (const auto& [number, holding] : state_.heap) {
      const Member& field = theory_.program.members[number];
      const auto chunk = std::ranges::find(holding.chunks, TermList{term}, &Chunk::location);
      if (field.sort == Member::Sort::field && chunk != holding.chunks.end())
        show(fmt::format("{}.{}", name, field.name), chunk->value);
    }
  }
  return shown;
}

}  // namespace cairn::viper
