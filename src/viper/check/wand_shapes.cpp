#include "viper/check/wand_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "support/ids.hpp"

namespace cairn::viper {

namespace {

class WandShape {
 public:
  WandShape(Program& program, Node& wand) : program_(program) { add(wand, false); }

  std::string text;
  Nodes holes;

 private:
  /// Whether the node looks at a state outside the wand. With `own_left`, `old[lhs]` is about a left side in the wand.
  static bool looks_outside(const Node& node, bool own_left) {
    return node.kind == Kind::old && !(own_left && node.name == "lhs");
  }
  static bool has_own_left(const Node& parent, size_t child, bool own_left) {
    return own_left || (parent.kind == Kind::wand && child == 1);
  }
  bool is_bound(const Node& node) const {
    return node.kind == Kind::name && std::ranges::count(bound_, node.variable) > 0;
  }

  /// Collects what an expression in an outside state takes from the wand.
  void add_inputs(Node& node, bool own_left, Nodes& inputs) const {
    if (is_bound(node) || (node.kind == Kind::old && !looks_outside(node, own_left))) return inputs.push_back(&node);
    for (size_t i = 0; i < node.children.size(); ++i)
      add_inputs(node[i], own_left && !has_own_left(node, i, false), inputs);
  }

  bool is_hole(Node& node, bool own_left) const {
    if (looks_outside(node, own_left)) {
      Nodes inputs;
      add_inputs(node, own_left, inputs);
      return inputs.empty() &&
             find_node(node, [](const Node& part) { return part.kind == Kind::inhale_exhale; }) == nullptr;
    }
    switch (node.kind) {
      case Kind::name: return !is_bound(node);
      case Kind::call:
        if (!std::ranges::all_of(node.member->preconditions, &Node::pure)) return false;
        break;
      case Kind::old:
      case Kind::list:
      case Kind::variable:
      case Kind::field:
      case Kind::predicate:
      case Kind::access:
      case Kind::wildcard:
      case Kind::wand:
      case Kind::inhale_exhale: return false;
      default: break;
    }
    return std::ranges::all_of(node.children, [&](Node* child) { return is_hole(*child, own_left); });
  }

  void add_function_hole(Node& old, bool own_left) {
    Nodes parts{&old};
    add_inputs(old, own_left, parts);
    holes.emplace_back(program_.make(Kind::list, old.place, parts))->type = program_.named_type("Function#");
    text += fmt::format("(?{} ", to_string(*old.type));
    for (Node* input : std::span(parts).subspan(1)) add(*input, own_left);
    text += ")";
  }

  void add(Node& node, bool own_left) {
    if (is_hole(node, own_left)) {
      holes.push_back(&node);
      text += fmt::format("?{} ", to_string(*node.type));
      return;
    }
    if (looks_outside(node, own_left)) return add_function_hole(node, own_left);
    if (node.kind == Kind::variable) bound_.push_back(&node);
    text += fmt::format("({} {} {} {} ", static_cast<int>(node.kind), node.type != nullptr ? to_string(*node.type) : "",
                        node.member != nullptr && node.kind != Kind::wand ? node.member->number : kNone,
                        std::ranges::find(bound_, node.variable) - bound_.begin());
    for (const Type* argument : node.type_arguments) text += to_string(*argument) + " ";
    const bool has_triggers = node.kind == Kind::forall || node.kind == Kind::exists;
    for (size_t i = 0; i < node.children.size(); ++i) {
      if (!has_triggers || i != 1) add(node[i], has_own_left(node, i, own_left));
    }
    text += ")";
  }

  Program& program_;
  std::vector<const Node*> bound_;
};

}  // namespace

void add_wand_shapes(Program& program) {
  if (!program.may_have(Kind::wand)) return;
  std::map<std::string, const Member*> shapes;
  const auto visit = [&](const auto& self, Node& node) -> void {
    for (Node* child : node.children) self(self, *child);
    if (node.kind != Kind::wand) return;
    const WandShape shape(program, node);
    const Member*& known = shapes[shape.text];
    if (known == nullptr) {
      Member& added = program.members.emplace_back(
          Member{.sort = Member::Sort::wand, .number = count(program.members), .place = node.place, .name = "--*"});
      for (const Node* hole : shape.holes)
        added.parameters.emplace_back(program.make(Kind::variable, hole->place))->type = hole->type;
      known = &added;
    }
    node.member = known;
    node.holes = program.make(Kind::list, node.place, shape.holes);
  };
  for (size_t i = 0, written = program.members.size(); i < written; ++i) {
    for (Node* part : program.members[i].parts()) visit(visit, *part);
  }
}

}  // namespace cairn::viper
