#include "viper/evaluation/quantified_permissions.hpp"

#include "smt/patterns.hpp"
#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

using smt::Op;

Claim QuantifiedPermissions::under_steps(std::span<const Step> steps, const Context& context,
                                         const std::function<void(Claim&)>& leaf) {
  Claim claim;
  std::vector<TermList> given;
  const auto descend = [&](const auto& self, std::span<const Step> rest) -> void {
    if (rest.empty()) return leaf(claim);
    const Node& node = *rest[0].node;
    if (node.kind == Kind::let) {
      const Binding binding(*context.store, node[0], evaluator_.expressions.let_value(node, context));
      self(self, rest.subspan(1));
    } else if (node.kind == Kind::forall || node.kind == Kind::havoc) {
      claim.variables = joined(claim.variables, evaluator_.quantifiers.bind(node[0], context));
      std::vector<TermList> inner =
          node.kind == Kind::forall ? evaluator_.quantifiers.triggers(node, context) : std::vector<TermList>();
      for (TermList& parts : inner) parts = joined(parts, given.empty() ? TermList() : given[0]);
      if (!inner.empty()) given = std::move(inner);
      self(self, rest.subspan(1));
      evaluator_.quantifiers.unbind(node[0], context);
    } else {
      const Term condition = value(node[0], context);
      claim.condition = terms_.both(claim.condition, rest[0].negated ? terms_.negation(condition) : condition);
      reasoner_.under(rest[0].negated ? terms_.negation(condition) : condition, [&] { self(self, rest.subspan(1)); });
    }
  };
  claim.learned = reasoner_.aside(kTrue, [&] { descend(descend, steps); });
  claim.patterns = evaluator_.quantifiers.patterns(given, claim.variables);
  const TermList inferred = smt::infer_patterns(terms_, claim.variables, claim.location);
  reasoner_.generalise(claim.learned, claim.variables, joined(claim.patterns, inferred));
  if (claim.resource == nullptr) return claim;

  // The same claim gets the same variables at any depth. They are shifted, if that gives the location a pattern.
  smt::Terms::Substitution renaming;
  for (Term& variable : claim.variables) {
    renaming.emplace_back(variable, terms_.variable(kRegionVariables + count(renaming), terms_.sort_of(variable)));
    variable = renaming.back().second;
  }
  const auto rewrite = [&](const smt::Terms::Substitution& substitution) {
    for (Term* term : {&claim.condition, &claim.size, &claim.learned.knowledge, &claim.learned.licences}) {
      *term = terms_.substitute(*term, substitution);
    }
    for (Term& term : claim.location) term = terms_.substitute(term, substitution);
    for (Term& term : claim.patterns) term = terms_.substitute(term, substitution);
  };
  rewrite(renaming);
  if (inferred.empty()) rewrite(smt::shift_to_arguments(terms_, claim.variables, terms_.pattern(claim.location)));
  return claim;
}

void QuantifiedPermissions::transfer_quantified(const Node& node, const Context& context, const Transfer& transfer,
                                                Term guard) {
  std::vector<Step> steps;
  split_quantified(node, steps, context, transfer, guard);
}

