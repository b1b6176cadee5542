#include <algorithm>
#include <utility>

#include "infer/covering.hpp"
#include "infer/moves.hpp"

namespace cairn::infer {

namespace {

constexpr size_t kMostPlacements = 24;

/// Finds where the parameters of one nonterminal can go among those of another, those of the same field first.
class Placements {
 public:
  Placements(const Nonterminal& source, const Nonterminal& target)
      : source_(source.parameters), target_(target.parameters), current_(target_.size(), kNone) {
    current_[0] = 0;
    for (const bool inward : {false, true}) {
      if (std::ranges::count(source_, inward, &Parameter::inward) >
          std::ranges::count(target_, inward, &Parameter::inward))
        return;
    }
    place(1);
  }

  /// Each has, for each parameter of the target, one of the source or kNone.
  const std::vector<Vars>& all() const { return found_; }

 private:
  void place(uint32_t next) {
    if (next == source_.size()) found_.push_back(current_);
    for (const bool same_role : {true, false}) {
      for (size_t slot = 1; slot < target_.size() && next < source_.size() && found_.size() < kMostPlacements; ++slot) {
        if (current_[slot] != kNone || target_[slot].inward != source_[next].inward) continue;
        if ((target_[slot].role == source_[next].role) != same_role) continue;
        current_[slot] = next;
        place(next + 1);
        current_[slot] = kNone;
      }
    }
  }

  const std::vector<Parameter>& source_;
  const std::vector<Parameter>& target_;
  Vars current_;
  std::vector<Vars> found_;
};

class Merge {
 public:
  Merge(const Grammar& grammar, PredicateId source, PredicateId target, const Vars& placement, Budget& budget)
      : grammar_(grammar), source_(source), target_(target), placement_(placement), budget_(budget) {}

  std::optional<Grammar> result() {
    Nonterminal merged = grammar_[target_];
    const Nonterminal& source = grammar_[source_];
    const bool may_add = source.parameters.size() == merged.parameters.size() && source.intact == merged.intact;
    if (source.empty_case) {
      const Vars head = place(*source.empty_case, nullptr);
      const bool admitted = may_add ? admit_empty_case(merged.empty_case, head)
                                    : merged.empty_case && is_instance(*merged.empty_case, head);
      if (!admitted) return std::nullopt;
    }
    for (Clause& clause : merged.clauses) redirect(clause);
    for (Clause clause : source.clauses) {
      budget_.tick(8);
      redirect(clause);
      clause.head = place(clause.head, nullptr);
      const auto covers = [&](Clause& general) { return take_over(grammar_, general, clause, budget_); };
      if (may_add) {
        merged.clauses.push_back(std::move(clause));
      } else if (std::ranges::none_of(merged.clauses, covers)) {
        return std::nullopt;
      }
    }

    Grammar result = grammar_;
    result[source_] = {};
    result[target_] = std::move(merged);
    remove_covered(result, target_, budget_);
    if (result[target_].clauses.size() == source.clauses.size() + grammar_[target_].clauses.size()) return std::nullopt;
    for (const PredicateId id : result.ids()) {
      bool calls_target = false;
      for (Clause& clause : result[id].clauses) calls_target |= redirect(clause);
      if (calls_target && id != target_) remove_covered(result, id, budget_);
    }
    return result;
  }

 private:
  /// The terms of a call in `caller`, or else those of a head.
  Vars place(const Vars& terms, Clause* caller) const {
    Vars placed;
    for (size_t slot = 0; slot < placement_.size(); ++slot) {
      if (placement_[slot] != kNone) {
        placed.push_back(terms[placement_[slot]]);
      } else if (grammar_[target_].parameters[slot].inward) {
        placed.push_back(caller != nullptr ? caller->variable_count++ : kUnobserved);
      } else {
        placed.push_back(kNil);
      }
    }
    return placed;
  }

  /// Whether the clause calls the target then.
  bool redirect(Clause& clause) const {
    for (Call& call : clause.calls) {
      if (call.predicate == source_) call = {target_, place(call.arguments, &clause)};
    }
    return std::ranges::count(clause.calls, target_, &Call::predicate) > 0;
  }

  const Grammar& grammar_;
  PredicateId source_;
  PredicateId target_;
  const Vars& placement_;
  Budget& budget_;
};

}  // namespace

void propose_merges(const Grammar& grammar, PredicateId source, PredicateId target, const Proposals& propose,
                    Budget& budget) {
  const Nonterminal& from = grammar[source];
  const Nonterminal& to = grammar[target];
  budget.tick();
  if (from.is_top() || to.is_top() || (from.intact && !to.intact)) return;
  if (std::ranges::find_first_of(from.clauses, to.clauses, {}, &Clause::record, &Clause::record) == from.clauses.end())
    return;
  const Placements placements(from, to);
  for (const Vars& placement : placements.all()) {
    if (std::optional<Grammar> merged = Merge(grammar, source, target, placement, budget).result())
      propose(std::move(*merged));
  }
}

}  // namespace cairn::infer
