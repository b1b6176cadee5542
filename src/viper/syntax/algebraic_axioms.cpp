#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

/// A least fixed point. Whether `Pair[A, B]` has a finite value depends on which of `A` and `B` have one.
class FiniteValues {
 public:
  FiniteValues(const Program& program, Budget& budget) : budget_(budget) {
    for (const Domain& type : program.domains) {
      if (type.algebraic) types_.emplace(type.name, &type);
    }
  }

  bool exist_in(const Domain& type) {
    const bool& answer = finite({type.name, std::vector(type.parameters.size(), true)});
    while (std::exchange(changed_, false)) {
      for (auto& [instance, known] : known_) {
        if (!known && can_construct(instance)) known = changed_ = true;
      }
    }
    return answer;
  }

 private:
  using Instance = std::pair<std::string_view, std::vector<bool>>;

  const bool& finite(Instance instance) {
    const auto [found, is_new] = known_.try_emplace(std::move(instance), false);
    changed_ = changed_ || is_new;
    return found->second;
  }

  bool can_construct(const Instance& instance) {
    return std::ranges::any_of(types_.at(instance.first)->constructors, [&](const Member* constructor) {
      return std::ranges::all_of(constructor->parameters,
                                 [&](const Node* field) { return finite_within(instance, *field->written); });
    });
  }

  bool finite_within(const Instance& owner, const Node& written) {
    budget_.tick();
    const std::vector<std::string_view>& parameters = types_.at(owner.first)->parameters;
    const auto position = static_cast<size_t>(std::ranges::find(parameters, written.name) - parameters.begin());
    if (position < std::min(parameters.size(), owner.second.size())) return owner.second[position];
    if (!types_.contains(written.name)) return true;
    Instance used{written.name, {}};
    for (const Node* argument : written.children) used.second.push_back(finite_within(owner, *argument));
    return finite(std::move(used));
  }

  Budget& budget_;
  std::map<std::string_view, const Domain*> types_;
  std::map<Instance, bool> known_;
  bool changed_ = false;
};

}  // namespace

std::set<const Domain*> ordered_types(const Program& program, Budget& budget) {
  std::set<const Domain*> ordered;
  FiniteValues values(program, budget);
  for (const Domain& type : program.domains) {
    if (type.algebraic && program.find_domain(fmt::format("{}WellFoundedOrder", type.name)) == nullptr &&
        values.exist_in(type))
      ordered.insert(&type);
  }
  return ordered;
}

std::string algebraic_axioms(const Domain& type, bool ordered) { return AlgebraicText(type).write(ordered); }

}  // namespace cairn::viper