void QuantifiedPermissions::split_quantified(const Node& node, std::vector<Step>& steps, const Context& context,
                                             const Transfer& transfer, Term guard) {
  const auto inside = [&](const Node& part, bool negated = false) {
    steps.push_back({&node, negated});
    split_quantified(part, steps, context, transfer, guard);
    steps.pop_back();
  };
  if (node.pure) {
    if (transfer.permissions_only) return;
    Term body = kTrue;
    const Claim claim = under_steps(steps, context, [&](Claim& /*claim*/) {
      body = value(node, context);
      if (!transfer.inhaling && transfer.mode == Demand::Mode::prove)
        reasoner_.require(body, {context.blame, "assertion.false", &node});
    });
    return reasoner_.assume(smt::quantify_with_patterns(terms_, Op::forall, claim.variables, claim.patterns,
                                                        terms_.implies(claim.condition, body)));
  }
  switch (node.kind) {
    case Kind::conjunction:
      for (const Node* part : node.children) split_quantified(*part, steps, context, transfer, guard);
      return;
    case Kind::inhale_exhale: return split_quantified(node[context.exhaling ? 1 : 0], steps, context, transfer, guard);
    case Kind::implication: return inside(node[1]);
    case Kind::conditional: inside(node[1]); return inside(node[2], true);
    case Kind::forall:
    case Kind::let: return inside(node[2]);
    case Kind::unfolding: throw GiveUp("permissions under both 'forall' and 'unfolding' cannot be assumed");

    default: break;
  }
  if (transfer.inhaling && transfer.slots == nullptr)
    permissions_.expect_unknown_values(*transfer.heap, resource_of(location_in(node)));
  Claim claim = under_steps(steps, context, [&](Claim& inner) {
    evaluator_.wands.check_wand(node, context);
    evaluator_.assertions.evaluate_access(node, context, transfer, inner);
    inner.condition = reasoner_.narrowed(inner.condition, amounts_.positive(inner.size));
  });
  claim.guard = guard;
  if (claim.resource != nullptr && claim.condition != kFalse)
    transfer_region(node, std::move(claim), context, transfer);
}

void QuantifiedPermissions::transfer_region(const Node& access, Claim claim, const Context& context,
                                            const Transfer& transfer) {
  using Mode = Demand::Mode;
  const auto demand_for = [&](Mode mode, std::string_view reason) {
    return Demand{mode, {context.blame, reason, &location_in(access)}};
  };
  const bool assumed = theory_.settings.assume_injectivity_on_inhale;
  if (transfer.inhaling) {
    permissions_.settle_injectivity(
        claim, demand_for((context.checked || transfer.checks_injectivity) && !assumed ? Mode::prove : Mode::trust,
                          "qp.not.injective"));
    const Term map =
        transfer.slots != nullptr ? (*transfer.slots)[transfer.layout->slot_of_map.at(claim.resource->number)] : Term();
    permissions_.gain_share(*transfer.heap, claim, map, context.exact && !context.unbounded);
  } else if (transfer.heap != nullptr) {
    const Mode mode = transfer.mode == Mode::assume && !assumed ? Mode::prove : transfer.mode;
    permissions_.settle_injectivity(claim, demand_for(mode, "qp.not.injective"));
    footprints_.borrow(claim, transfer.borrowers);
    permissions_.lose_region(*transfer.heap, claim, demand_for(transfer.mode, lack_of(access)));
  } else {
    if (transfer.mode == Mode::prove && (assumed || context.checked))
      permissions_.settle_injectivity(claim, demand_for(Mode::prove, "qp.not.injective"));
    permissions_.require_region(*context.heap, claim, demand_for(transfer.mode, lack_of(access)));
  }
  if (transfer.claims != nullptr) transfer.claims->push_back(std::move(claim));
}

void QuantifiedPermissions::havoc(const Node& statement, const Context& context, Heap& heap) {
  const Resource& resource = resource_of(statement[2]);
  if (statement[0].children.empty()) {
    const Term guard = value(statement[1], context);
    return reasoner_.under(guard, [&] {
      evaluator_.wands.check_wand(statement[2], context);
      permissions_.havoc(heap, {&resource, evaluator_.wands.location_of(statement[2], context), theory_.one, guard});
    });
  }
  const Node condition{.kind = Kind::implication, .children = {statement.children[1]}};
  const Claim claim = under_steps(std::array{Step{&statement}, Step{&condition}}, context, [&](Claim& inner) {
    inner.resource = &resource;
    evaluator_.wands.check_wand(statement[2], context);
    inner.location = evaluator_.wands.location_of(statement[2], context);
    inner.size = theory_.one;
  });
  if (claim.resource == nullptr) return;
  permissions_.settle_injectivity(claim,
                                  {Demand::Mode::prove, {context.blame, "quasihavocall.not.injective", &statement[2]}});
  permissions_.havoc(heap, claim);
}

}  // namespace cairn::viper
