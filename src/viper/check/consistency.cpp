#include "viper/check/consistency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cairn::viper {

namespace {

/// Whether an amount is `wildcard` or `none` in each of its cases.
bool is_wildcard_choice(const Node& amount) {
  if (amount.kind == Kind::conditional) return is_wildcard_choice(amount[1]) && is_wildcard_choice(amount[2]);
  return amount.kind == Kind::wildcard || amount.kind == Kind::none;
}

class Consistency {
 public:
  Consistency(const Program& program, const Dependencies& dependencies)
      : program_(program), dependencies_(dependencies) {}

  std::vector<Diagnostic> run() {
    for (const Domain& domain : program_.domains) check_domain(domain);
    for (const Member& member : program_.members) check_member(member);
    check_cycles();
    // Viper's termination plugin reports these, and it runs only on a program that is consistent otherwise.
    if (errors_.empty()) check_recursive_postconditions();
    return std::move(errors_);
  }

 private:
  void error(const Place& place, std::string message) {
    if (errors_.size() < kMostInputErrors) errors_.push_back(place.diagnose(kConsistencyError, std::move(message)));
  }

  void forbid(const Node& root, std::initializer_list<Kind> kinds, std::string_view message) {
    const auto test = [&](const Node& node) { return std::ranges::count(kinds, node.kind) > 0; };
    if (find_node(root, test) != nullptr) error(root.place, std::string(message));
  }

  void check_domain(const Domain& domain) {
    if (program_.is_built_in(domain.place)) return;
    if (domain.algebraic && domain.constructors.empty()) error(domain.place, "a data type needs a constructor");
    if (!domain.interpretations.empty() && !domain.interpretations.contains("SMTLIB")) {
      error(domain.place, "an interpreted domain needs an interpretation for SMTLIB");
    }
    if (!domain.interpretations.empty() && !domain.parameters.empty())
      error(domain.place, "an interpreted domain cannot have type parameters");
    labels_.clear();
    for (const Node* axiom : domain.axioms) {
      forbid((*axiom)[0], {Kind::field, Kind::predicate, Kind::old, Kind::asserting, Kind::wand, Kind::inhale_exhale},
             "an axiom cannot depend on the state");
      check((*axiom)[0]);
    }
  }

  void check_member(const Member& member) {
    labels_.clear();
    if (member.unique && !member.parameters.empty()) error(member.place, "only a constant can be 'unique'");
    Nodes on_entry = member.preconditions;
    on_entry.insert(on_entry.end(), member.measures.begin(), member.measures.end());
    for (const Node* clause : on_entry) {
      if (find_node(*clause, [](const Node& node) { return node.kind == Kind::old && node.name != "lhs"; }) !=
          nullptr) {
        error(clause->place, "a precondition or measure cannot refer to an old state");
      }
      const Node* use = find_node(*clause, [&](const Node& node) {
        return node.kind == Kind::name && std::ranges::count(member.results, node.variable) > 0;
      });
      if (use != nullptr) error(use->place, "a precondition or measure cannot refer to a result");
    }
    check_measures(member.measures);
    for (const Node* part : member.parts()) {
      if (member.sort != Member::Sort::method) {
        forbid(*part, {Kind::old}, "a function or predicate cannot refer to an old state");
        if (part == member.body) {
          forbid(*part, {Kind::perm, Kind::forperm}, "a body cannot ask for amounts of permission");
          forbid(*part, {Kind::result}, "'result' can only stand in a function's postcondition");
        }
      } else if (part == member.body) {
        walk(*part, [&](const Node& node) {
          if (node.kind == Kind::label && !labels_.insert(node.name).second) {
            error(node.place, fmt::format("the label '{}' is declared twice", node.name));
          }
          return node.kind >= Kind::block;
        });
      }
      check(*part);
    }
  }

  void check_measures(const Nodes& measures) {
    for (const Node* measure : measures) {
      const auto first = std::ranges::find(measures, measure->name, &Node::name);
      if (*first != measure) error((*first)->place, "there is more than one 'decreases' clause of this form");
      for (const Node* part : (*measure)[0].children) {
        if (!part->pure) error(part->place, "a measure must be a value");
      }
    }
  }

