#include "infer/covering.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace cairn::infer {

namespace {

/// Only the clauses with the most calls are asked to cover the others, which would otherwise take quadratic time.
constexpr size_t kMostCoverers = 48;

bool bind_terms(Vars& values, const Vars& general, const Vars& special) {
  for (size_t i = 0; i < general.size(); ++i) {
    if (special[i] == kUnobserved) continue;
    Var& value = values[general[i]];
    if (value != kNone && value != special[i]) return false;
    value = special[i];
  }
  return true;
}

class CoveringSearch {
 public:
  CoveringSearch(const Grammar& grammar, const Clause& general, const Clause& special, EmptyCalls empty_calls,
                 Budget& budget)
      : grammar_(grammar), general_(general), special_(special), empty_calls_(empty_calls), budget_(budget) {}

  std::optional<Covering> run() {
    Vars values(general_.variable_count, kNone);
    values[kNil] = kNil;
    if (!bind_terms(values, general_.cell, special_.cell) || !bind_terms(values, general_.head, special_.head))
      return std::nullopt;
    result_.partner.resize(general_.calls.size());
    if (!place_call(0, 0, special_.calls.size(), values)) return std::nullopt;
    return std::move(result_);
  }

 private:
  /// `taken` has a bit for each call of the special clause that has a partner, and `open` counts the others.
  bool place_call(size_t index, uint64_t taken, size_t open, const Vars& values) {
    budget_.tick(2);
    if (general_.calls.size() - index < open) return false;
    if (index == general_.calls.size()) return settle(values);
    const Call& call = general_.calls[index];
    const Var root = values[call.arguments[0]];
    for (uint32_t other = 0; other < special_.calls.size(); ++other) {
      const Call& candidate = special_.calls[other];
      if ((taken >> other & 1U) != 0 || (root != kNone && root != candidate.arguments[0])) continue;
      Vars extended = values;
      result_.partner[index] = other;
      if (candidate.predicate == call.predicate && bind_terms(extended, call.arguments, candidate.arguments) &&
          place_call(index + 1, taken | uint64_t{1} << other, open - 1, extended))
        return true;
      if (general_.record.valid()) return false;  // A field owns one subtree. Variables may be aliases.
    }
    result_.partner[index] = kNone;
    if (empty_calls_ == EmptyCalls::any) return place_call(index + 1, taken, open, values);
    if (!grammar_[call.predicate].empty_case) return false;
    const Vars& head = *grammar_[call.predicate].empty_case;
    const size_t before = equations_.size();
    for (size_t i = 0; i < head.size(); ++i) {
      const size_t first = std::ranges::find(head, head[i]) - head.begin();
      equations_.push_back({call.arguments[i], head[i] == kNil ? kNil : call.arguments[first]});
    }
    if (place_call(index + 1, taken, open, values)) return true;
    equations_.resize(before);
    return false;
  }

  /// Whether the equations of the empty calls have a solution.
  bool settle(Vars values) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto& [left, right] : equations_) {
        if (values[left] == values[right]) continue;
        if (values[left] != kNone && values[right] != kNone) return false;
        values[left] = values[right] = std::min(values[left], values[right]);
        changed = true;
      }
    }
    result_.values = std::move(values);
    return true;
  }

  const Grammar& grammar_;
  const Clause& general_;
  const Clause& special_;
  EmptyCalls empty_calls_;
  Budget& budget_;
  std::vector<VarPair> equations_;
  Covering result_;
};

}  // namespace

std::optional<Covering> find_covering(const Grammar& grammar, const Clause& general, const Clause& special,
                                      EmptyCalls empty_calls, Budget& budget) {
  budget.tick();
  if (general.record != special.record || general.calls.size() < special.calls.size()) return std::nullopt;
  return CoveringSearch(grammar, general, special, empty_calls, budget).run();
}

bool take_over(const Grammar& grammar, Clause& general, const Clause& special, Budget& budget) {
  const std::optional<Covering> covering = find_covering(grammar, general, special, EmptyCalls::as_defined, budget);
  if (!covering) return false;
  for (const Use& use : special.uses) {
    uint64_t empty_calls = 0;
    for (size_t i = 0; i < general.calls.size(); ++i) {
      const uint32_t partner = covering->partner[i];
      empty_calls |= (partner == kNone ? 1U : use.empty_calls >> partner & 1U) << i;
    }
    general.uses.push_back({use.origin, empty_calls, use.times});
  }
  return true;
}

bool is_instance(const Vars& general, const Vars& special) {
  Vars values(*std::ranges::max_element(general) + 1, kNone);
  values[kNil] = kNil;
  return bind_terms(values, general, special);
}

bool admit_empty_case(std::optional<Vars>& known, const Vars& head) {
  if (!known || is_instance(head, *known)) known = head;
  return is_instance(*known, head);
}

void remove_covered(Grammar& grammar, PredicateId id, Budget& budget) {
  std::multimap<size_t, Clause, std::greater<>> by_calls;
  for (Clause& clause : std::exchange(grammar[id].clauses, {}))
    by_calls.emplace(clause.calls.size(), std::move(clause));
  std::vector<Clause>& kept = grammar[id].clauses;
  for (auto& entry : by_calls) {
    Clause& clause = entry.second;
    const auto covers = [&](Clause& general) { return take_over(grammar, general, clause, budget); };
    if (std::ranges::any_of(std::span(kept).first(std::min(kept.size(), kMostCoverers)), covers)) continue;
    if (kept.size() < kMostCoverers)
      std::erase_if(kept, [&](const Clause& special) { return take_over(grammar, clause, special, budget); });
    kept.push_back(std::move(clause));
  }
  for (Clause& clause : kept) gather(clause.uses);
}

}  // namespace cairn::infer
