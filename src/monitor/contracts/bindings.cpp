#include "monitor/contracts/bindings.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "smt/arithmetic.hpp"

namespace cairn::monitor {

namespace {

constexpr uint64_t kStepsOfSolver = 50'000;

[[noreturn]] void refuse_large_number() { throw GiveUp("it computes a number that needs more than 64 bits"); }

/// Drops each condition with an unknown that can be chosen to satisfy all of its conditions, such as one that has only
/// upper bounds. That leaves nothing of most contracts.
void drop_those_with_free_unknowns(std::vector<Bindings::Condition>& open, Budget& budget) {
  struct Uses {
    uint32_t all = 0;
    bool is_bounded_above = false;
    bool is_bounded_below = false;
  };
  for (size_t before = SIZE_MAX; !open.empty() && open.size() < before;) {
    before = open.size();
    budget.tick(before);
    absl::flat_hash_map<Var, Uses> uses;
    for (const auto& [terms, constant, relation] : open) {
      for (const auto& [variable, coefficient] : terms) {
        Uses& own = uses[variable];
        ++own.all;
        own.is_bounded_above |= relation == Relation::equal || (relation == Relation::at_most && coefficient > 0);
        own.is_bounded_below |= relation == Relation::equal || (relation == Relation::at_most && coefficient < 0);
      }
    }
    std::erase_if(open, [&](const Bindings::Condition& condition) {
      return std::ranges::any_of(condition.terms, [&](const Monomial& term) {
        const Uses& own = uses[term.variable];
        return !own.is_bounded_above || !own.is_bounded_below || (own.all == 1 && std::abs(term.coefficient) == 1);
      });
    });
  }
}

}  // namespace

// Values stay within 64 bits and a sign, so no product overflows.
Bindings::Condition Bindings::reduced(const Condition& condition) const {
  Condition rest{{}, condition.constant, condition.relation};
  for (const auto& [number, coefficient] : condition.terms) {
    if (bindings_[number].is_known) {
      if (__builtin_add_overflow(rest.constant, coefficient * bindings_[number].value, &rest.constant))
        refuse_large_number();
    } else if (auto* same = std::ranges::find(rest.terms, number, &Monomial::variable); same == rest.terms.end()) {
      rest.terms.push_back({number, coefficient});
    } else if (same->coefficient = checked_add(same->coefficient, coefficient); same->coefficient == 0) {
      rest.terms.erase(same);
    }
  }
  return rest;
}

Bindings::Truth Bindings::settle(const Condition& condition) {
  const auto [terms, sum, relation] = reduced(condition);
  if (terms.empty()) {
    const bool holds = relation == Relation::equal ? sum == 0 : relation == Relation::distinct ? sum != 0 : sum <= 0;
    return holds ? Truth::yes : Truth::no;
  }
  if (terms.size() > 1 || relation != Relation::equal) return Truth::open;
  const int64_t factor = terms[0].coefficient;
  if (std::abs(factor) != 1 && sum % factor != 0) return Truth::no;
  const Number value = std::abs(factor) == 1 ? -sum * factor : -sum / factor;
  if (value > UINT64_MAX || value < -Number{UINT64_MAX}) refuse_large_number();
  uint32_t target = kNone;
  for (const Monomial& term : condition.terms) {
    if (condition.constant == 0 && bindings_[term.variable].is_known) target = bindings_[term.variable].target;
  }
  unify(terms[0].variable, value, target);
  return Truth::yes;
}

bool Bindings::impose(const Condition& condition) {
  const Truth truth = settle(condition);
  if (truth == Truth::open) waiting_.push_back(condition);
  return truth != Truth::no;
}

bool Bindings::propagate(Budget& budget) {
  const auto is_false = [&](const Condition& condition) { return settle(condition) == Truth::no; };
  for (size_t known = SIZE_MAX; std::exchange(known, trail_.size()) != trail_.size();) {
    budget.tick(waiting_.size());
    if (std::any_of(waiting_.begin(), waiting_.end(), is_false) ||
        std::any_of(waiting_.rbegin(), waiting_.rend(), is_false))
      return false;
  }
  return true;
}

bool Bindings::is_satisfiable(Budget& budget) {
  if (!propagate(budget)) return false;
  std::vector<Condition> open;
  for (const Condition& condition : waiting_) {
    if (Condition rest = reduced(condition); !rest.terms.empty()) open.push_back(std::move(rest));
  }
  drop_those_with_free_unknowns(open, budget);
  if (open.empty()) return true;
  budget.tick(kStepsOfSolver);
  smt::Conjunction facts;
  for (const auto& [terms, constant, relation] : open) {
    if (constant > INT64_MAX || constant <= INT64_MIN) refuse_large_number();
    LinearTerm sum = LinearTerm::number(static_cast<int64_t>(constant));
    for (const auto& [number, coefficient] : terms) sum.add(number, coefficient);
    facts.push_back({sum, relation});
  }
  return smt::Arithmetic(budget).solve(facts).has_value();
}

void Bindings::undo_to(Mark mark) {
  for (; trail_.size() > mark.trail; trail_.pop_back()) bindings_[trail_.back()] = {};
  bindings_.resize(mark.bindings);
  waiting_.resize(mark.waiting);
}

}  // namespace cairn::monitor
