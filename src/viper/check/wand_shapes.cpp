#include "viper/check/wand_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/ids.hpp"

namespace cairn::viper {

namespace {

/// Whether it has an `old[lhs]` that belongs to a wand around it.
bool looks_at_outer_left(const Node& node) {
  if (node.kind == Kind::wand) return looks_at_outer_left(node[0]);
  return (node.kind == Kind::old && node.name == "lhs") ||
         std::ranges::any_of(node.children, [](const Node* child) { return looks_at_outer_left(*child); });
}

class WandShape {
 public:
  explicit WandShape(Node& wand) : portable(!looks_at_outer_left(wand)) { add(wand); }

  std::string text;
  Nodes holes;
  bool portable;

 private:
  bool is_hole(const Node& node, bool in_old = false) const {
    switch (node.kind) {
      case Kind::old:
        in_old = node.name != "lhs";
        if (!in_old) return false;
        break;
      case Kind::name: return std::ranges::count(bound_, node.variable) == 0;
      case Kind::call:
        if (!in_old && !std::ranges::all_of(node.member->preconditions, &Node::pure)) return false;
        break;
      case Kind::list:
      case Kind::variable:
      case Kind::field:
      case Kind::predicate:
      case Kind::access:
      case Kind::wildcard:
        if (!in_old) return false;
        break;
      case Kind::wand:
      case Kind::inhale_exhale: return false;
      default: break;
    }
    return std::ranges::all_of(node.children, [&](const Node* child) { return is_hole(*child, in_old); });
  }

  void add(Node& node) {
    if (is_hole(node)) {
      holes.push_back(&node);
      text += fmt::format("?{} ", to_string(*node.type));
      return;
    }
    if (node.kind == Kind::variable) bound_.push_back(&node);
    const bool sees_more = node.kind == Kind::perm || node.kind == Kind::forperm || node.kind == Kind::inhale_exhale;
    portable = portable && !sees_more && (node.kind != Kind::old || node.name == "lhs");
    text += fmt::format("({} {} {} {} ", static_cast<int>(node.kind), node.type != nullptr ? to_string(*node.type) : "",
                        node.member != nullptr && node.kind != Kind::wand ? node.member->number : kNone,
                        std::ranges::find(bound_, node.variable) - bound_.begin());
    for (const Type* argument : node.type_arguments) text += to_string(*argument) + " ";
    const bool has_triggers = node.kind == Kind::forall || node.kind == Kind::exists;
    for (size_t i = 0; i < node.children.size(); ++i) {
      if (!has_triggers || i != 1) add(node[i]);
    }
    text += ")";
  }

  std::vector<const Node*> bound_;
};

}  // namespace

void add_wand_shapes(Program& program) {
  if (!program.may_have(Kind::wand)) return;
  std::map<std::string, const Member*> shapes;
  const auto visit = [&](const auto& self, Node& node) -> void {
    for (Node* child : node.children) self(self, *child);
    if (node.kind != Kind::wand) return;
    const WandShape shape(node);
    if (!shape.portable) return;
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
