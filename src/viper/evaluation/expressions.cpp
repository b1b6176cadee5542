#include "viper/evaluation/expressions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

using smt::Op;

TermList Expressions::values(const Nodes& nodes, const Context& context) {
  TermList results;
  for (const Node* node : nodes) results.push_back(value(*node, context));
  return results;
}

Term Expressions::guarded_value(Term condition, const Node& node, const Context& context) {
  Term result;
  reasoner_.under(condition, [&] { result = value(node, context); });
  return result;
}

/// A call that is bound and not used is there for its postcondition, as a lemma.
Term Expressions::let_value(const Node& let, const Context& context) {
  const Term bound = value(let[1], context);
  const auto is_use = [&](const Node& node) { return node.variable == &let[0]; };
  reasoner_.mention(bound, reasoner_.bound.size() > reasoner_.fixed && find_node(let[2], is_use) == nullptr);
  return bound;
}

Term Expressions::value(const Node& node, const Context& context) {
  reasoner_.budget.tick();
  const Term result = compute(node, context);
  evaluator_.quantifiers.note_value(node, result);
  return result;
}

Term Expressions::compute(const Node& node, const Context& context) {
  switch (node.kind) {
    case Kind::integer: return terms_.integer(node.name);
    case Kind::boolean: return node.name == "true" ? kTrue : kFalse;
    case Kind::null: return theory_.null;
    case Kind::write: return theory_.one;
    case Kind::none: return theory_.zero;
    case Kind::result:
    case Kind::name: return context.store->at(node.variable->number);
    case Kind::call: return call(node, context);
    case Kind::negation: return terms_.negation(value(node[0], context));
    case Kind::minus: return terms_.scaled({-1}, value(node[0], context));
    case Kind::conjunction:
    case Kind::disjunction:
    case Kind::implication: {
      const Term left = value(node[0], context);
      const Term right = guarded_value(node.kind == Kind::disjunction ? terms_.negation(left) : left, node[1], context);
      if (!right.valid()) return node.kind == Kind::conjunction ? kFalse : kTrue;
      if (node.kind == Kind::implication) return terms_.implies(left, right);
      return node.kind == Kind::conjunction ? terms_.both(left, right) : terms_.either(left, right);
    }
    case Kind::conditional: {
      const Term condition = value(node[0], context);
      const Term then = guarded_value(condition, node[1], context);
      const Term otherwise = guarded_value(terms_.negation(condition), node[2], context);
      if (!then.valid() || !otherwise.valid()) return then.valid() ? then : otherwise;
      return terms_.choice(condition, then, otherwise);
    }
    case Kind::let: {
      const Binding binding(*context.store, node[0], let_value(node, context));
      return value(node[2], context);
    }
    case Kind::forall:
    case Kind::exists: return evaluator_.quantifiers.quantifier(node, context);
    default: break;
  }
  if (node.kind == Kind::identical || (node.kind >= Kind::equivalence && node.kind <= Kind::remainder)) {
    return operator_value(node, context);
  }
  const bool on_collections = (node.kind >= Kind::member_of && node.kind <= Kind::subset) || node.kind >= Kind::literal;
  return on_collections ? evaluator_.collections.collection_value(node, context) : state_value(node, context);
}

Term Expressions::operator_value(const Node& node, const Context& context) {
  const Term a = value(node[0], context);
  const Term b = value(node[1], context);
  if (a == b) reasoner_.mention(a);
  switch (node.kind) {
    case Kind::identical:
    case Kind::equivalence: return terms_.equal(a, b);
    case Kind::equal: return theory_.equal(a, b);
    case Kind::unequal: return terms_.negation(theory_.equal(a, b));
    case Kind::less: return terms_.less(a, b);
    case Kind::at_most: return terms_.at_most(a, b);
    case Kind::greater: return terms_.less(b, a);
    case Kind::at_least: return terms_.at_most(b, a);
    case Kind::add: return terms_.plus(a, b);
    case Kind::subtract: return terms_.minus(a, b);
    case Kind::multiply:
      return node.type->is("Int") ? terms_.times(a, b) : terms_.times(terms_.to_real(a), terms_.to_real(b));
    default: break;
  }
  check(terms_.negation(terms_.equal(b, terms_.number({0}, terms_.sort_of(b)))), context, "division.by.zero", node[1]);
  if (node.type->is("Perm")) return terms_.divide(Op::ratio, terms_.to_real(a), terms_.to_real(b));
  return terms_.divide(node.kind == Kind::remainder ? Op::remainder : Op::quotient, a, b);
}

