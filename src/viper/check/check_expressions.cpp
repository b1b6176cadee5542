#include <fmt/core.h>

#include <algorithm>

#include "viper/check/checker.hpp"

namespace cairn::viper {

namespace {

/// A type that was reported as wrong causes no further errors.
bool is_faulty(const Type& type) {
  return type.is("?") || std::ranges::any_of(type.arguments, [](const Type* part) { return is_faulty(*part); });
}

bool can_trigger(const Node& node) {
  switch (node.kind) {
    case Kind::old: return can_trigger(node[0]);
    case Kind::access:
    case Kind::call:
    case Kind::field:
    case Kind::predicate:
    case Kind::wand:
    case Kind::member_of:
    case Kind::append:
    case Kind::set_union:
    case Kind::intersection:
    case Kind::difference:
    case Kind::subset: return true;
    default: return node.kind >= Kind::literal && node.kind <= Kind::map_values;
  }
}

bool computes_with(const Node& term, const Nodes& variables) {
  // A test such as `e.isNil` has become a comparison, and keeps its name.
  const bool is_operator = term.kind >= Kind::negation && term.kind <= Kind::remainder && !term.name.starts_with("is");
  const auto is_bound = [&](const Node& part) { return std::ranges::count(variables, part.variable) > 0; };
  if (is_operator) return find_node(term, is_bound) != nullptr;
  return term.kind != Kind::wand &&
         std::ranges::any_of(term.children, [&](const Node* part) { return computes_with(*part, variables); });
}

}  // namespace

void Checker::whole(Node& node, const Type* expected, Use use) {
  const Type* found = infer(node, use);
  if (expected != nullptr) require(node, found, expected);
  finish(node);
}

void Checker::finish(Node& node) {
  types_.settle();
  const auto fix = [&](const auto& self, Node& part) -> void {
    if (part.type != nullptr) part.type = types_.resolved(part.type, int_);
    for (const Type*& argument : part.type_arguments) argument = types_.resolved(argument, int_);
    for (Node* child : part.children) self(self, *child);
  };
  fix(fix, node);
  types_.reset();
}

void Checker::expect(Node& node, const Type* expected, Use use) { require(node, infer(node, use), expected); }

void Checker::require(const Node& node, const Type* found, const Type* expected) {
  if (types_.unify(found, expected)) return;
  found = types_.resolved(found);
  expected = types_.resolved(expected);
  if (is_faulty(*found) || is_faulty(*expected)) return;
  error(node.place, fmt::format("expected the type {}, found {}", to_string(*expected), to_string(*found)));
}

const Type* Checker::infer(Node& node, Use use) {
  budget_.tick();
  const Type* type = infer_kind(node, use);
  node.type = type;
  const bool holds_permission = node.kind == Kind::access || node.kind == Kind::wand;
  if (holds_permission && use == Use::value) error(node.place, "a permission cannot stand where a value is needed");
  const bool condition = node.kind == Kind::implication || node.kind == Kind::conditional;
  const bool connective = node.kind == Kind::conjunction || node.kind == Kind::implication ||
                          node.kind == Kind::conditional || node.kind == Kind::let || node.kind == Kind::forall;
  node.pure = !holds_permission && node.kind != Kind::inhale_exhale &&
              (!connective || std::all_of(node.children.begin() + (condition ? 1 : 0), node.children.end(),
                                          std::mem_fn(&Node::pure))) &&
              (node.kind != Kind::unfolding || node[1].pure);
  return type;
}

const Type* Checker::infer_kind(Node& node, Use use) {
  switch (node.kind) {
    case Kind::integer: return int_;
    case Kind::boolean: return bool_;
    case Kind::null: return ref_;
    case Kind::write:
    case Kind::none:
    case Kind::wildcard: return perm_;
    case Kind::result:
    case Kind::name: return variable_use(node);
    case Kind::field: return field_use(node);
    case Kind::call: return call(node);
    case Kind::negation: expect(node[0], bool_); return bool_;
    case Kind::conjunction:
    case Kind::inhale_exhale:
    case Kind::implication:
      expect(node[0], bool_, node.kind == Kind::implication ? Use::value : use);
      expect(node[1], bool_, use);
      return bool_;
    case Kind::disjunction:
    case Kind::equivalence:
      for (Node* child : node.children) expect(*child, bool_);
      return bool_;
    case Kind::equal:
    case Kind::unequal: {
      const Type* left = infer(node[0]);
      require(node, infer(node[1]), left);
      return bool_;
    }
    case Kind::conditional: {
      expect(node[0], bool_);
      const Type* then = infer(node[1], use);
      expect(node[2], then, use);
      return then;
    }
    case Kind::forall:
    case Kind::exists: return quantifier(node, node.kind == Kind::forall ? use : Use::value);
    case Kind::forperm: return forperm(node);
    case Kind::let: {
      // A permission as the value is left to the consistency check.
      node[0].type = infer(node[1], Use::assertion);
      const Scope scope(*this);
      declare(node[0]);
      return infer(node[2], use);
    }
    case Kind::old: return infer(node[0]);
    case Kind::unfolding: predicate_access(node[0]); return infer(node[1], use == Use::assumption ? use : Use::value);
    case Kind::applying: wand(node[0]); return infer(node[1]);
    case Kind::asserting: expect(node[0], bool_, Use::assertion); return infer(node[1]);
    case Kind::access:
      location(node[0]);
      if (node[0].kind == Kind::wand) error(node.place, "a magic wand takes no 'acc'");
      expect(node[1], perm_);
      return bool_;
    case Kind::perm: location(node[0]); return perm_;
    case Kind::wand:
      for (Node* side : node.children) expect(*side, bool_, Use::assertion);
      return bool_;
    case Kind::literal: return literal(node);
    case Kind::range:
      for (Node* bound : node.children) expect(*bound, int_);
      collections_.insert("Seq");
      return program_.named_type("Seq", {int_});
    default: break;
  }
  const bool numeric = node.kind == Kind::minus || (node.kind >= Kind::less && node.kind <= Kind::remainder);
  return numeric ? arithmetic(node) : collection_operation(node);
}

const Type* Checker::variable_use(Node& node) {
  const auto found = locals_.find(node.name);
  if (node.kind == Kind::result && result_ == nullptr) {
    error(node.place, "'result' can only stand in a function's postcondition");
  } else if (found != locals_.end()) {
    node.variable = found->second.declaration;
    return node.variable->type;
  } else if (globals_.contains(node.name)) {
    error(node.place, fmt::format("'{}' is not a variable", node.name));
  } else {
    error(node.place, fmt::format("there is no variable '{}'{}", node.name,
                                  suggestion(node.name, {declared_.begin(), declared_.end()})));
  }
  return types_.fresh();
}

const Type* Checker::field_use(Node& node) {
  const Type* receiver = infer(node[0]);
  if (selectors_.contains(node.name) && !types_.head(receiver)->is("Ref")) return destructor_use(node, receiver);
  require(node[0], receiver, ref_);
  node.member = find(node, "field", Member::Sort::field);
  return node.member != nullptr ? node.member->type() : types_.fresh();
}

/// `e.f` becomes a call of the destructor, and `e.isC` a comparison of the tag.
const Type* Checker::destructor_use(Node& node, const Type* receiver) {
  const std::vector<const Domain*>& owners = selectors_.at(node.name);
  const auto named = std::ranges::find(owners, types_.head(receiver)->name, &Domain::name);
  const Domain& owner = named == owners.end() ? *owners.front() : **named;
  const auto destructor = members_.find(fmt::format("{}#{}", owner.name, node.name));
  const bool is_tag = destructor == members_.end();
  Node& call = is_tag ? *program_.make(Kind::call, node.place, node.children) : node;
  call.kind = Kind::call;
  call.member = is_tag ? members_.at(fmt::format("{}##tag", owner.name)) : destructor->second;
  for (size_t i = 0; i < owner.parameters.size(); ++i) call.type_arguments.push_back(types_.fresh());
  require(call[0], receiver, types_.instantiate(call.member->parameters[0]->type, owner, call.type_arguments));
  call.type = types_.instantiate(call.member->type(), owner, call.type_arguments);
  if (!is_tag) return call.type;
  const auto tag = std::ranges::find(owner.constructors, node.name.substr(2), &Member::name);
  Node* number =
      program_.make(Kind::integer, node.place, {}, program_.keep(std::to_string(tag - owner.constructors.begin())));
  number->type = int_;
  node.kind = Kind::equal;
  node.children = {&call, number};
  return bool_;
}

const Type* Checker::call(Node& node) {
  const auto found = members_.find(node.name);
  if (found == members_.end()) {
    if (node.name == "range" && node.children.size() == 1) {
      node.kind = Kind::map_values;
      return collection_operation(node);
    }
    if (node.name == "same#" || node.name == "equal#") {
      node.kind = node.name == "same#" ? Kind::identical : Kind::equal;
      expect(node[1], infer(node[0]));
      return bool_;
    }
  } else if (found->second->sort == Member::Sort::domain_function) {
    return apply(node, *found->second);
  } else if (found->second->sort == Member::Sort::predicate) {
    Node* instance = program_.make(Kind::call, node.place, node.children, node.name);
    node = *program_.make(Kind::access, node.place, {instance, program_.make(Kind::write, node.place)});
    return infer_kind(node, Use::assertion);
  }
  const Member* function = find(node, "function", Member::Sort::function);
  if (function == nullptr) return types_.fresh();
  if (in_axiom_ && !function->preconditions.empty()) {
    error(node.place, fmt::format("an axiom cannot call '{}', which has a precondition", node.name));
  }
  return apply(node, *function);
}

const Type* Checker::apply(Node& node, const Member& callee) {
  node.member = &callee;
  const Domain* domain = callee.domain;
  for (size_t i = 0; domain != nullptr && i < domain->parameters.size(); ++i) {
    node.type_arguments.push_back(types_.fresh());
    if (domain != domain_) continue;
    // Inside its own domain, a parameter that nothing else determines stands for itself.
    const Type* own = program_.intern({.kind = Type::Kind::parameter, .name = domain->parameters[i]});
    types_.wait([this, own, argument = node.type_arguments.back()](bool forced) {
      if (forced && types_.head(argument)->kind == Type::Kind::unknown) types_.unify(argument, own);
      return types_.head(argument)->kind != Type::Kind::unknown;
    });
  }
  const auto instance = [&](const Type* type) {
    return domain == nullptr ? type : types_.instantiate(type, *domain, node.type_arguments);
  };
  if (node.children.size() != callee.parameters.size()) {
    error(node.place, fmt::format("'{}' takes {}", callee.name, counted(callee.parameters.size(), "argument")));
    return types_.fresh();
  }
  for (size_t i = 0; i < node.children.size(); ++i) expect(node[i], instance(callee.parameters[i]->type));
  const Type* result = callee.results.empty() ? bool_ : instance(callee.type());
  if (node.written != nullptr) require(node, result, resolve(*node.written));
  return result;
}

void Checker::location(Node& node) {
  if (node.kind == Kind::wand) return wand(node);
  if (node.kind == Kind::call) {
    node.kind = Kind::predicate;
    if (const Member* predicate = find(node, "predicate", Member::Sort::predicate)) apply(node, *predicate);
    return;
  }
  infer(node);
  if (node.kind != Kind::field) error(node.place, "expected a field or a predicate");
}

void Checker::predicate_access(Node& node) {
  const size_t errors = error_count_;
  infer(node, Use::assertion);
  if (error_count_ > errors) return;
  if (node.kind != Kind::access || node[0].kind != Kind::predicate) return error(node.place, "expected a predicate");
  if (node[0].member->body == nullptr) error(node.place, fmt::format("the predicate '{}' has no body", node[0].name));
}

void Checker::wand(Node& node) {
  infer(node, Use::assertion);
  if (node.kind != Kind::wand) error(node.place, "expected a magic wand");
}

const Type* Checker::quantifier(Node& node, Use use) {
  const Scope scope(*this);
  for (Node* variable : node[0].children) declare(*variable);
  for (const Node* trigger : node[1].children) {
    for (Node* term : trigger->children) {
      const size_t errors = error_count_;
      const bool built_in = term->name == "equal#";
      Node& inner = term->kind == Kind::old ? (*term)[0] : *term;
      infer(inner, Use::assertion);
      term->type = inner.type;
      if (inner.kind == Kind::access) inner = Node(inner[0]);
      if (error_count_ == errors && !built_in && !can_trigger(*term)) {
        error(term->place, "a trigger must be a call, a location or an operation on a collection");
      } else if (!program_.is_built_in(term->place) && computes_with(*term, node[0].children)) {
        error(term->place,
              "a trigger cannot have arithmetic, comparisons or connectives on the quantifier's variables");
      }
    }
  }
  expect(node[2], bool_, use);
  return bool_;
}

const Type* Checker::forperm(Node& node) {
  const Scope scope(*this);
  for (Node* variable : node[0].children) declare(*variable);
  location(node[1]);
  for (const Node* variable : node[0].children) {
    const auto is_use = [&](const Node& part) { return part.variable == variable; };
    const bool determined =
        node[1].kind == Kind::wand
            ? find_node(node[1], is_use) != nullptr
            : std::ranges::any_of(node[1].children, [&](const Node* part) { return is_use(*part); });
    if (!determined) error(node.place, fmt::format("'{}' must be an argument of the resource", variable->name));
  }
  for (const Node* argument : node[1].kind == Kind::wand ? Nodes() : node[1].children) {
    const auto is_bound = [&](const Node& part) { return std::ranges::count(node[0].children, part.variable) > 0; };
    if (!is_bound(*argument) && find_node(*argument, is_bound) != nullptr) {
      error(argument->place, "a variable of 'forperm' can only be a whole argument of the resource");
    }
  }
  expect(node[2], bool_);
  const Node* inner =
      find_node(node[2], [](const Node& part) { return part.kind == Kind::perm || part.kind == Kind::forperm; });
  if (inner != nullptr) error(inner->place, "the body of 'forperm' cannot ask for amounts of permission");
  return bool_;
}

}  // namespace cairn::viper
