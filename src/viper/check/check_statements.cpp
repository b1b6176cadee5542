#include <fmt/core.h>

#include "viper/check/checker.hpp"

namespace cairn::viper {

void Checker::statement(Node& node) {
  switch (node.kind) {
    case Kind::block: {
      const Scope scope(*this);
      for (Node* child : node.children) statement(*child);
      return;
    }
    case Kind::declare:
      for (Node* variable : node.children) declare(*variable, true);
      return;
    case Kind::assign: return assignment(node);
    case Kind::allocate: return allocation(node);
    case Kind::fold:
    case Kind::unfold: predicate_access(node[0]); return finish(node[0]);
    case Kind::package:
    case Kind::apply:
      wand(node[0]);
      finish(node[0]);
      if (node.kind == Kind::package) statement(node[1]);
      return;
    case Kind::havoc: {
      const Scope scope(*this);
      for (Node* variable : node[0].children) declare(*variable);
      whole(node[1], bool_);
      location(node[2]);
      return finish(node[2]);
    }
    case Kind::branch:
      whole(node[0], bool_);
      statement(node[1]);
      return statement(node[2]);
    case Kind::loop:
      whole(node[0], bool_);
      for (Node* invariant : node[1].children) check_clause(*invariant, Use::assertion);
      for (Node* measure : node[2].children) check_measure(*measure);
      return statement(node[3]);
    case Kind::label:
      for (Node* invariant : node.children) check_clause(*invariant, Use::assertion);
      return;
    case Kind::jump: return;
    default: return whole(node[0], bool_, node.kind == Kind::assume ? Use::assumption : Use::assertion);
  }
}

const Type* Checker::target(Node& node) {
  const size_t errors = error_count_;
  whole(node, nullptr);
  if (error_count_ > errors) return program_.named_type("?");
  if (node.kind != Kind::name && node.kind != Kind::field) {
    error(node.place, "only a variable or a field can be assigned to");
  } else if (node.kind == Kind::name && !locals_.at(node.name).assignable) {
    error(node.place, fmt::format("the parameter '{}' cannot be assigned to", node.name));
  }
  return node.type;
}

void Checker::assignment(Node& node) {
  Node& value = node[1];
  const size_t targets = node[0].children.size();
  const auto callee = value.kind == Kind::call ? members_.find(value.name) : members_.end();
  if (callee != members_.end() && callee->second->sort == Member::Sort::method)
    return invocation(node, *callee->second);
  if (targets == 1) return whole(value, target(node[0][0]));
  if (targets == 0) {
    find(value, "method", Member::Sort::method);
  } else {
    error(node.place, "only a call of a method can have several targets");
  }
}

void Checker::invocation(Node& node, const Member& method) {
  node.kind = Kind::invoke;
  node.member = &method;
  node[1].kind = Kind::list;
  const Nodes& targets = node[0].children;
  const Nodes& arguments = node[1].children;
  if (arguments.size() != method.parameters.size() || targets.size() != method.results.size()) {
    return error(node.place,
                 fmt::format("'{}' takes {} and gives {}", method.name, counted(method.parameters.size(), "argument"),
                             counted(method.results.size(), "result")));
  }
  for (size_t i = 0; i < arguments.size(); ++i) whole(*arguments[i], method.parameters[i]->type);
  for (size_t i = 0; i < targets.size(); ++i) {
    require(*targets[i], target(*targets[i]), method.results[i]->type);
    for (size_t j = 0; j < i; ++j) {
      if (targets[i]->kind == Kind::field && targets[j]->kind == Kind::field && targets[i]->name == targets[j]->name) {
        error(targets[i]->place, fmt::format("two targets of one call are the field '{}'", targets[i]->name));
      }
    }
  }
}

void Checker::allocation(Node& node) {
  if (node[0].children.size() != 1) return error(node.place, "'new' has one target");
  require(node[0][0], target(node[0][0]), ref_);
  for (Node* field : node[1].children) field->member = find(*field, "field", Member::Sort::field);
  if (node.name != "*") return;
  for (const Member& member : program_.members) {
    if (member.sort != Member::Sort::field) continue;
    node[1].children.push_back(program_.make(Kind::name, node.place, {}, member.name));
    node[1].children.back()->member = &member;
  }
}

}  // namespace cairn::viper