Term Expressions::state_value(const Node& node, const Context& context) {
  switch (node.kind) {
    case Kind::field:
    case Kind::predicate:
    case Kind::wand: {
      const TermList location = evaluator_.wands.location_of(node, context);
      if (context.in_trigger) return permissions_.peek(*context.heap, resource_of(node), location);
      return permissions_.read(*context.heap, resource_of(node), location, demand_to_read(context, node));
    }
    case Kind::predicate_instance: {
      const TermList arguments = values(node[0].children, context);
      const Term snapshot =
          permissions_.read(*context.heap, resource_of(node[0]), arguments, demand_to_read(context, node[0]));
      return evaluator_.predicates.instance(*node[0].member, snapshot, arguments);
    }
    case Kind::perm: {
      const Resource& resource = resource_of(node[0]);
      const TermList location = evaluator_.wands.location_of(node[0], context);
      evaluator_.wands.check_wand(node[0], context);
      if (context.amounts_unknown) {
        const Term unknown = reasoner_.fresh("amount", smt::kReal);
        reasoner_.assume(terms_.at_most(theory_.zero, unknown));
        return unknown;
      }
      const Heap& heap = context.remaining != nullptr ? *context.remaining : *context.heap;
      if (permissions_.is_mapped(resource)) reasoner_.mention(permissions_.peek(heap, resource, location));
      return permissions_.amount(heap, resource, location);
    }
    case Kind::forperm: return evaluator_.quantifiers.forperm(node, context);
    case Kind::old: return old_value(node, context);
    case Kind::unfolding: return evaluator_.predicates.unfolding(node, context);
    case Kind::asserting: {
      Heap heap = context.remaining != nullptr && asks_for_amounts(node[0]) ? *context.remaining : *context.heap;
      evaluator_.assertions.exhale(
          {node.children[0]}, context,
          {.heap = context.exact && !context.scaled ? &heap : nullptr, .mode = context.mode()});
      return value(node[1], context);
    }
    case Kind::inhale_exhale: return value(node[context.exhaling ? 1 : 0], context);
    case Kind::applying: {
      if (context.remaining != nullptr && asks_for_amounts(node) &&
          !same_permissions(*context.remaining, *context.heap))
        give_up_at(node, "'perm' under 'applying' after a part of the assertion is exhaled");
      Heap heap = *context.heap;
      Context inside = context;
      inside.heap = &heap;
      inside.remaining = nullptr;
      evaluator_.wands.apply(node[0], inside, heap);
      return value(node[1], inside);
    }

    default: throw GiveUp(fmt::format("the expression on line {} has no value", node.place.diagnose("", "").line));
  }
}

Term Expressions::old_value(const Node& node, const Context& context) {
  if (const Term stand_in = evaluator_.wands.stand_in_for(node); stand_in.valid()) return stand_in;
  Context earlier = context;
  if (node.name != "lhs") earlier.amounts_unknown = earlier.frames_wand = false;
  earlier.remaining = nullptr;
  earlier.heap = node.name == "lhs" ? context.left : context.old;
  if (!node.name.empty() && node.name != "lhs") {
    const auto found = context.labels->find(node.name);
    check(found == context.labels->end() ? kFalse : found->second.reached, context, "labelled.state.not.reached", node);
    if (found == context.labels->end()) return reasoner_.fresh("unreached", sort_of(node.type, context));
    earlier.heap = found->second.heap.get();
  }
  return value(node[0], earlier);
}

Term Expressions::call(const Node& node, const Context& context) {
  const TermList arguments = values(node.children, context);
  if (node.member->sort == Member::Sort::function) return function_call(node, arguments, context);
  std::vector<Sort> sorts;
  sorts.reserve(node.type_arguments.size());
  for (const Type* argument : node.type_arguments) sorts.push_back(sort_of(argument, context));
  return terms_.apply(theory_.domain_function(*node.member, sorts), arguments);
}

namespace {

bool needs_permissions(const Member& function) {
  return std::ranges::any_of(function.preconditions, [](const Node* clause) { return !clause->pure; });
}

}  // namespace

Term Expressions::function_call(const Node& node, const TermList& arguments, const Context& context) {
  const Member& function = *node.member;
  const FunctionSymbols& symbols = theory_.function(function);
  // The check of this function, or of what it uses, may have concluded from whole amounts that locations differ.
  const auto is_function = [](const Member* member) { return member->sort == Member::Sort::function; };
  if (context.scaled && needs_permissions(function)) {
    if (std::ranges::any_of(theory_.checked_whole, is_function))
      throw GiveUp(fmt::format(
          "a call of '{}' within a fraction of a predicate is not supported when functions need their amounts",
          function.name));
    if (in_own_group(function)) theory_.trusted_early.emplace_back(evaluator_.member, &function);
  }
  Store store = store_of(function, arguments);
  const Context inside{.store = &store,
                       .heap = context.heap,
                       .remaining = context.remaining,
                       .blame = {"application.precondition", &node.place},
                       .checked = false,
                       .exact = context.exact && theory_.settings.respect_function_amounts,
                       .scaled = context.scaled,
                       .unbounded = context.unbounded,
                       .in_trigger = context.in_trigger};
  TermList slots;
  const bool takes = inside.exact && context.checked;
  const auto counts = [](const Node* clause) { return asks_for_amounts(*clause); };
  const bool sees_rest = takes && context.remaining != nullptr && std::ranges::any_of(function.preconditions, counts);
  Heap scratch = sees_rest ? *context.remaining : takes ? *context.heap : Heap();
  evaluator_.assertions.exhale(function.preconditions, inside,
                               {.heap = takes ? &scratch : nullptr,
                                .mode = context.mode(),
                                .permissions_only = !context.checked,
                                .keep_facts = false,
                                .layout = &symbols.layout,
                                .slots = &slots});
  if (context.descent != nullptr) evaluator_.termination.check_descent(node, inside, *context.descent);
  const TermList all = joined(slots, arguments);
  if (symbols.licence.valid()) reasoner_.path.add(terms_.apply(symbols.licence, all), Reasoner::Role::licence);
  const bool recursive = evaluator_.member != nullptr &&
                         theory_.dependencies.recursive_together(*evaluator_.member, function) &&
                         evaluator_.member->sort == Member::Sort::function;
  const bool hidden = recursive || (function.opaque && !node.revealed);
  // The axioms keep the limited symbol. The check of the function may look one level further.
  if (recursive && !function.opaque) reasoner_.assume(theory_.mentioned(terms_.apply(symbols.full, all)));
  const auto is_choice = [&](Term slot) { return terms_[slot].op == Op::choice && terms_[slot].free != 0; };
  if (context.in_trigger && std::ranges::any_of(slots, is_choice) && evaluator_.quantifiers.is_trigger(node))
    return terms_.apply(symbols.marker, arguments);
  return terms_.apply(hidden ? symbols.limited : symbols.full, all);
}

}  // namespace cairn::viper
