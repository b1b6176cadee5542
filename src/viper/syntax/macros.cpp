#include "viper/syntax/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cairn::viper {

namespace {

class Expander {
 public:
  Expander(Program& program, Budget& budget) : program_(program), budget_(budget) {}

  void run() {
    for (const Node* macro : program_.macros) define(*macro);
    for (const Member& member : program_.members) {
      members_.insert(member.name);
      if (const auto found = macros_.find(member.name); found != macros_.end()) {
        found->second->place.fail(fmt::format("the macro '{}' has the name of a member", member.name));
      }
    }
    for (Domain& domain : program_.domains) expand_all(domain.axioms);
    for (Member& member : program_.members) {
      std::vector<std::string_view> local;
      taken_.clear();
      renamed_ = 0;
      for (const Node* variable : member.parameters) taken_.insert(variable->name);
      for (const Node* variable : member.results) taken_.insert(variable->name);
      if (member.sort == Member::Sort::method && member.body != nullptr) {
        walk(*member.body, [&](const Node& node) {
          if (node.kind == Kind::macro) {
            define(node);
            local.push_back(node.name);
          }
          if (node.kind == Kind::variable || node.kind == Kind::label) taken_.insert(node.name);
          return node.kind != Kind::macro;
        });
      }
      expand_all(member.preconditions);
      expand_all(member.postconditions);
      expand_all(member.measures);
      if (member.body != nullptr) member.body = expand(member.body);
      for (const std::string_view name : local) macros_.erase(name);
    }
  }

 private:
  using Bindings = std::map<std::string_view, const Node*>;

  void define(const Node& macro) {
    if (!macros_.emplace(macro.name, &macro).second) {
      macro.place.fail(fmt::format("the macro '{}' is defined twice", macro.name));
    }
  }

  void expand_all(Nodes& nodes) {
    for (Node*& node : nodes) node = expand(node);
  }

  const Node* macro_used_by(const Node& node) const {
    if (node.kind != Kind::name && node.kind != Kind::call) return nullptr;
    const auto found = macros_.find(node.name);
    return found == macros_.end() ? nullptr : found->second;
  }

  Node* expand(Node* node) {
    budget_.tick();
    if (++depth_ > kMaxHeight + kMaxNesting) node->place.fail("with its macros expanded, this is nested too deeply");
    Node* result = expansion_of(node);
    --depth_;
    return result;
  }

