#include "automata/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cairn::automata {

namespace {

constexpr uint32_t kCrowd = 1024;
/// Comparing with all earlier entries would be quadratic. The first ones are the likeliest to say less.
constexpr size_t kSubsumptionWindow = 16;
/// A call with this many fitting entries is no tight one, so counting them stops there.
constexpr size_t kMostFitsCounted = 16;
constexpr size_t kSiblingWindowWords = 256;
/// The join recurses once for each call.
constexpr size_t kMaxCalls = 4000;

/// Starts with `first`, and goes on with the call that brings the fewest new variables.
Vars connected_order(const Formula& rule, uint32_t first, Budget& budget) {
  Vars order(rule.calls.size());
  std::iota(order.begin(), order.end(), 0U);
  std::swap(order[0], order[first]);
  std::vector<bool> bound(rule.variables.size());
  bound[kNil] = true;
  for (auto* next = order.begin() + 1; next < order.end(); ++next) {
    for (const Var argument : rule.calls[next[-1]].arguments) bound[argument] = true;
    const auto rank = [&](uint32_t call) {
      const Vars& arguments = rule.calls[call].arguments;
      const auto known = std::ranges::count_if(arguments, [&](Var argument) { return bool{bound[argument]}; });
      return std::pair(std::ssize(arguments) - known, -known);
    };
    budget.tick(order.end() - next);
    std::iter_swap(next, std::ranges::min_element(next, order.end(), {}, rank));
  }
  return order;
}

}  // namespace

Engine::Engine(const Definitions& definitions, const Formula& goal, Language language, Budget& budget)
    : definitions_(definitions),
      language_(language),
      budget_(budget),
      goal_{{}, &goal},
      tables_(definitions.predicates.size()) {
  const std::vector<PredicateId> reached = definitions.reachable_from(goal);
  plans_.reserve(2 * reached.size());
  for (const PredicateId id : reached) {
    const std::vector<Formula>& rules = definitions.predicates[id].rules;
    for (uint32_t index = 0; index < rules.size(); ++index) {
      for (uint32_t call = 0; call < rules[index].calls.size(); ++call) {
        tables_[rules[index].calls[call].predicate].uses.push_back({count(plans_), call});
      }
      plans_.push_back({{id, index}, &rules[index]});
    }
  }
  for (const Call& call : goal.calls) tables_[call.predicate].feeds_goal = true;
}

void Engine::start() {
  for (Plan& plan : plans_) {
    if (plan.body->calls.empty()) join(plan, kNone);
  }
}

std::optional<Derivation> Engine::find(bool smallest) {
  smallest_ = smallest;
  const uint64_t first_step = budget_.steps();
  start();
  // The goal is joined afresh each time the work done has grown by half, which bounds both the repeated work and the
  // delay in stopping.
  for (uint64_t due = 0;; settle_next()) {
    const bool last = queue_.empty() || (best_size_ && queue_.top().size >= *best_size_);
    if (goal_stale_ && (last || budget_.steps() - first_step >= due)) {
      goal_stale_ = false;
      join(goal_, kNone);
      due = (budget_.steps() - first_step) * 3 / 2;
    }
    if (last || (best_size_ && !smallest)) break;
  }
  if (!best_size_) return std::nullopt;
  return derivation();
}

std::vector<Engine::Transition> Engine::saturate(PredicateId subject) {
  subject_ = subject;
  for (start(); !queue_.empty();) settle_next();
  return std::move(transitions_);
}

void Engine::settle_next() {
  const uint32_t entry = queue_.top().entry;
  queue_.pop();
  if (std::exchange(entries_[entry].settled, true)) return;
  Table& table = tables_[predicate_of(entry)];
  // For satisfiability alone, an entry is of no use if a smaller one says less.
  if (language_.automaton == nullptr && !language_.has_contradictory && !subject_.valid()) {
    for (size_t i = 0; i < std::min(table.entries.size(), kSubsumptionWindow); ++i) {
      if (Aliasing::says_less(facts_of(table.entries[i]), facts_of(entry))) return;
    }
  }
  table.entries.push_back(entry);
  settled_.push_back(entry);
  goal_stale_ |= table.feeds_goal;
  for (const Use& use : table.uses) join(plans_[use.plan], use.call);
}

