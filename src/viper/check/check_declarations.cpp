#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "viper/check/checker.hpp"
#include "viper/syntax/library.hpp"
#include "viper/syntax/loader.hpp"

namespace cairn::viper {

Checker::Checker(Program& program, Budget& budget)
    : program_(program),
      budget_(budget),
      types_(program, budget),
      int_(program.named_type("Int")),
      bool_(program.named_type("Bool")),
      perm_(program.named_type("Perm")),
      ref_(program.named_type("Ref")) {}

Checker::Scope::~Scope() {
  checker_.scope_start_ = outer_start_;
  for (; checker_.declared_.size() > size_; checker_.declared_.pop_back()) {
    checker_.locals_.erase(checker_.declared_.back());
  }
}

void Checker::error(const Place& place, std::string message) {
  if (++error_count_ <= kMostInputErrors) errors_.push_back(place.diagnose(kTypeError, std::move(message)));
}

std::vector<Diagnostic> Checker::run() {
  std::set<const Domain*> ordered;
  if (program_.find_domain("WellFoundedOrder") != nullptr) ordered = ordered_types(program_, budget_);
  if (!ordered.empty())
    load_built_in(program_, "height", "domain Height#[T] { function height#(value: T): Int }", budget_);
  for (size_t i = 0, written = program_.domains.size(); i < written; ++i) {
    const Domain& type = program_.domains[i];
    if (type.algebraic && !type.constructors.empty()) {
      load_built_in(program_, std::string(type.name), algebraic_axioms(type, ordered.contains(&type)), budget_);
    }
  }
  check_new_declarations();
  // What is wrong in generated text is a consequence of what is wrong in the program.
  const auto is_generated = [&](const Diagnostic& one) { return domains_.contains(one.file); };
  if (!std::ranges::all_of(errors_, is_generated)) std::erase_if(errors_, is_generated);
  if (errors_.empty()) add_collection_axioms();
  return std::move(errors_);
}

void Checker::add_collection_axioms() {
  if (collections_.contains("Map")) collections_.insert("Set");
  for (const std::string_view collection : collections_) {
    load_built_in(program_, std::string(collection), std::string(collection_axioms(collection)), budget_);
  }
  check_new_declarations();
}

void Checker::check_new_declarations() {
  const auto new_domains = std::ranges::subrange(program_.domains.begin() + checked_domains_, program_.domains.end());
  const auto new_members = std::ranges::subrange(program_.members.begin() + checked_members_, program_.members.end());
  checked_domains_ = program_.domains.size();
  checked_members_ = program_.members.size();
  for (const Domain& domain : new_domains) {
    declare_global(domain.name, domain.place);
    domains_.emplace(domain.name, &domain);
    for (const Node* axiom : domain.axioms) {
      if (!axiom->name.empty()) declare_global(axiom->name, axiom->place);
    }
  }
  for (const Member& member : new_members) {
    declare_global(member.name, member.place);
    members_.emplace(member.name, &member);
  }
  for (Member& member : new_members) check_signature(member);
  for (const Domain& domain : new_domains) {
    if (domain.algebraic) check_algebraic(domain);
  }
  in_axiom_ = true;
  for (const Domain& domain : new_domains) {
    domain_ = &domain;
    for (const Node* axiom : domain.axioms) {
      types_.blame(axiom->place);
      whole((*axiom)[0], bool_);
    }
  }
  in_axiom_ = false;
  domain_ = nullptr;
  for (Member& member : new_members) check_member(member);
}

void Checker::declare_global(std::string_view name, const Place& place) {
  const auto [first, is_new] = globals_.emplace(name, place);
  if (is_new) return;
  const bool in_library = program_.is_built_in(place);
  error(in_library ? first->second : place,
        fmt::format("'{}' is {}", name, in_library ? "declared in the standard library too" : "declared twice"));
}

void Checker::check_signature(Member& member) {
  domain_ = member.domain;
  for (const Nodes* group : {&member.parameters, &member.results}) {
    for (Node* variable : *group) variable->type = resolve(*variable->written);
  }
  domain_ = nullptr;
}

void Checker::check_algebraic(const Domain& domain) {
  std::set<std::string_view> fields;
  const auto add_selector = [&](std::string_view name, const Place& place) {
    selectors_[name].push_back(&domain);
    const auto clash = members_.find(name);
    if (clash == members_.end()) return;
    if (clash->second->sort == Member::Sort::field) {
      error(clash->second->place, fmt::format("the field '{}' has the name of a selector of {}", name, domain.name));
    } else if (!fields.contains(name)) {
      error(place, fmt::format("the discriminator '{}' has the name of a member", name));
    }
  };
  for (const Member* constructor : domain.constructors) {
    add_selector(program_.keep(fmt::format("is{}", constructor->name)), constructor->place);
    for (const Node* field : constructor->parameters) {
      if (!fields.insert(field->name).second) error(field->place, fmt::format("'{}' is declared twice", field->name));
      add_selector(field->name, field->place);
    }
  }
  for (const Node* derived : domain.derived) {
    if (derived->name != "contains") error(derived->place, "only 'contains' can be derived");
    if (!members_.contains("contains")) error(derived->place, "deriving needs 'import <adt/derives.vpr>'");
    for (const Node* name : derived->children) {
      if (!fields.contains(name->name))
        error(name->place, fmt::format("{} has no field '{}'", domain.name, name->name));
    }
  }
}

void Checker::check_member(Member& member) {
  const Scope scope(*this);
  types_.blame(member.place);
  if (member.sort == Member::Sort::domain_function) {
    std::set<std::string_view> names;
    for (const Node* parameter : member.parameters) {
      if (!parameter->name.empty() && !names.insert(parameter->name).second) {
        error(parameter->place, fmt::format("'{}' is declared twice", parameter->name));
      }
    }
    return;
  }
  const bool is_method = member.sort == Member::Sort::method;
  const bool is_function = member.sort == Member::Sort::function;
  for (Node* parameter : member.parameters) declare(*parameter);
  for (Node* result : member.results) declare(*result, true);
  for (Node* clause : member.preconditions) check_clause(*clause, Use::assertion);
  for (Node* measure : member.measures) check_measure(*measure);
  result_ = is_function ? member.results[0] : nullptr;
  for (Node* clause : member.postconditions) check_clause(*clause, is_method ? Use::assertion : Use::value);
  if (is_method && member.body != nullptr) {
    statement(*member.body);
  } else if (member.body != nullptr) {
    whole(*member.body, is_function ? member.type() : bool_, is_function ? Use::value : Use::assertion);
  }
  result_ = nullptr;
  if (is_method) return;
  for (const Node* part : member.parts()) {
    walk(*part, [&](const Node& node) {
      if (node.kind == Kind::wand) error(node.place, "a function or predicate cannot hold a magic wand");
      if (is_function && node.kind == Kind::inhale_exhale && std::ranges::count(member.postconditions, part) > 0) {
        const auto asks = [](const Node& inner) { return inner.kind == Kind::perm || inner.kind == Kind::forperm; };
        if (const Node* inner = find_node(node, asks))
          error(inner->place, "a function's postcondition cannot ask for amounts of permission");
      }
      return node.kind != Kind::applying && node.kind != Kind::wand && node.kind != Kind::perm &&
             node.kind != Kind::forperm;
    });
  }
}

void Checker::check_clause(Node& clause, Use use) {
  whole(clause, bool_, use);
  // The two sides of a contract hold different amounts, so each must get a statement of its own.
  walk(clause, [&](const Node& node) {
    if (node.kind == Kind::perm || node.kind == Kind::forperm) {
      error(node.place, "in a contract or an invariant, 'perm' and 'forperm' must stand inside [inhaled, exhaled]");
    }
    return node.kind != Kind::inhale_exhale;
  });
}

void Checker::check_measure(Node& measure) {
  for (Node* part : measure[0].children) {
    const Node& named = part->kind == Kind::access ? (*part)[0] : *part;
    const auto found = named.kind == Kind::call ? members_.find(named.name) : members_.end();
    if (found == members_.end() || found->second->sort != Member::Sort::predicate) {
      whole(*part, nullptr);
      continue;
    }
    Node* instance = program_.make(Kind::call, named.place, named.children, named.name);
    location(*instance);
    finish(*instance);
    *part = *program_.make(Kind::predicate_instance, part->place, {instance});
    part->type = program_.named_type("PredicateInstance");
  }
  whole(measure[1], bool_);
}

const Type* Checker::resolve(const Node& written) {
  budget_.tick(2);
  const std::string_view name = written.name;
  if (domain_ != nullptr && written.children.empty() && std::ranges::count(domain_->parameters, name) > 0) {
    return program_.intern({.kind = Type::Kind::parameter, .name = name});
  }
  Type type{.name = name};
  for (const Node* argument : written.children) type.arguments.push_back(resolve(*argument));
  size_t arity = 0;
  if (type.is_collection()) {
    arity = name == "Map" ? 2 : 1;
    collections_.insert(name);
  } else if (const auto found = domains_.find(name); found != domains_.end()) {
    arity = found->second->parameters.size();
  } else if (name != "Int" && name != "Bool" && name != "Perm" && name != "Ref") {
    std::vector<std::string> known{"Int", "Bool", "Perm", "Ref", "Seq", "Set", "Multiset", "Map"};
    for (size_t i = 0; i < program_.domains.size() && error_count_ < kMostInputErrors; ++i)
      known.emplace_back(program_.domains[i].name);
    error(written.place, fmt::format("there is no type '{}'{}", name, suggestion(name, known)));
    return program_.named_type("?");
  }
  if (type.arguments.size() == arity) return program_.intern(std::move(type));
  error(written.place, fmt::format("the type {} takes {}", name, counted(arity, "argument")));
  return program_.named_type("?");
}

void Checker::declare(Node& variable, bool assignable) {
  if (variable.type == nullptr) variable.type = resolve(*variable.written);
  variable.number = variables_++;
  const bool shadows = members_.contains(variable.name) && !program_.is_built_in(variable.place) &&
                       !program_.is_built_in(members_.at(variable.name)->place);
  const bool is_new = locals_.emplace(variable.name, Local{&variable, assignable}).second;
  if (is_new) declared_.push_back(variable.name);
  const auto [last, is_first] = last_declared_.try_emplace(variable.name);
  if (!is_new || shadows) {
    error(variable.place, fmt::format("'{}' is declared already", variable.name));
  } else if (!is_first && last->second >= scope_start_) {
    error(variable.place,
          fmt::format(
              "'{}' is declared already in an earlier part of this block, and a variable's scope is its whole block",
              variable.name));
  }
  last->second = variable.number;
}

const Member* Checker::find(const Node& use, std::string_view what, Member::Sort sort) {
  const auto found = members_.find(use.name);
  if (found != members_.end() && found->second->sort == sort) return found->second;
  if (found != members_.end()) {
    error(use.place, fmt::format("'{}' is not a {}", use.name, what));
  } else {
    std::vector<std::string> known;
    for (const Member& member : program_.members) {
      if (member.sort == sort && error_count_ < kMostInputErrors) known.emplace_back(member.name);
    }
    error(use.place, fmt::format("there is no {} '{}'{}", what, use.name, suggestion(use.name, known)));
  }
  return nullptr;
}

}  // namespace cairn::viper
