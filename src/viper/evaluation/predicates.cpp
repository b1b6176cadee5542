#include "viper/evaluation/predicates.hpp"

#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

namespace {

/// A body may hold `unfolding`s of its own. From this depth on only their permissions are inhaled.
constexpr size_t kDeepestFacts = 3;
/// From this depth on their values are unknown.
constexpr size_t kDeepestUnfolding = 6;

}  // namespace

Term Predicates::instance(const Member& predicate, Term snapshot, TermSpan arguments) {
  return terms_.apply(theory_.predicate(predicate).instance, joined(std::array{snapshot}, arguments));
}

Claim Predicates::predicate_claim(const Node& access, const Context& context) {
  Claim claim{&resource_of(access[0]), values(access[0].children, context)};
  claim.size = evaluator_.assertions.amount_value(access[1], context, claim.wildcard);
  check(amounts_.positive(claim.size), context, "permission.not.positive", access[1]);
  return claim;
}

Context Predicates::body_context(const Claim& claim, const Context& context, Store& store) {
  const Member& predicate = theory_.program.members[claim.resource->number];
  store = store_of(predicate, claim.location);
  // The predicate's own check may rest on the function at hand, which therefore cannot rest on it.
  const bool circular = in_own_group(predicate) && unfoldings_.size() <= 1;
  if (context.checked && in_own_group(predicate) && !circular)
    theory_.trusted_early.emplace_back(evaluator_.member, &predicate);
  return {.store = &store,
          .heap = context.heap,
          .blame = context.blame,
          .checked = context.checked && (circular || theory_.checked_whole.contains(&predicate)),
          .exact = context.exact,
          .scaled = context.scaled || claim.wildcard || claim.size != theory_.one,
          .unbounded = context.unbounded};
}

void Predicates::fold(const Node& access, const Context& context, Heap& heap) {
  const Member& predicate = *access[0].member;
  const PredicateSymbols& symbols = theory_.predicate(predicate);
  const Claim claim = predicate_claim(access, context);
  Store store;
  const auto [slots, claims] =
      evaluator_.assertions.put_away(predicate.body, symbols.layout, body_context(claim, context, store),
                                     {.heap = &heap, .scale = claim.size, .wildcard = claim.wildcard});
  permissions_.sweep(heap);
  const Term snapshot =
      terms_.apply(symbols.snapshot, symbols.layout.slot_of_map.empty() ? slots : joined(slots, claim.location));
  for (size_t slot = symbols.layout.slot_of_map.size(); slot < slots.size(); ++slot) {
    reasoner_.assume(terms_.equal(terms_.apply(symbols.slots[slot], {snapshot}), slots[slot]));
  }
  for (const Claim& part : claims) {
    const uint32_t slot = symbols.layout.slot_of_map.at(part.resource->number);
    reasoner_.assume(permissions_.agreement(*part.resource, terms_.both(part.guard, permissions_.covers(part)),
                                            terms_.apply(symbols.slots[slot], {snapshot}), slots[slot]));
  }
  reasoner_.assume(terms_.apply(symbols.opened, {snapshot}));
  permissions_.gain(heap, claim, snapshot, true);
}

void Predicates::unfold(const Node& access, const Context& context, Heap& heap, bool permissions_only) {
  const Member& predicate = *access[0].member;
  const PredicateSymbols& symbols = theory_.predicate(predicate);
  const Claim claim = predicate_claim(access, context);
  const Demand needed = demand_to_read(context, access[0]);
  permissions_.tidy(heap);
  footprints_.borrow(claim, footprints_.borrowers_of(heap));
  const Term snapshot = context.exact ? permissions_.lose(heap, claim, needed)
                                      : permissions_.read(heap, *claim.resource, claim.location, needed);
  const bool folded_here = terms_.is_application_of(snapshot, symbols.snapshot);
  TermList slots;
  TermList used;
  for (size_t slot = 0; slot < symbols.slots.size(); ++slot) {
    slots.push_back(folded_here ? terms_[snapshot].arguments[slot] : terms_.apply(symbols.slots[slot], {snapshot}));
    used.push_back(slot < symbols.layout.slot_of_map.size() ? slots.back()
                                                            : theory_.absent(symbols.layout.sorts[slot]));
  }
  Store store;
  unfoldings_.push_back(&predicate);
  evaluator_.assertions.inhale(
      {predicate.body}, body_context(claim, context, store),
      {.heap = &heap,
       .permissions_only = permissions_only,
       .scale = claim.size,
       .wildcard = claim.wildcard,
       .layout = &symbols.layout,
       .slots = &slots,
       .used_slots = &used,
       .outer_instance = theory_.nesting() != nullptr ? instance(predicate, snapshot, claim.location) : Term()});
  unfoldings_.pop_back();

  if (!folded_here && !is_two_sided(*predicate.body)) {
    if (!symbols.layout.slot_of_map.empty()) used = joined(used, claim.location);
    reasoner_.assume(terms_.equal(snapshot, terms_.apply(symbols.snapshot, used)));
  }
  if (!permissions_only) reasoner_.assume(terms_.apply(symbols.opened, {snapshot}));
}

Term Predicates::unfolding(const Node& node, const Context& context) {
  const Member* predicate = node[0][0].member;
  const auto repeats = std::ranges::count(unfoldings_, predicate);
  if (repeats > 2 || unfoldings_.size() >= kDeepestUnfolding) {
    return reasoner_.fresh("unfolding", sort_of(node.type, context));
  }
  const bool permissions_only = context.in_trigger || repeats > 1 || unfoldings_.size() >= kDeepestFacts;
  Heap heap = *context.heap;
  Context inside = context;
  inside.exact = context.exact && !context.scaled;
  unfold(node[0], inside, heap, permissions_only);
  // In an exhale, `perm` goes on seeing what is left. There the predicate is opened only if it is still held.
  Heap remaining;
  if (context.remaining != nullptr && asks_for_amounts(node[1])) {
    remaining = *context.remaining;
    inside.checked = false;
    const Claim claim = predicate_claim(node[0], inside);
    const Term have = permissions_.amount(remaining, *claim.resource, claim.location);
    if (reasoner_.holds(claim.wildcard ? amounts_.positive(have) : amounts_.at_least(have, claim.size))) {
      unfold(node[0], inside, remaining, true);
    } else if (!reasoner_.holds(terms_.negation(amounts_.positive(have)))) {
      give_up_at(node, "'perm' under the 'unfolding' of a predicate that is partly exhaled");
    }
    inside.checked = context.checked;
    inside.remaining = &remaining;
  }
  inside.heap = &heap;
  return value(node[1], inside);
}

}  // namespace cairn::viper