/// Each combination is met once: when its newest entry is settled, at the first call that takes it.
inline std::span<const uint32_t> Engine::candidates(uint32_t call) const {
  const std::vector<Call>& calls = plan_->body->calls;
  const std::span<const uint32_t> entries = tables_[calls[call].predicate].entries;
  if (call == new_call_) return entries.last(1);
  const bool only_older = new_call_ != kNone && call < new_call_ && calls[call].predicate == calls[new_call_].predicate;
  return only_older ? entries.first(entries.size() - 1) : entries;
}

void Engine::join(Plan& plan, uint32_t new_call) {
  plan_ = &plan;
  new_call_ = new_call;
  const Formula& body = *plan.body;
  if (body.calls.size() > kMaxCalls) throw GiveUp(fmt::format("a formula has more than {} calls", kMaxCalls));
  budget_.tick(1 + body.variables.size() / 8);
  for (uint32_t call = 0; call < body.calls.size(); ++call) {
    if (candidates(call).empty()) return;
  }
  const bool consistent = aliases_.assume(body);
  if (!consistent && !language_.has_contradictory) return;
  if (new_call == kNone || body.calls.size() == 1) {
    order_.resize(body.calls.size());
    std::iota(order_.begin(), order_.end(), 0U);
  } else {
    plan.orders.resize(body.calls.size());
    if (plan.orders[new_call].empty()) plan.orders[new_call] = connected_order(body, new_call, budget_);
    order_ = plan.orders[new_call];
  }
  chosen_.resize(body.calls.size());
  extend(0, {body.cells.size(), joining_goal() ? 0U : 1U}, consistent);
}

/// Moves to the front the remaining call with the fewest entries that fit, so that dead ends show early.
void Engine::choose_tightest_call(uint32_t depth) {
  size_t fewest = SIZE_MAX;
  for (uint32_t position = depth; position < order_.size() && fewest > 1; ++position) {
    const uint32_t call = order_[position];
    size_t fitting = 0;
    for (const uint32_t entry : candidates(call)) {
      budget_.tick();
      const Aliasing::Mark mark = aliases_.mark();
      fitting += aliases_.apply(facts_of(entry), plan_->body->calls[call].arguments) ? 1 : 0;
      aliases_.undo(mark);
      if (fitting >= std::min(fewest, kMostFitsCounted)) break;
    }
    if (fitting >= fewest) continue;
    fewest = fitting;
    std::swap(order_[depth], order_[position]);
  }
}

/// Whether an earlier, so smaller, entry for the same call had the same state and added the same knowledge.
/// Overlapping rules would otherwise double the work at each call.
bool Engine::repeats_sibling(size_t first_sibling, uint32_t entry, const Aliasing::Mark& mark) {
  const std::span<const uint64_t> effects = aliases_.effects_since(mark);
  const uint64_t header = uint64_t{state_of(entry)} << 32U | effects.size();
  for (size_t at = first_sibling; at < sibling_effects_.size(); at += 1 + static_cast<uint32_t>(sibling_effects_[at])) {
    if (sibling_effects_[at] == header && std::equal(effects.begin(), effects.end(), &sibling_effects_[at] + 1))
      return true;
  }
  if (sibling_effects_.size() - first_sibling < kSiblingWindowWords) {
    sibling_effects_.push_back(header);
    for (const uint64_t effect : effects) sibling_effects_.push_back(effect);
  }
  return false;
}

void Engine::extend(uint32_t depth, UnfoldingSize size, bool consistent) {
  if (depth == order_.size()) {
    finish(size, consistent);
    return;
  }
  if (joining_goal() && !language_.has_contradictory && depth + 1 < order_.size()) choose_tightest_call(depth);
  const uint32_t call = order_[depth];
  const std::span<const uint32_t> entries = candidates(call);
  const std::span<const Var> arguments = plan_->body->calls[call].arguments;
  const bool every_transition = subject_.valid();
  const size_t first_sibling = sibling_effects_.size();
  const Aliasing::Mark mark = aliases_.mark();
  budget_.tick(entries.size());
  // Most entries that do not fit show it by nil alone, which is cheaper to test than their facts are to apply and undo.
  const bool filters = entries.size() > 1 && !language_.has_contradictory;
  const Aliasing::Nullity known = filters ? aliases_.nullity_of(arguments) : Aliasing::Nullity();
  const auto may_fit = [&](uint32_t entry) { return !known.conflicts(entries_[entry].nullity); };
  const bool has_siblings = filters ? std::ranges::count_if(entries, may_fit) > 1 : entries.size() > 1;
  for (const uint32_t entry : entries) {
    if (!may_fit(entry)) continue;
    if (best_size_ && joining_goal() && !can_improve(depth, size + entries_[entry].size)) break;
    const bool fits = consistent && aliases_.apply(facts_of(entry), arguments);
    const bool wanted = fits ? every_transition || !has_siblings || !repeats_sibling(first_sibling, entry, mark)
                             : language_.has_contradictory;
    if (wanted) {
      chosen_[call] = entry;
      extend(depth + 1, size + entries_[entry].size, fits);
    }
    // The caller undoes what the last entry has added.
    if ((!consistent && !every_transition) || !has_siblings) break;
    aliases_.undo(mark);
  }
  sibling_effects_.resize(first_sibling);
}

