#include "viper/theory/theory.hpp"

#include <algorithm>

#include "viper/check/wand_shapes.hpp"

namespace cairn::viper {

namespace {

/// Calls `visit` on each `acc` or wand that an assertion transfers, and tells whether it is under a quantifier.
template <class Visitor>
void for_each_access(const Node& assertion, bool quantified, const Visitor& visit) {
  if (assertion.pure) return;
  if (assertion.kind == Kind::access || assertion.kind == Kind::wand) return visit(assertion, quantified);
  if (assertion.kind == Kind::unfolding) return for_each_access(assertion[1], quantified, visit);
  for (const Node* child : assertion.children) {
    for_each_access(*child, quantified || assertion.kind == Kind::forall, visit);
  }
}

/// Whether the locations or the amounts that an assertion names depend on which side of `[a, b]` counts.
bool sides_name_other_permissions(const Node& assertion) {
  if (assertion.kind == Kind::conjunction)
    return sides_name_other_permissions(assertion[0]) || sides_name_other_permissions(assertion[1]);
  bool has_access = false;
  for_each_access(assertion, false, [&](const Node& /*access*/, bool /*quantified*/) { has_access = true; });
  return has_access && is_two_sided(assertion);
}

bool sides_name_other_permissions(const Nodes& assertions) {
  return std::ranges::any_of(assertions, [](const Node* one) { return sides_name_other_permissions(*one); });
}

/// Adds the resources over which an assertion quantifies or, with `all`, that it names.
void add_resources(const Node& assertion, bool all, std::set<uint32_t>& resources) {
  for_each_access(assertion, all, [&](const Node& access, bool quantified) {
    if (quantified) resources.insert(location_in(access).member->number);
  });
}

/// Whether a chunk's location gives each variable of the `forperm` its value.
bool names_whole_arguments(const Node& forperm) {
  const Nodes& variables = forperm[0].children;
  const Nodes& arguments = arguments_of(forperm[1]);
  const auto is_variable = [&](const Node& node) { return std::ranges::count(variables, node.variable) > 0; };
  return std::ranges::all_of(
             variables, [&](const Node* one) { return std::ranges::count(arguments, one, &Node::variable) > 0; }) &&
         std::ranges::all_of(
             arguments, [&](const Node* one) { return is_variable(*one) || find_node(*one, is_variable) == nullptr; });
}

/// The assertions whose values a member keeps in slots.
Nodes footprint_of(const Member& member) {
  if (member.sort == Member::Sort::function) return member.preconditions;
  return member.sort == Member::Sort::predicate ? member.parts() : Nodes();
}

}  // namespace

bool is_two_sided(const Node& assertion) {
  return find_node(assertion, [](const Node& node) { return node.kind == Kind::inhale_exhale; }) != nullptr;
}

std::set<uint32_t> mapped_resources(const Member& member) {
  std::set<uint32_t> mapped;
  std::set<const Member*> seen{&member};
  Nodes open = member.parts();
  const auto add_two_sided = [&](const Nodes& assertions) {
    if (!sides_name_other_permissions(assertions)) return;
    for (const Node* assertion : assertions) add_resources(*assertion, true, mapped);
  };
  add_two_sided(footprint_of(member));
  const auto use = [&](const Member& other) {
    if (!seen.insert(&other).second) return;
    add_two_sided(footprint_of(other));
    open.insert(open.end(), other.preconditions.begin(), other.preconditions.end());
    open.insert(open.end(), other.measures.begin(), other.measures.end());
    if (other.sort == Member::Sort::predicate) open.push_back(other.body);
    if (other.sort == Member::Sort::method)
      open.insert(open.end(), other.postconditions.begin(), other.postconditions.end());
  };
  const auto add_triggering = [&](const Node& quantifier) {
    walk(quantifier[1], [&](const Node& part) {
      const auto is_bound = [&](const Node& name) {
        return std::ranges::count(quantifier[0].children, name.variable) > 0;
      };
      const bool is_location = part.kind == Kind::field || part.kind == Kind::predicate || part.kind == Kind::wand;
      if (is_location && find_node(part, is_bound) != nullptr) mapped.insert(part.member->number);
      return part.kind != Kind::wand;
    });
  };
  while (!open.empty()) {
    const Node& root = *open.back();
    open.pop_back();
    walk(root, [&](const Node& node) {
      if (node.kind == Kind::call || node.kind == Kind::invoke) use(*node.member);
      if (node.kind == Kind::unfolding || node.kind == Kind::fold || node.kind == Kind::unfold) use(*node[0][0].member);
      if (node.kind == Kind::forall) add_resources(node, false, mapped);
      if (node.kind == Kind::forall || node.kind == Kind::exists) add_triggering(node);
      if (node.kind == Kind::havoc && !node[0].children.empty()) mapped.insert(node[2].member->number);
      if (node.kind == Kind::forperm && !names_whole_arguments(node)) mapped.insert(node[1].member->number);
      if (node.kind == Kind::wand) {
        for (Node* side : node.children) add_two_sided({side});
      }
      return true;
    });
  }
  return mapped;
}

Theory::Theory(const Program& whole, const Dependencies& graph, const Settings& chosen)
    : program(whole),
      dependencies(graph),
      settings(chosen),
      ref(terms.sort("Ref")),
      snapshot(terms.sort("Snapshot#")),
      null(terms.fresh({.name = "null", .range = ref})),
      zero(terms.number({0}, smt::kReal)),
      one(terms.number({1}, smt::kReal)) {
  for (const Domain& domain : program.domains) {
    if (domain.parameters.empty()) instances.domains.emplace_back(&domain, std::vector<Sort>());
  }
  const Member* nested = program.find_member("nestedPredicates");
  if (nested != nullptr && program.is_built_in(nested->place) && program.may_have(Kind::predicate_instance))
    nesting_ = nested;
}

Sort Theory::sort_of(const Type& type, const SortArguments* arguments) {
  if (type.kind == Type::Kind::parameter) return arguments->at(type.name);
  if (arguments == nullptr) {
    if (const auto found = plain_sorts_.find(&type); found != plain_sorts_.end()) return found->second;
  }
  std::vector<Sort> parts;
  parts.reserve(type.arguments.size());
  for (const Type* part : type.arguments) parts.push_back(sort_of(*part, arguments));
  const Sort result = sort(type.name, parts);
  if (arguments == nullptr) plain_sorts_.emplace(&type, result);
  return result;
}

Sort Theory::sort(std::string_view name, const std::vector<Sort>& arguments) {
  const size_t before = terms.sort_count();
  const Domain* domain = program.find_domain(name);
  const bool interpreted = domain != nullptr && !domain->interpretations.empty();
  const Sort result = terms.sort(name, arguments, interpreted ? domain->interpretations.at("SMTLIB") : "");
  if (!instances.instantiating && terms[result].depth > instances.deepest_sort) {
    instances.deepest_sort = terms[result].depth;
    instances.changed = true;
  }
  if (terms.sort_count() == before || arguments.empty()) return result;
  for (const Domain* owner : {domain, program.find_domain(std::string(name) + "#")}) {
    if (owner != nullptr) instances.domains.emplace_back(owner, arguments);
  }
  instances.changed = true;
  return result;
}

bool Theory::is_collection(Sort sort) const { return Type{.name = terms[sort].name}.is_collection(); }

Term Theory::operation(std::string_view name, Sort range, TermSpan arguments) {
  std::vector<Sort> sorts = terms.sorts_of(arguments);
  sorts.push_back(range);
  const auto [found, is_new] = operations_.try_emplace({name, std::move(sorts)});
  if (is_new) found->second = terms.declare({std::string(name), terms.sorts_of(arguments), range});
  return terms.apply(found->second, arguments);
}

Term Theory::equal(Term a, Term b) {
  return a != b && is_collection(terms.sort_of(a)) ? operation("equal", smt::kBool, {a, b}) : terms.equal(a, b);
}

Term Theory::lookup(const Resource& resource, Term map, TermSpan location) {
  return terms.apply(resource.lookup, joined(std::array{map}, location));
}

std::vector<Sort> Theory::parameter_sorts(const Member& member, std::vector<Sort> before) {
  for (const Node* parameter : member.parameters) before.push_back(sort_of(*parameter->type));
  return before;
}

const Resource& Theory::resource(const Member& member) {
  if (const auto found = resources_.find(member.number); found != resources_.end()) return found->second;
  const std::string name(member.name);
  Resource made{.number = member.number, .is_field = member.sort == Member::Sort::field};
  made.is_wand = member.sort == Member::Sort::wand;
  made.value = made.is_field ? sort_of(*member.type()) : snapshot;
  made.map = terms.sort(name + "#" + std::to_string(member.number));
  TermList written;
  for (const Sort key : made.is_field ? std::vector{ref} : parameter_sorts(member, {})) {
    made.location.push_back(terms.variable(kLocationVariables + count(made.location), key));
    written.push_back(terms.variable(count(written) + 2, key));
  }
  const Term map = terms.variable(0, made.map);
  const Term value = terms.variable(1, made.value);
  const TermList update = joined(joined(std::array{map}, written), std::array{value});
  made.lookup = terms.declare({name, terms.sorts_of(joined(std::array{map}, made.location)), made.value});
  made.update = terms.declare({"update." + name, terms.sorts_of(update), made.map});

  TermList same;
  for (size_t i = 0; i < written.size(); ++i) same.push_back(terms.equal(written[i], made.location[i]));
  const Term updated = terms.apply(made.update, update);
  const Term after = lookup(made, updated, made.location);
  const Term before = lookup(made, map, made.location);
  const Term meaning = terms.choice(terms.all(same), terms.equal(after, value), terms.equal(after, before));
  // With the mention, a chain of updates is instantiated before the search begins, and not again after each restart.
  const std::array patterns{terms.pattern(std::array{after}), terms.pattern(std::array{updated, before})};
  terms.add_axiom(terms.quantify(smt::Op::forall, joined(update, made.location), patterns,
                                 terms.both(meaning, mentioned(before)), 0));
  return resources_[member.number] = std::move(made);
}

Layout Theory::layout_of(const Nodes& assertions) {
  Layout layout{.two_sided = sides_name_other_permissions(assertions)};
  std::set<uint32_t> in_maps;
  for (const Node* assertion : assertions) add_resources(*assertion, layout.two_sided, in_maps);
  for (const uint32_t number : in_maps) {
    layout.slot_of_map[number] = count(layout.sorts);
    layout.sorts.push_back(resource(number).map);
  }
  for (const Node* assertion : assertions) {
    for_each_access(*assertion, false, [&](const Node& access, bool /*quantified*/) {
      const Resource& accessed = resource(*location_in(access).member);
      if (in_maps.contains(accessed.number)) return;
      layout.slot_of_access[&access] = count(layout.sorts);
      layout.sorts.push_back(accessed.value);
    });
  }
  return layout;
}

const FunctionSymbols& Theory::function(const Member& member) {
  if (const auto found = functions_.find(member.number); found != functions_.end()) return found->second;
  const std::string name(member.name);
  FunctionSymbols made{.layout = layout_of(member.preconditions)};
  const std::vector<Sort> domain = parameter_sorts(member, made.layout.sorts);
  const Sort range = sort_of(*member.type());
  const bool recursive = dependencies.recursive(member);
  made.full = made.limited = terms.declare({name, domain, range});
  if (recursive || member.opaque) made.full = terms.declare({name + ".full", domain, range, "", made.limited});
  if (recursive || !member.preconditions.empty() || !member.postconditions.empty()) {
    made.licence = terms.declare({name + ".licence", domain, smt::kBool, "", made.limited});
  }
  made.marker = terms.declare({name + ".marker", parameter_sorts(member, {}), smt::kBool});
  return functions_[member.number] = std::move(made);
}

const PredicateSymbols& Theory::predicate(const Member& member) {
  if (const auto found = predicates_.find(member.number); found != predicates_.end()) return found->second;
  const std::string name(member.name);
  PredicateSymbols made{.layout = layout_of(member.parts())};
  const std::vector<Sort>& sorts = made.layout.sorts;
  made.snapshot = terms.declare({.name = name + ".snapshot",
                                 .domain = made.layout.slot_of_map.empty() ? sorts : parameter_sorts(member, sorts),
                                 .range = snapshot,
                                 .never_triggers = true});
  for (const Sort slot : sorts) {
    made.slots.push_back(
        terms.declare({.name = name + ".slot", .domain = {snapshot}, .range = slot, .never_triggers = true}));
  }
  made.opened =
      terms.declare({.name = name + ".opened", .domain = {snapshot}, .range = smt::kBool, .never_triggers = true});
  made.instance =
      terms.declare({name + ".instance", parameter_sorts(member, {snapshot}), terms.sort("PredicateInstance")});
  return predicates_[member.number] = std::move(made);
}

Symbol Theory::domain_function(const Member& member, const std::vector<Sort>& arguments) {
  const auto key = std::pair(member.number, arguments);
  if (const auto found = domain_functions_.find(key); found != domain_functions_.end()) return found->second;
  SortArguments bound;
  for (size_t i = 0; i < arguments.size(); ++i) bound[member.domain->parameters[i]] = arguments[i];
  smt::SymbolInfo info{.name = std::string(member.name),
                       .range = sort_of(*member.type(), &bound),
                       .interpretation = std::string(member.interpretation)};
  for (const Node* parameter : member.parameters) info.domain.push_back(sort_of(*parameter->type, &bound));
  const Symbol symbol = terms.declare(std::move(info));
  if (member.unique && member.parameters.empty()) {
    // Two instances of a generic domain can have the same constant at the same type, so it gets one rank in all.
    const Term rank = operation("rank", smt::kInt, {terms.apply(symbol)});
    terms.add_axiom(terms.equal(rank, terms.number({member.number}, smt::kInt)), {{symbol}});
  }
  if (!arguments.empty()) {
    instances.domains.emplace_back(member.domain, arguments);
    instances.functions[&member].push_back(arguments);
    instances.changed = true;
  }
  return domain_functions_[key] = symbol;
}

}  // namespace cairn::viper