  void check(const Node& node) {
    switch (node.kind) {
      case Kind::wildcard: return error(node.place, "'wildcard' can only be the whole amount of an 'acc'");
      case Kind::access:
        if (!is_wildcard_choice(node[1])) break;
        check(node[0]);
        return check_conditions(node[1]);
      case Kind::old:
        if (node.name == "lhs" ? !after_left_side_ : !node.name.empty() && !labels_.contains(node.name)) {
          error(node.place, fmt::format("there is no state with the label '{}' here", node.name));
        }
        break;
      case Kind::jump:
        if (!labels_.contains(node.name)) error(node.place, fmt::format("there is no label '{}'", node.name));
        break;
      case Kind::let:
        if (!node[1].pure) error(node.place, "'let' cannot bind a permission");
        break;
      case Kind::forall:
      case Kind::exists: check_triggers(node); break;
      case Kind::loop: check_measures(node[2].children); break;
      case Kind::invoke: check_targets(node); break;
      case Kind::package: check_script(node[1]); [[fallthrough]];
      case Kind::wand: {
        check(node[0]);
        const bool outer = std::exchange(after_left_side_, true);
        check(node[1]);
        after_left_side_ = outer;
        return;
      }
      default: break;
    }
    for (const Node* child : node.children) check(*child);
  }

  void check_conditions(const Node& wildcard_choice) {
    if (wildcard_choice.kind != Kind::conditional) return;
    check(wildcard_choice[0]);
    check_conditions(wildcard_choice[1]);
    check_conditions(wildcard_choice[2]);
  }

  void check_triggers(const Node& quantifier) {
    for (const Node* trigger : quantifier[1].children) {
      for (const Node* variable : quantifier[0].children) {
        if (find_node(*trigger, [&](const Node& node) { return node.variable == variable; }) == nullptr) {
          error(variable->place, fmt::format("a trigger does not mention '{}'", variable->name));
        }
      }
      const auto is_bound = [&](const Node& node) {
        return std::ranges::count(quantifier[0].children, node.variable) > 0;
      };
      for (const Node* term : trigger->children) {
        if (trigger->children.size() > 1 && find_node(*term, is_bound) == nullptr)
          error(term->place, "this part of a trigger mentions no variable of its quantifier");
      }
    }
  }

  void check_targets(const Node& call) {
    std::set<const Node*> seen;
    for (const Node* target : call[0].children) {
      if (target->kind == Kind::name && !seen.insert(target->variable).second) {
        error(call.place, fmt::format("'{}' is a target twice", target->name));
      }
    }
  }

  void check_script(const Node& script) {
    std::set<const Node*> own;
    const auto is_foreign = [&](const Node* target) { return !own.contains(target->variable); };
    walk(script, [&](const Node& node) {
      if (node.kind == Kind::declare) own.insert(node.children.begin(), node.children.end());
      if (node.kind == Kind::loop || node.kind == Kind::allocate || node.kind == Kind::jump) {
        error(node.place, "a proof script cannot loop, jump or allocate");
      } else if ((node.kind == Kind::assign || node.kind == Kind::invoke) &&
                 std::ranges::any_of(node[0].children, is_foreign)) {
        error(node.place, "a proof script can only assign to its own variables");
      }
      return node.kind == Kind::block || node.kind == Kind::branch;
    });
  }

  const Node* recursive_call(const Member& function, const Nodes& clauses) const {
    if (function.sort != Member::Sort::function || !dependencies_.recursive(function)) return nullptr;
    for (const Node* clause : clauses) {
      const Node* call = find_node(*clause, [&](const Node& node) {
        return node.kind == Kind::call && dependencies_.recursive_together(function, *node.member);
      });
      if (call != nullptr) return call;
    }
    return nullptr;
  }

  /// A function must not be needed to state its own precondition or measure.
  void check_cycles() {
    for (const Member& function : program_.members) {
      if (recursive_call(function, function.preconditions) != nullptr) {
        error(function.place, fmt::format("'{}' depends on itself through its precondition", function.name));
      } else if (recursive_call(function, function.measures) != nullptr) {
        error(function.place, fmt::format("'{}' depends on itself through its measure", function.name));
      }
    }
  }

  /// Such a call would let a postcondition prove itself.
  void check_recursive_postconditions() {
    for (const Member& function : program_.members) {
      const Node* call = function.measures.empty() ? recursive_call(function, function.postconditions) : nullptr;
      if (call != nullptr && (function.body != nullptr || call->member == &function))
        error(call->place, "a recursive call in a postcondition needs a 'decreases' clause");
    }
  }

  const Program& program_;
  const Dependencies& dependencies_;
  std::vector<Diagnostic> errors_;
  std::set<std::string_view> labels_;
  bool after_left_side_ = false;
};

}  // namespace

std::vector<Diagnostic> check_consistency(const Program& program, const Dependencies& dependencies) {
  return Consistency(program, dependencies).run();
}

}  // namespace cairn::viper
