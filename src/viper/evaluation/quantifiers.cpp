// A quantifier's body is evaluated once, for arbitrary values of its variables. What is learned on the way, such as
// the licences of calls, is then assumed for all values, under the quantifier's own patterns.
#include <algorithm>

#include "smt/patterns.hpp"
#include "viper/check/wand_shapes.hpp"
#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

using smt::Op;

namespace {

bool are_alike(const Node& a, const Node& b) {
  return a.kind == b.kind && a.name == b.name && a.variable == b.variable && a.type == b.type &&
         std::ranges::equal(a.children, b.children, [](const Node* x, const Node* y) { return are_alike(*x, *y); });
}

const Node* twin_under_unfolding(const Node& term, const Node& body) {
  const Node* twin = nullptr;
  walk(body, [&](const Node& node) {
    const bool opens = node.kind == Kind::unfolding || node.kind == Kind::applying;
    if (opens && twin == nullptr) twin = find_node(node[1], [&](const Node& part) { return are_alike(part, term); });
    return !opens && twin == nullptr;
  });
  return twin;
}

}  // namespace

TermList Evaluator::bind(const Node& variables, const Context& context) {
  TermList bound;
  for (const Node* variable : variables.children) {
    bound.push_back((*context.store)[variable->number] = reasoner_.bind(sort_of(variable->type, context)));
  }
  return bound;
}

void Evaluator::unbind(const Node& variables, const Context& context) {
  for (const Node* variable : variables.children) context.store->erase(variable->number);
  reasoner_.bound.resize(reasoner_.bound.size() - variables.children.size());
}

std::vector<TermList> Evaluator::triggers(const Node& quantifier, Context context) {
  std::vector<TermList> all;
  if (quantifier[1].children.empty()) return all;
  context.checked = false;
  context.exact = false;
  context.in_trigger = true;
  context.descent = nullptr;
  reasoner_.aside(kTrue, [&] {
    for (const Node* trigger : quantifier[1].children) {
      TermList parts;
      for (const Node* part : trigger->children) {
        trigger_ = part->kind == Kind::old ? &(*part)[0] : part;
        parts.push_back(value(*part, context));
      }
      all.push_back(std::move(parts));
    }
  });
  return all;
}

TermList Evaluator::patterns(const std::vector<TermList>& triggers, const TermList& variables) {
  TermList usable;
  for (const TermList& parts : triggers) {
    if (const auto pattern = smt::make_pattern(terms_, variables, parts)) usable.push_back(*pattern);
  }
  return usable;
}

Term Evaluator::body_value(const Node& quantifier, const Context& context, std::vector<TermList>& triggers) {
  std::vector<std::vector<const Node*>> twins;
  for (const Node* trigger : quantifier[1].children) {
    twins.emplace_back();
    for (const Node* term : trigger->children) {
      const Node* twin = twins.back().emplace_back(twin_under_unfolding(*term, quantifier[2]));
      if (twin != nullptr) trigger_twins_[twin] = Term();
    }
  }
  const Term body = value(quantifier[2], context);
  for (size_t i = 0; i < twins.size(); ++i) {
    TermList parts = triggers[i];
    for (size_t j = 0; j < parts.size(); ++j) {
      const auto found = trigger_twins_.find(twins[i][j]);
      if (found != trigger_twins_.end() && found->second.valid()) parts[j] = found->second;
    }
    if (parts != triggers[i]) triggers.push_back(std::move(parts));
  }
  return body;
}

Term Evaluator::quantifier(const Node& node, const Context& context, const Obligation* to_prove) {
  if (reasoner_.bound.empty()) permissions_.mention_writes(*context.heap);
  // Quantifiers in a row that have no triggers get their patterns together.
  std::vector<const Node*> row{&node};
  const auto untriggered = [&](const Node& one) { return one.kind == node.kind && one[1].children.empty(); };
  while (untriggered(*row.back()) && untriggered((*row.back())[2])) row.push_back(&(*row.back())[2]);
  TermList variables;
  for (const Node* one : row) variables = joined(variables, bind((*one)[0], context));
  std::vector<TermList> given = triggers(node, context);
  TermList chosen;
  Term closed;
  const Reasoner::Learned learned = reasoner_.aside(kTrue, [&] {
    const Term body = body_value(*row.back(), context, given);
    chosen = patterns(given, variables);
    const Op op = node.kind == Kind::forall ? Op::forall : Op::exists;
    closed = smt::quantify_with_patterns(terms_, op, variables, chosen, body, std::max(node.number, 1U));
    if (chosen.empty()) chosen = smt::infer_patterns(terms_, variables, std::array{body});
    if (to_prove != nullptr && !reasoner_.evident(closed)) reasoner_.require(body, *to_prove);
  });
  for (const Node* one : row) unbind((*one)[0], context);
  reasoner_.generalise(learned, variables, chosen);
  return closed;
}

