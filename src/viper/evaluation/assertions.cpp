#include "viper/evaluation/assertions.hpp"

#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

void Assertions::check_exhaled_side(const Nodes& clauses, const Context& context) {
  if (!context.checked || std::ranges::none_of(clauses, [](const Node* clause) { return is_two_sided(*clause); }))
    return;
  reasoner_.aside(kTrue, [&] {
    Heap empty;
    inhale(clauses, context, {.heap = &empty, .exhaled_side = true});
  });
}

void Assertions::inhale(const Nodes& clauses, Context context, Transfer transfer) {
  transfer.inhaling = true;
  context.exhaling = transfer.exhaled_side;
  context.heap = transfer.heap;
  context.remaining = nullptr;
  permissions_.tidy(*transfer.heap);
  if (transfer.layout != nullptr) {
    for (const auto& [resource, slot] : transfer.layout->slot_of_map) {
      permissions_.expect_values(*transfer.heap, theory_.resource(resource), (*transfer.slots)[slot]);
    }
  }
  transfer_clauses(clauses, context, transfer);
}

void Assertions::exhale(const Nodes& clauses, Context context, Transfer transfer) {
  const bool changes = transfer.heap != nullptr && !std::ranges::all_of(clauses, &Node::pure);
  if (changes) permissions_.tidy(*transfer.heap);
  context.exhaling = transfer.mode != Demand::Mode::assume;
  if (!context.checked && transfer.mode == Demand::Mode::prove) context.checked = needs_check_at_use(clauses);
  // Expressions read the heap as it was at the start.
  Heap before = changes ? *transfer.heap : Heap();
  if (changes && (footprints_.may_borrow(transfer.heap) || footprints_.may_borrow(transfer.copy))) {
    transfer.borrowers = {transfer.heap, &before};
    if (transfer.copy != nullptr) transfer.borrowers.push_back(transfer.copy);
  }
  if (transfer.heap != nullptr) context.heap = changes ? &before : transfer.heap;
  if (transfer.heap != nullptr) context.remaining = transfer.mode == Demand::Mode::assume ? nullptr : transfer.heap;
  if (transfer.layout == nullptr) return transfer_clauses(clauses, context, transfer);
  for (const Sort sort : transfer.layout->sorts) transfer.slots->push_back(theory_.absent(sort));
  transfer_clauses(clauses, context, transfer);
  for (const auto& [resource, slot] : transfer.layout->slot_of_map) {
    (*transfer.slots)[slot] = permissions_.map_of(*context.heap, theory_.resource(resource));
  }
}

Assertions::Contents Assertions::put_away(Node* assertion, const Layout& layout, const Context& context,
                                          Transfer transfer) {
  Contents contents;
  transfer.layout = &layout;
  transfer.slots = &contents.slots;
  transfer.claims = &contents.claims;
  exhale({assertion}, context, transfer);
  if (!layout.two_sided) return contents;
  // The inhaled side may name locations that stay behind, and whose values can still change.
  for (const auto& [number, slot] : layout.slot_of_map) {
    const Resource& resource = theory_.resource(number);
    const Term whole = std::exchange(contents.slots[slot], reasoner_.fresh("given", resource.map));
    for (const Claim& claim : contents.claims) {
      if (claim.resource != &resource) continue;
      const Term given = terms_.both(claim.guard, permissions_.covers(claim));
      reasoner_.assume(permissions_.agreement(resource, given, contents.slots[slot], whole));
    }
  }
  return contents;
}

void Assertions::transfer_clauses(const Nodes& clauses, Context context, const Transfer& transfer) {
  const bool by_clause = context.blame.place == nullptr;
  for (const Node* clause : clauses) {
    if (by_clause) context.blame.place = &clause->place;
    transfer_part(*clause, context, transfer, kTrue);
  }
}

void Assertions::transfer_part(const Node& node, const Context& context, const Transfer& transfer, Term guard) {
  if (node.pure && transfer.permissions_only) return;
  const auto under = [&](Term condition, const Node& part) {
    const Term inner = reasoner_.narrowed(guard, condition);
    reasoner_.under(condition, [&] { transfer_part(part, context, transfer, inner); });
  };
  // To find the conjunct that fails, an exhale looks into pure assertions too.
  const bool proving = !transfer.inhaling && transfer.mode == Demand::Mode::prove;
  if (node.pure && !proving && node.kind != Kind::conjunction) return transfer_fact(node, context, transfer, guard);
  switch (node.kind) {
    case Kind::conjunction:
      for (const Node* part : node.children) transfer_part(*part, context, transfer, guard);
      return;
    case Kind::implication: return under(value(node[0], context), node[1]);
    case Kind::conditional: {
      const Term condition = value(node[0], context);
      under(condition, node[1]);
      return under(terms_.negation(condition), node[2]);
    }
    case Kind::let: {
      const Binding binding(*context.store, node[0], evaluator_.expressions.let_value(node, context));
      return transfer_part(node[2], context, transfer, guard);
    }
    case Kind::inhale_exhale: return transfer_part(node[context.exhaling ? 1 : 0], context, transfer, guard);
    case Kind::access: return transfer_access(node, context, transfer, guard);
    case Kind::unfolding: {
      if (node.pure) break;
      // It has `[a, b]` or, in an `assume` only, permissions.
      if (transfer.inhaling) return transfer_fact(node, context, transfer, guard);
      const bool sees_rest = context.remaining != nullptr && asks_for_amounts(node[1]);
      if (sees_rest) return transfer_fact(node, context, transfer, guard);
      Heap opened = *context.heap;
      evaluator_.predicates.unfold(node[0], context, opened);
      return exhale({node.children[1]}, context, {.heap = &opened, .mode = transfer.mode});
    }
    case Kind::wand:
      if (transfer.inhaling) evaluator_.wands.check_wand(node, context);
      transfer_access(node, context, transfer, guard);
      if (!transfer.inhaling) evaluator_.wands.check_wand(node, context);
      return;
    default: break;
  }
  if (node.pure) return transfer_fact(node, context, transfer, guard);
  evaluator_.quantified_permissions.transfer_quantified(node, context, transfer, guard);
}