  Node* expansion_of(Node* node) {
    if (node->kind == Kind::macro) return program_.make(Kind::block, node->place);
    if (node->kind == Kind::assign && (*node)[0].children.empty()) {
      if (const Node* macro = macro_used_by((*node)[1])) return use(*macro, (*node)[1], true);
      if ((*node)[1].kind == Kind::name) node->place.fail(fmt::format("there is no macro '{}'", (*node)[1].name));
    }
    if (const Node* macro = macro_used_by(*node)) return use(*macro, *node, false);
    const Node* first = node->children.empty() ? nullptr : node->children[0];
    const Nodes targets = node->kind == Kind::assign ? first->children : Nodes();
    for (Node* written : std::exchange(node->children, {})) {
      Node* child = expand(written);
      node->height = std::max(node->height, child->height + 1);
      // The statements of a macro join those around its use, so its variables stay in scope.
      if (child != written && child->kind == Kind::block) {
        node->children.insert(node->children.end(), child->children.begin(), child->children.end());
      } else {
        node->children.push_back(child);
      }
    }
    if (node->height > kMaxHeight) node->place.fail("with its macros expanded, this is nested too deeply");
    for (size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] != first->children[i]) require((*first)[i], Kind::name, Kind::field, "a variable or a field");
    }
    if (node->children.empty() || first == node->children[0]) return node;
    if (node->kind == Kind::access || node->kind == Kind::perm) {
      if ((*node)[0].kind != Kind::wand) require((*node)[0], Kind::call, Kind::field, "a field or a predicate");
    } else if (node->kind == Kind::unfolding || node->kind == Kind::fold || node->kind == Kind::unfold) {
      require((*node)[0], Kind::call, Kind::access, "a predicate");
    }
    return node;
  }

  static void require(const Node& expansion, Kind one, Kind other, std::string_view what) {
    if (expansion.kind != one && expansion.kind != other) {
      expansion.place.fail(fmt::format("here a macro must stand for {}", what));
    }
  }

  Node* use(const Node& macro, Node& call, bool as_statement) {
    if ((macro[0].kind == Kind::block) != as_statement) {
      call.place.fail(fmt::format("the macro '{}' is {}", macro.name,
                                  as_statement ? "an expression, not a statement" : "a statement, not an expression"));
    }
    if (std::ranges::count(active_, &macro) > 0)
      macro.place.fail(fmt::format("the macro '{}' uses itself", macro.name));
    if (active_.size() >= kMaxNesting) call.place.fail("macros are nested too deeply here");
    const size_t expected = macro.children.size() > 1 ? macro[1].children.size() : 0;
    if (call.children.size() != expected) {
      call.place.fail(fmt::format("the macro '{}' takes {}", macro.name, counted(expected, "argument")));
    }
    Bindings bindings;
    for (size_t i = 0; i < expected; ++i) {
      // A macro that is passed by name gets its arguments in the body.
      const Node* passed = call[i].kind == Kind::name ? macro_used_by(call[i]) : nullptr;
      const bool by_name = passed != nullptr && (passed->children.size() > 1 || (*passed)[0].kind == Kind::block);
      bindings[macro[1][i].name] = by_name ? &call[i] : expand(call.children[i]);
    }
    walk(macro[0], [&](const Node& node) {
      if (node.kind == Kind::label && !bindings.contains(node.name)) rename(node, bindings, true);
      return true;
    });
    Node* body = instantiate(macro[0], bindings, call.place);
    body->revealed = body->revealed || call.revealed;
    active_.push_back(&macro);
    body = expand(body);
    active_.pop_back();
    return body;
  }

  void rename(const Node& declaration, Bindings& bindings, bool may_keep) {
    const std::string_view name = declaration.name;
    const bool free = may_keep && !macros_.contains(name) && !members_.contains(name) && taken_.insert(name).second;
    const std::string_view fresh = free ? name : program_.keep(fmt::format("{}#{}", declaration.name, ++renamed_));
    bindings[declaration.name] = program_.make(Kind::name, declaration.place, {}, fresh);
  }

  void count_node(const Place& place) {
    budget_.tick(2);
    if (program_.node_count() - written_nodes_ > kMostExpandedNodes)
      place.fail(fmt::format("the expansion of this macro is too large; the limit is {} nodes", kMostExpandedNodes));
  }

  Node* instantiate(const Node& node, Bindings& bindings, const Place& place, bool in_declaration = false) {
    count_node(place);
    if (node.kind == Kind::variable) rename(node, bindings, in_declaration);
    const auto bound = bindings.find(node.name);
    if (node.kind == Kind::name && bound != bindings.end()) return copy_argument(*bound->second, place);
    Node* twin = program_.make(node.kind, place);
    *twin = node;
    twin->place = place;
    const bool names_something = node.kind == Kind::variable || node.kind == Kind::call || node.kind == Kind::field ||
                                 node.kind == Kind::label || node.kind == Kind::jump || node.kind == Kind::old;
    if (names_something && bound != bindings.end()) {
      if (bound->second->kind == Kind::name) {
        twin->name = bound->second->name;
      } else if (node.kind != Kind::field) {
        place.fail(fmt::format("the argument for '{}' must be a name", node.name));
      }
    }
    const bool opens_scope = node.kind == Kind::forall || node.kind == Kind::exists || node.kind == Kind::forperm ||
                             node.kind == Kind::let || node.kind == Kind::block || node.kind == Kind::havoc;
    Bindings inner = opens_scope ? bindings : Bindings();
    for (size_t i = 0; i < node.children.size(); ++i) {
      const bool inside = opens_scope && !(node.kind == Kind::let && i == 1);
      twin->children[i] = instantiate(node[i], inside ? inner : bindings, place, node.kind == Kind::declare);
    }
    return twin;
  }

  /// An argument's names are not the macro's, so none is replaced.
  Node* copy_argument(const Node& node, const Place& place) {
    count_node(place);
    Node* twin = program_.make(node.kind, place);
    *twin = node;
    twin->place = place;
    for (Node*& child : twin->children) child = copy_argument(*child, place);
    return twin;
  }

  Program& program_;
  Budget& budget_;
  const size_t written_nodes_ = program_.node_count();
  Bindings macros_;
  std::set<std::string_view> members_;
  std::vector<const Node*> active_;
  std::set<std::string_view> taken_;  ///< the variables and labels of the member at hand
  uint32_t renamed_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace

void expand_macros(Program& program, Budget& budget) { Expander(program, budget).run(); }

}  // namespace cairn::viper
