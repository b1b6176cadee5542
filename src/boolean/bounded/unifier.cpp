#include "boolean/bounded/unifier.hpp"

#include <algorithm>
#include <utility>

namespace cairn::boolean {

using namespace tree;

namespace {

/// Unfoldings in a row that match nothing, beyond one for each call that is waiting.
constexpr uint32_t kMostIdleUnfoldings = 6;
constexpr uint32_t kLongestWay = 1000;

enum Rank : unsigned { kKnownCell, kQuantifier, kAlternatives, kUnknownCell, kKnownCall, kUnknownCall, kUnmatchable };

}  // namespace

Refiner::Unifier::Unifier(Refiner& owner, const Obligation& obligation)
    : owner_(owner),
      terms_(owner.terms_),
      obligation_(obligation),
      heap_(owner.heap_of(obligation)),
      used_(heap_.entries.size()) {
  for (const SymbolicHeap::Entry& entry : heap_.entries) free_.push_back(owner.solver.holds(entry.guard));
}

Refiner::Unifier::Outcome Refiner::Unifier::run() {
  if (search(obligation_.formula, 0)) return Outcome::refined;
  return stuck_ ? Outcome::stuck : Outcome::met;
}

/// The same way leads to the same terms in each search, so that an instance is known when it comes up again.
Term Refiner::Unifier::opened(Term formula) {
  Term& body = owner_.opened_[{formula, depth_}];
  TermList unknowns;
  Problem& problem = owner_.problem_;
  if (!body.valid())
    body = terms_.is(formula, Op::call) ? problem.split_cells(problem.unfold(formula))
                                        : problem.open(formula, true, unknowns);
  return body;
}

/// Moves the plain conjuncts to the facts, and solves equations for unknowns. False if a conjunct fails in the model.
bool Refiner::Unifier::settle(Term& formula) {
  for (bool changed = true; std::exchange(changed, false);) {
    TermList kept;
    Substitution binding;
    for (const Term conjunct : terms_.conjuncts(formula)) {
      owner_.budget_.tick(8);
      const Node& node = terms_[conjunct];
      if (node.is_plain()) {
        if (!owner_.solver.holds(facts_.emplace_back(conjunct))) return false;
        continue;
      }
      const bool opens = node.op == Op::exists;
      kept.push_back(opens ? opened(conjunct) : conjunct);
      changed |= opens;
      for (const Term unknown :
           node.spatial || node.quantified || !binding.empty() ? TermList() : terms_.unknowns(conjunct)) {
        const Term value = terms_.solve_for(unknown, conjunct);
        if (!value.valid()) continue;
        binding[unknown] = value;
        kept.pop_back();
        advanced_ = changed = true;
        break;
      }
    }
    formula = terms_.bind(terms_.all(kept), std::move(binding));
  }
  return true;
}

unsigned Refiner::Unifier::rank_of(Term part) const {
  const Node& node = terms_[part];
  const auto is_known = [&](Term argument) { return !terms_[argument].open; };
  if (node.op == Op::points_to) return is_known(node.arguments[0]) ? kKnownCell : kUnknownCell;
  if (node.op == Op::call) return node.arguments.empty() || is_known(node.arguments[0]) ? kKnownCall : kUnknownCall;
  return node.op == Op::exists ? kQuantifier : node.op == Op::disjunction ? kAlternatives : kUnmatchable;
}

bool Refiner::Unifier::search(Term formula, uint32_t idle) {
  if (depth_ >= kLongestWay) throw GiveUp("matching a formula with a heap is nested too deeply");
  const size_t facts_before = facts_.size();
  const bool advanced_before = advanced_;
  bool refined = false;
  if (settle(formula)) {
    TermList conditions;
    TermList spatial;
    for (const Term conjunct : terms_.conjuncts(formula))
      (terms_[conjunct].spatial ? spatial : conditions).push_back(conjunct);
    const Term whole = terms_.all(spatial);
    TermList parts{whole};
    if (terms_.is(whole, Op::separate)) parts.assign(terms_[whole].arguments.begin(), terms_[whole].arguments.end());
    const auto chosen = std::ranges::min_element(parts, {}, [&](Term part) { return rank_of(part); });
    const auto cells = std::ranges::count_if(parts, [&](Term part) { return terms_.is(part, Op::points_to); });
    ++depth_;
    if (rank_of(*chosen) == kUnmatchable) {
      refined = finish(terms_.all(conditions), whole);
    } else if (cells <= std::ranges::count(free_, true)) {
      advanced_ = true;
      refined = take_step(parts, chosen - parts.begin(), terms_.all(conditions), idle);
    }
    --depth_;
  }
  facts_.resize(facts_before);
  advanced_ = advanced_before;
  return refined;
}

bool Refiner::Unifier::take_step(TermList parts, size_t chosen, Term conditions, uint32_t idle) {
  const Term part = parts[chosen];
  const Node& node = terms_[part];
  const auto go_on_with = [&](Term replacement, Term condition, uint32_t idle_then) {
    owner_.budget_.tick(16 + 2 * parts.size());
    parts[chosen] = replacement;
    return search(terms_.all(std::array{conditions, condition, terms_.separate(parts)}), idle_then);
  };
  if (node.op == Op::disjunction)
    return std::ranges::any_of(node.arguments, [&](Term alternative) { return go_on_with(alternative, kTrue, idle); });
  for (size_t i = 0; node.op != Op::exists && i < free_.size(); ++i) {
    const Term fits = free_[i] ? owner_.problem_.describes(part, heap_.entries[i].atom) : kFalse;
    if (fits == kFalse || (terms_[fits].is_plain() && !owner_.solver.holds(fits))) continue;
    free_[i] = false, used_[i] = true;
    const bool refined = go_on_with(kEmp, terms_.both(heap_.entries[i].guard, fits), 0);
    free_[i] = true, used_[i] = false;
    if (refined) return true;
  }
  if (node.op == Op::exists) return go_on_with(opened(part), kTrue, idle);
  const size_t waiting = std::min<size_t>(parts.size(), kMostIdleUnfoldings);
  return node.op == Op::call && idle < kMostIdleUnfoldings + waiting && go_on_with(opened(part), kTrue, idle + 1);
}

/// What cannot be matched is denied on the rest of the heap, without a look at whether it holds there.
bool Refiner::Unifier::finish(Term conditions, Term spatial) {
  const bool is_matched = spatial == kTrue || spatial == kEmp;
  const bool has_more =
      std::ranges::count(free_, true) > 0 || (!heap_.unnamed.empty() && owner_.solver.holds(heap_.unnamed[0]));
  if (spatial == kEmp && has_more) return false;
  if (!advanced_ && (!is_matched || conditions != kTrue)) {
    stuck_ = true;
    return false;
  }
  const Term rest = terms_.both(conditions, spatial);
  TermList key = facts_;
  key.insert(key.end(), {obligation_.switch_on, rest});
  if (!owner_.instances_.insert({std::move(key), used_}).second) return false;
  SymbolicHeap left_over = heap_;
  for (size_t i = 0; i < used_.size(); ++i) left_over.entries[i].guard = used_[i] ? kFalse : left_over.entries[i].guard;
  for (const Term term : owner_.atoms_of(obligation_)) owner_.add_to_pool(term);
  // Where the unknowns are in conditions alone, those become an obligation of their own.
  const TermList unknowns = terms_.unknowns(rest);
  const Term claim = terms_.unknowns(spatial).empty() ? terms_.both(terms_.exists(unknowns, conditions), spatial)
                                                      : terms_.exists(unknowns, rest);
  const Term holds = owner_.encoder.encode(claim, owner_.encoder.add(std::move(left_over)), false);
  owner_.require(obligation_, terms_.negation(terms_.both(terms_.all(facts_), holds)));
  return true;
}

}  // namespace cairn::boolean
