#include "smt/mirror.hpp"

#include <algorithm>

namespace cairn::smt {

void Mirror::start_over() { keep_scopes(0); }

void Mirror::forget_scopes() {
  unseen_.clear();
  scopes_.clear();
  rewind({});
}

void Mirror::open_scope() {
  scopes_.push_back(
      {told_.size(), seen_terms_.size(), seen_symbols_.size(), loaded_axioms_.size(), axioms_considered_});
  push();
}

void Mirror::keep_scopes(uint32_t kept) {
  if (kept == scopes_.size()) return;
  pop(count(scopes_) - kept);
  rewind(scopes_[kept]);
  scopes_.resize(kept);
}

void Mirror::rewind(const Extent& extent) {
  told_.resize(extent.facts);
  seen_terms_.shrink(extent.terms);
  seen_symbols_.shrink(extent.symbols);
  loaded_axioms_.shrink(extent.axioms);
  axioms_considered_ = extent.axioms_considered;
}

void Mirror::follow(const Path& path, Term goal) {
  const std::vector<Path::Point>& points = path.points();
  size_t shared = std::min(told_.size(), points.size());
  while (shared > 0 && told_[shared - 1] != points[shared - 1]) --shared;
  uint32_t kept = count(scopes_);
  for (size_t facts = told_.size(); facts > shared; facts = scopes_[kept].facts) --kept;
  keep_scopes(kept);
  // Axioms go below the new scopes, where they stay longer.
  for (; indexed_axioms_ < terms_.axioms().size(); ++indexed_axioms_) {
    for (const auto& key : terms_.axioms()[indexed_axioms_].keys) {
      for (const Symbol symbol : key) axioms_with_[symbol].push_back(indexed_axioms_);
    }
  }
  while (axioms_considered_ < indexed_axioms_) consider(axioms_considered_++);
  if (scopes_.empty()) {
    load_axioms();
    open_scope();
  }
  for (size_t i = told_.size(); i < points.size(); ++i) {
    if (path[points[i]].role != Path::Role::lemma) unseen_.push_back(path[points[i]].formula);
  }
  unseen_.push_back(goal);
  load_axioms();
  while (told_.size() < points.size()) {
    const Path::Fact& fact = path[points[told_.size()]];
    if (fact.role == Path::Role::condition) open_scope();
    if (fact.role != Path::Role::lemma) tell(fact.formula);
    told_.push_back(points[told_.size()]);
  }
}

void Mirror::consider(uint32_t index) {
  const Axiom& axiom = terms_.axioms()[index];
  const auto met = [&](const std::vector<Symbol>& key) {
    return std::ranges::all_of(key, [&](Symbol symbol) { return seen_symbols_.has(symbol.index); });
  };
  if (loaded_axioms_.has(index) || !(axiom.keys.empty() || std::ranges::any_of(axiom.keys, met))) return;
  loaded_axioms_.add(index);
  tell(axiom.formula);
  unseen_.push_back(axiom.formula);
}

void Mirror::load_axioms() {
  while (!unseen_.empty()) {
    const Term term = unseen_.back();
    unseen_.pop_back();
    if (!seen_terms_.add(term.index)) continue;
    const Terms::Node& node = terms_[term];
    unseen_.insert(unseen_.end(), node.arguments.begin(), node.arguments.end());
    if (node.op != Op::apply || !seen_symbols_.add(node.data)) continue;
    for (const uint32_t index : axioms_with_[Symbol{node.data}]) consider(index);
  }
}

}  // namespace cairn::smt
