#include "viper/evaluation/quantifiers.hpp"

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

TermList Quantifiers::bind(const Node& variables, const Context& context) {
  TermList bound;
  for (const Node* variable : variables.children) {
    bound.push_back((*context.store)[variable->number] = reasoner_.bind(sort_of(variable->type, context)));
  }
  return bound;
}

void Quantifiers::unbind(const Node& variables, const Context& context) {
  for (const Node* variable : variables.children) context.store->erase(variable->number);
  reasoner_.bound.resize(reasoner_.bound.size() - variables.children.size());
}

std::vector<TermList> Quantifiers::triggers(const Node& quantifier, Context context) {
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

TermList Quantifiers::patterns(const std::vector<TermList>& triggers, const TermList& variables) {
  TermList usable;
  for (const TermList& parts : triggers) {
    if (const auto pattern = smt::make_pattern(terms_, variables, parts)) usable.push_back(*pattern);
  }
  return usable;
}

Term Quantifiers::body_value(const Node& quantifier, const Context& context, std::vector<TermList>& triggers) {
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

Term Quantifiers::quantifier(const Node& node, const Context& context, const Obligation* to_prove) {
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

Term Quantifiers::forperm(const Node& node, Context context) {
  if (context.amounts_unknown) return reasoner_.fresh("forperm", smt::kBool);
  const Resource& resource = resource_of(node[1]);
  // In an exhale, the whole of it is about what is left.
  if (context.remaining != nullptr) context.heap = context.remaining;
  const Heap& heap = *context.heap;

  const auto instance_at = [&](const TermList* location) {
    const TermList arguments = evaluator_.wands.location_of(node[1], context);
    TermList conditions{amounts_.positive(permissions_.amount(heap, resource, arguments))};
    for (size_t i = 0; location != nullptr && i < arguments.size(); ++i)
      conditions.push_back(theory_.equal(arguments[i], (*location)[i]));
    const Term held = terms_.all(conditions);

    if (location == nullptr) reasoner_.assume(theory_.mentioned(permissions_.peek(heap, resource, arguments)));
    if (node[1].kind == Kind::wand) reasoner_.under(held, [&] { evaluator_.wands.check_wand(node[1], context); });
    const Term body = evaluator_.expressions.guarded_value(held, node[2], context);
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

}  // namespace cairn::viper
