#include "match/empty_cases.hpp"

#include <algorithm>

namespace cairn::match {

/// Combines the patterns of one rule's callees, each combination once.
class EmptyCases::Join {
 public:
  Join(EmptyCases& owner, RuleRef rule, Budget& budget)
      : owner_(&owner),
        rule_(rule),
        body_(&owner.definitions_.rule(rule)),
        budget_(&budget),
        seen_(body_->calls.size()) {
    frame_.emplace_back();
    while (frame_.size() < body_->variables.size()) frame_.push_back(store_.fresh());
    viable_ = !store_.assume(*body_, frame_.data());
    for (const Call& call : body_->calls) {
      std::vector<Term>& terms = arguments_.emplace_back();
      for (const Var argument : call.arguments) terms.push_back(frame_[argument]);
    }
  }

  /// Whether there was anything new to combine.
  bool run() {
    std::vector<size_t> sizes;
    sizes.reserve(body_->calls.size());
    for (const Call& call : body_->calls) sizes.push_back(owner_->tables_[call.predicate].patterns.size());
    if (!viable_ || (started_ && sizes == seen_)) return false;
    if (sizes.empty()) record();
    // The first call with a new pattern splits the new combinations into disjoint sets.
    for (size_t first_new = 0; first_new < sizes.size(); ++first_new) {
      ranges_.clear();
      for (size_t call = 0; call < sizes.size(); ++call) {
        ranges_.emplace_back(call == first_new ? seen_[call] : 0, call < first_new ? seen_[call] : sizes[call]);
      }
      if (std::ranges::all_of(ranges_, [](const auto& range) { return range.first < range.second; })) combine();
    }
    seen_ = std::move(sizes);
    started_ = true;
    return true;
  }

 private:
  void combine() {
    std::vector<std::pair<size_t, Store::Mark>> chosen{{ranges_[0].first, store_.mark()}};
    while (!chosen.empty()) {
      budget_->tick(4);
      const size_t call = chosen.size() - 1;
      store_.undo(chosen.back().second);
      const size_t index = chosen.back().first++;
      if (index == ranges_[call].second) {
        chosen.pop_back();
      } else if (store_.apply(owner_->tables_[body_->calls[call].predicate].patterns[index], arguments_[call])) {
        if (chosen.size() == ranges_.size()) {
          record();
        } else {
          chosen.emplace_back(ranges_[call + 1].first, store_.mark());
        }
      }
    }
  }

  void record() {
    budget_->tick(32);
    Pattern pattern = store_.project(std::span(frame_).subspan(1, body_->free_count));
    Words key{rule_.predicate.index};
    pattern.encode(key);
    const uint32_t known = owner_->known_.size();
    if (owner_->known_.intern(key) == known) owner_->tables_[rule_.predicate].patterns.push_back(std::move(pattern));
  }

  EmptyCases* owner_;
  RuleRef rule_;
  const Formula* body_;
  Budget* budget_;
  Store store_;
  std::vector<Term> frame_;
  std::vector<std::vector<Term>> arguments_;
  std::vector<size_t> seen_;
  std::vector<std::pair<size_t, size_t>> ranges_;
  bool viable_ = false;
  bool started_ = false;
};

const std::vector<Pattern>& EmptyCases::of(PredicateId predicate, Budget& budget) {
  if (tables_[predicate].complete) return tables_[predicate].patterns;
  std::vector<PredicateId> needed{predicate};
  std::vector<Join> joins;
  for (size_t next = 0; next < needed.size(); ++next) {
    const std::vector<Formula>& rules = definitions_.predicates[needed[next]].rules;
    for (uint32_t index = 0; index < rules.size(); ++index) {
      if (!rules[index].cells.empty()) continue;
      joins.emplace_back(*this, RuleRef{needed[next], index}, budget);
      for (const Call& call : rules[index].calls) {
        if (!tables_[call.predicate].complete && std::ranges::count(needed, call.predicate) == 0)
          needed.push_back(call.predicate);
      }
    }
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto join = joins.rbegin(); join != joins.rend(); ++join) changed |= join->run();
  }
  for (const PredicateId id : needed) tables_[id].complete = true;
  return tables_[predicate].patterns;
}

}  // namespace cairn::match