/// Whether the goal can get a better witness than it has, with `size` spent on the calls up to `depth`.
bool Engine::can_improve(uint32_t depth, UnfoldingSize size) const {
  for (uint32_t later = depth + 1; later < order_.size(); ++later)
    size = size + entries_[candidates(order_[later]).front()].size;
  return smallest_ && size < *best_size_;
}

void Engine::finish(UnfoldingSize size, bool consistent) {
  Automaton* automaton = consistent ? language_.automaton : nullptr;
  if (automaton != nullptr) {
    budget_.tick(16);
    child_states_.clear();
    for (const uint32_t child : chosen_) child_states_.push_back(state_of(child));
  }
  const Step step{*plan_->body, child_states_, aliases_, joining_goal()};
  const State state = automaton == nullptr ? 0 : automaton->transition(step);
  const auto accepted = [&] { return automaton == nullptr || automaton->accepts(state, step); };
  if (joining_goal()) {
    if (!accepted()) return;
    best_size_ = size;
    best_children_ = chosen_;
    return;
  }

  const PredicateId predicate = plan_->rule.predicate;
  key_.assign({predicate.index, state});
  if (consistent) {
    aliases_.describe(plan_->body->free_count, key_);
  } else {
    key_.push_back(Aliasing::contradiction());
  }
  const uint32_t number = keys_.intern(key_);
  if (subject_.valid()) transitions_.push_back({plan_->rule, chosen_, number});
  if (number == entries_.size()) {
    entries_.push_back(
        {.nullity = Aliasing::nullity(facts_of(number)), .accepted = predicate == subject_ && accepted()});
    if (++tables_[predicate].known == kCrowd && can_inline_ && can_inline_(predicate)) throw Crowded(predicate);
  } else if (entries_[number].settled || entries_[number].size <= size) {
    return;
  }
  entries_[number].size = size;
  entries_[number].rule = plan_->rule.index;
  entries_[number].first_child = children_.size();
  children_.insert(children_.end(), chosen_.begin(), chosen_.end());
  queue_.push({size, number});
}

Derivation Engine::derivation() const {
  const auto rule_of = [&](uint32_t entry) { return RuleRef{predicate_of(entry), entries_[entry].rule}; };
  // Children are settled before their parents, so one sweep back marks what is used and one forward lists it.
  std::vector<uint32_t> node_of(entries_.size(), kNone);
  const auto children_of = [&](uint32_t entry) {
    return std::span(children_).subspan(entries_[entry].first_child, definitions_.rule(rule_of(entry)).calls.size());
  };
  size_t child_count = best_children_.size();
  for (const uint32_t child : best_children_) node_of[child] = 0;
  for (auto entry = settled_.rbegin(); entry != settled_.rend(); ++entry) {
    if (node_of[*entry] == kNone) continue;
    for (const uint32_t child : children_of(*entry)) node_of[child] = 0;
    child_count += children_of(*entry).size();
  }
  Derivation result;
  result.reserve_children(child_count);
  std::vector<uint32_t> nodes;
  const auto add = [&](RuleRef rule, std::span<const uint32_t> children) {
    budget_.tick();
    nodes.clear();
    for (const uint32_t child : children) nodes.push_back(node_of[child]);
    return result.add(rule, nodes);
  };
  for (const uint32_t entry : settled_) {
    if (node_of[entry] != kNone) node_of[entry] = add(rule_of(entry), children_of(entry));
  }
  add({}, best_children_);
  return result;
}

}  // namespace cairn::automata