Term Evaluator::forperm(const Node& node, Context context) {
  if (context.amounts_unknown) return reasoner_.fresh("forperm", smt::kBool);
  const Resource& resource = resource_of(node[1]);
  // In an exhale, the whole of it is about what is left.
  if (context.remaining != nullptr) context.heap = context.remaining;
  const Heap& heap = *context.heap;

  const auto instance_at = [&](const TermList* location) {
    const TermList arguments = location_of(node[1], context);
    TermList conditions{amounts_.positive(permissions_.amount(heap, resource, arguments))};
    for (size_t i = 0; location != nullptr && i < arguments.size(); ++i)
      conditions.push_back(theory_.equal(arguments[i], (*location)[i]));
    const Term held = terms_.all(conditions);

    if (location == nullptr) reasoner_.assume(theory_.mentioned(permissions_.peek(heap, resource, arguments)));
    if (node[1].kind == Kind::wand) reasoner_.under(held, [&] { check_wand(node[1], context); });
    const Term body = guarded_value(held, node[2], context);
    return std::pair(body.valid() ? terms_.implies(held, body) : kTrue, arguments);
  };
  if (permissions_.is_mapped(resource)) {
    const TermList variables = bind(node[0], context);
    std::pair<Term, TermList> body;
    const Reasoner::Learned learned = reasoner_.aside(kTrue, [&] { body = instance_at(nullptr); });
    unbind(node[0], context);
    TermList chosen = patterns({{permissions_.peek(heap, resource, body.second)}}, variables);
    chosen = joined(chosen, smt::infer_patterns(terms_, variables, std::array{body.first}));
    reasoner_.generalise(learned, variables, chosen);
    return smt::quantify_with_patterns(terms_, Op::forall, variables, chosen, body.first);
  }
  // The other arguments must be well-defined even if there is no chunk.
  const Nodes& arguments = arguments_of(node[1]);

  for (const Node* argument : node[1].kind == Kind::wand ? Nodes() : arguments) {
    if (std::ranges::count(node[0].children, argument->variable) == 0) value(*argument, context);
  }
  TermList instances;
  for (const Chunk& chunk : holding_of(heap, resource).chunks) {
    for (size_t i = 0; i < chunk.location.size(); ++i) {
      const Node* variable = arguments[i]->variable;
      if (std::ranges::count(node[0].children, variable) > 0) (*context.store)[variable->number] = chunk.location[i];
    }
    instances.push_back(instance_at(&chunk.location).first);
  }
  for (const Node* variable : node[0].children) context.store->erase(variable->number);
  return terms_.all(instances);
}

Claim Evaluator::under_steps(std::span<const Step> steps, const Context& context,
                             const std::function<void(Claim&)>& leaf) {
  Claim claim;
  std::vector<TermList> given;
  const auto descend = [&](const auto& self, std::span<const Step> rest) -> void {
    if (rest.empty()) return leaf(claim);
    const Node& node = *rest[0].node;
    if (node.kind == Kind::let) {
      const Binding binding(*context.store, node[0], let_value(node, context));
      self(self, rest.subspan(1));
    } else if (node.kind == Kind::forall || node.kind == Kind::havoc) {
      claim.variables = joined(claim.variables, bind(node[0], context));
      std::vector<TermList> inner = node.kind == Kind::forall ? triggers(node, context) : std::vector<TermList>();
      for (TermList& parts : inner) parts = joined(parts, given.empty() ? TermList() : given[0]);
      if (!inner.empty()) given = std::move(inner);
      self(self, rest.subspan(1));
      unbind(node[0], context);
    } else {
      const Term condition = value(node[0], context);
      claim.condition = terms_.both(claim.condition, rest[0].negated ? terms_.negation(condition) : condition);
      reasoner_.under(rest[0].negated ? terms_.negation(condition) : condition, [&] { self(self, rest.subspan(1)); });
    }
  };
  claim.learned = reasoner_.aside(kTrue, [&] { descend(descend, steps); });
  claim.patterns = patterns(given, claim.variables);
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

void Evaluator::split_quantified(const Node& node, std::vector<Step>& steps, const Context& context,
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
    check_wand(node, context);
    evaluate_access(node, context, transfer, inner);
    inner.condition = reasoner_.narrowed(inner.condition, amounts_.positive(inner.size));
  });
  claim.guard = guard;
  if (claim.resource != nullptr && claim.condition != kFalse)
    transfer_region(node, std::move(claim), context, transfer);
}

void Evaluator::transfer_region(const Node& access, Claim claim, const Context& context, const Transfer& transfer) {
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

void Evaluator::havoc(const Node& statement, const Context& context, Heap& heap) {
  const Resource& resource = resource_of(statement[2]);
  if (statement[0].children.empty()) {
    const Term guard = value(statement[1], context);
    return reasoner_.under(guard, [&] {
      check_wand(statement[2], context);
      permissions_.havoc(heap, {&resource, location_of(statement[2], context), theory_.one, guard});
    });
  }
  const Node condition{.kind = Kind::implication, .children = {statement.children[1]}};
  const Claim claim = under_steps(std::array{Step{&statement}, Step{&condition}}, context, [&](Claim& inner) {
    inner.resource = &resource;
    check_wand(statement[2], context);
    inner.location = location_of(statement[2], context);
    inner.size = theory_.one;
  });
  if (claim.resource == nullptr) return;
  permissions_.settle_injectivity(claim,
                                  {Demand::Mode::prove, {context.blame, "quasihavocall.not.injective", &statement[2]}});
  permissions_.havoc(heap, claim);
}

}  // namespace cairn::viper