void Assertions::transfer_fact(const Node& node, const Context& context, const Transfer& transfer, Term guard) {
  if (transfer.inhaling || transfer.mode != Demand::Mode::prove) return reasoner_.assume(value(node, context));
  const Obligation obligation{context.blame, "assertion.false", &node};
  const Term fact =
      node.kind == Kind::forall ? evaluator_.quantifiers.quantifier(node, context, &obligation) : value(node, context);
  if (node.kind != Kind::forall && !reasoner_.evident(terms_.implies(guard, fact))) reasoner_.require(fact, obligation);
  reasoner_.path.add(fact, transfer.keep_facts ? Reasoner::Role::knowledge : Reasoner::Role::lemma);
  if (!transfer.keep_facts) reasoner_.mention(fact);
}

Term Assertions::amount_value(const Node& node, const Context& context, bool& wildcard) {
  if (node.kind == Kind::wildcard) {
    wildcard = true;
    return theory_.one;
  }
  if (node.kind != Kind::conditional) return value(node, context);
  const Term condition = value(node[0], context);
  Term then = theory_.zero;
  Term otherwise = theory_.zero;
  reasoner_.under(condition, [&] { then = amount_value(node[1], context, wildcard); });
  reasoner_.under(terms_.negation(condition), [&] { otherwise = amount_value(node[2], context, wildcard); });
  return amounts_.refined(terms_.choice(condition, then, otherwise));
}

void Assertions::evaluate_access(const Node& access, const Context& context, const Transfer& transfer, Claim& claim) {
  claim.resource = &resource_of(location_in(access));
  claim.location = evaluator_.wands.location_of(location_in(access), context);
  claim.size = theory_.one;
  if (access.kind == Kind::wand) return;
  claim.size = amount_value(access[1], context, claim.wildcard);
  check(amounts_.at_least(claim.size, theory_.zero), context, "negative.permission", access[1]);
  claim.wildcard = claim.wildcard || transfer.wildcard;
  if (transfer.scale.valid() && !claim.wildcard) claim.size = terms_.times(claim.size, transfer.scale);
}

void Assertions::transfer_access(const Node& node, const Context& context, const Transfer& transfer, Term guard) {
  Claim claim;
  evaluate_access(node, context, transfer, claim);
  const Term positive = amounts_.positive(claim.size);
  claim.guard = reasoner_.narrowed(guard, positive);
  Term* slot = nullptr;
  Term map;
  if (transfer.layout != nullptr) {
    const auto shared = transfer.layout->slot_of_map.find(claim.resource->number);
    if (shared != transfer.layout->slot_of_map.end()) {
      map = (*transfer.slots)[shared->second];
    } else {
      slot = &(*transfer.slots)[transfer.layout->slot_of_access.at(&node)];
    }
  }
  reasoner_.under(positive, [&] {
    claim.size = amounts_.refined(claim.size);
    if (map.valid() && transfer.claims != nullptr) transfer.claims->push_back(claim);
    if (transfer.inhaling) {
      const bool bounded = context.exact && !context.unbounded;
      if (map.valid()) return permissions_.gain_share(*transfer.heap, claim, map, bounded);
      permissions_.gain(*transfer.heap, claim, slot != nullptr ? *slot : Term(), bounded);
      if (slot != nullptr && transfer.used_slots != nullptr) {
        Term& used = (*transfer.used_slots)[slot - transfer.slots->data()];
        used = terms_.choice(claim.guard, *slot, used);
      }
      if (slot != nullptr && transfer.outer_instance.valid() && !claim.resource->is_field) {
        const Term inner = evaluator_.predicates.instance(*node[0].member, *slot, claim.location);
        reasoner_.assume(
            terms_.apply(theory_.domain_function(*theory_.nesting(), {}), {inner, transfer.outer_instance}));
      }
      return;
    }
    const Demand needed{transfer.mode, {context.blame, lack_of(node), &location_in(node)}};
    footprints_.borrow(claim, transfer.borrowers);
    const Term found = transfer.heap != nullptr ? permissions_.lose(*transfer.heap, claim, needed)
                       : context.in_trigger     ? permissions_.peek(*context.heap, *claim.resource, claim.location)
                                            : permissions_.read(*context.heap, *claim.resource, claim.location, needed);
    if (slot != nullptr) *slot = terms_.choice(claim.guard, found, *slot);
  });
}

}  // namespace cairn::viper
