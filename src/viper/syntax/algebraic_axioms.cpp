#include <fmt/format.h>

#include <algorithm>

#include "viper/syntax/library.hpp"

namespace cairn::viper {

namespace {

class AlgebraicText {
 public:
  explicit AlgebraicText(const Domain& type)
      : type_(type),
        parameters_(type.parameters.empty() ? "" : fmt::format("[{}]", fmt::join(type.parameters, ", "))),
        self_(fmt::format("{}{}", type.name, parameters_)) {}

  std::string write(bool ordered) {
    text_ = fmt::format("domain {0}#{1} {{\nfunction {0}##tag(t: {2}): Int\n", type_.name, parameters_, self_);
    std::vector<std::string> cases;
    std::string triggers = fmt::format("{{{}##tag(t)}}", type_.name);
    for (size_t tag = 0; tag < type_.constructors.size(); ++tag) {
      const Member& constructor = *type_.constructors[tag];
      describe(constructor, tag, ordered);
      std::vector<std::string> parts;
      for (const Node* field : constructor.parameters) {
        parts.push_back(fmt::format("{}#{}(t)", type_.name, field->name));
        triggers += fmt::format(" {{{}}}", parts.back());
      }
      cases.push_back(fmt::format("same#(t, {}({}))", constructor.name, fmt::join(parts, ", ")));
    }
    text_ += fmt::format("axiom {{ forall t: {} :: {} {} }}\n", self_, triggers, fmt::join(cases, " || "));
    if (ordered) {
      text_ += fmt::format(
          "axiom {{ forall t: {0} :: {{bounded(t)}} bounded(t) }}\n"
          "axiom {{ forall a: {0}, b: {0} :: {{decreasing(a, b)}} height#(a) < height#(b) ==> decreasing(a, b) }}\n"
          "axiom {{ forall a: {0}, b: {0}, c: {0} :: {{decreasing(a, b), decreasing(b, c)}}\n"
          "  decreasing(a, b) && decreasing(b, c) ==> decreasing(a, c) }}\n",
          self_);
    }
    return text_ + "}\n";
  }

 private:
  bool derives_contains(std::string_view field) const {
    return std::ranges::any_of(type_.derived, [&](const Node* derived) {
      return derived->name == "contains" && std::ranges::count(derived->children, field, &Node::name) == 0;
    });
  }

  void describe(const Member& constructor, size_t tag, bool ordered) {
    std::vector<std::string> formals;
    std::vector<std::string> arguments;
    for (const Node* field : constructor.parameters) {
      arguments.push_back(fmt::format("{}#", field->name));
      formals.push_back(fmt::format("{}#: {}", field->name, field->written->place.text));
    }
    const std::string value = fmt::format("({}({}): {})", constructor.name, fmt::join(arguments, ", "), self_);
    std::string facts = fmt::format("{}##tag({}) == {}", type_.name, value, tag);
    for (const Node* field : constructor.parameters) {
      text_ += fmt::format("function {}#{}(t: {}): {}\n", type_.name, field->name, self_, field->written->place.text);
      facts += fmt::format(" && same#({0}#{1}({2}), {1}#)", type_.name, field->name, value);
      if (derives_contains(field->name)) facts += fmt::format(" && contains({}#, {})", field->name, value);
      if (ordered) facts += fmt::format(" && height#({}#) < height#({})", field->name, value);
      if (ordered && is_own_type(*field->written)) facts += fmt::format(" && decreasing({}#, {})", field->name, value);
    }
    const std::string binder =
        formals.empty() ? "" : fmt::format("forall {} :: {{{}}} ", fmt::join(formals, ", "), value);
    text_ += fmt::format("axiom {{ {}{} }}\n", binder, facts);
  }

  bool is_own_type(const Node& written) const {
    return written.name == type_.name && std::ranges::equal(written.children, type_.parameters, {}, &Node::name);
  }

  const Domain& type_;
  std::string parameters_;
  std::string self_;
  std::string text_;
};

}  // namespace

std::string algebraic_axioms(const Domain& type, bool ordered) { return AlgebraicText(type).write(ordered); }

}  // namespace cairn::viper
