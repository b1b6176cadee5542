// The overloaded operators. Each waits until the types around it leave one meaning.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "viper/check/checker.hpp"

namespace cairn::viper {

namespace {

/// Left, right and result, as I for Int, P for Perm and B for Bool. Where the context allows several, the first holds.
std::span<const std::string_view> signatures_of(Kind kind) {
  static constexpr std::array<std::string_view, 2> kSum{"PPP", "III"};
  static constexpr std::array<std::string_view, 2> kComparison{"PPB", "IIB"};
  static constexpr std::array<std::string_view, 4> kProduct{"PPP", "IPP", "PIP", "III"};
  static constexpr std::array<std::string_view, 4> kRatio{"PPP", "PIP", "IIP", "III"};
  static constexpr std::array<std::string_view, 1> kIntegral{"III"};
  switch (kind) {
    case Kind::minus:
    case Kind::add:
    case Kind::subtract: return kSum;
    case Kind::multiply: return kProduct;
    case Kind::divide: return kRatio;
    case Kind::quotient:
    case Kind::remainder: return kIntegral;
    default: return kComparison;
  }
}

}  // namespace

const Type* Checker::arithmetic(Node& node) {
  const Type* left = infer(node[0]);
  const std::array<const Type*, 3> types{left, node.children.size() > 1 ? infer(node[1]) : left, types_.fresh()};
  const auto rule = [this, &node, types](bool forced) {
    const auto type_of = [&](char letter) { return letter == 'I' ? int_ : letter == 'P' ? perm_ : bool_; };
    std::array<char, 3> agreed{};  // '*' where the signatures that fit differ
    for (const std::string_view signature : signatures_of(node.kind)) {
      const auto fits = [&](size_t i) {
        const Type* known = types_.head(types[i]);
        return known->kind == Type::Kind::unknown || known->is("?") || known == type_of(signature[i]);
      };
      if (!fits(0) || !fits(1) || !fits(2)) continue;
      for (size_t i = 0; i < 3; ++i) agreed[i] = agreed[i] == 0 || agreed[i] == signature[i] ? signature[i] : '*';
      if (forced) break;
    }
    if (agreed[0] == 0) {
      const auto text = [&](size_t i) { return to_string(*types_.resolved(types[i])); };
      const bool result_matters = types_.head(types[2])->kind != Type::Kind::unknown;
      error(node.place, fmt::format("'{}' does not take {} and {}{}", node.name, text(0), text(1),
                                    result_matters ? " to " + text(2) : ""));
      return true;
    }
    for (size_t i = 0; i < 3; ++i) {
      if (agreed[i] != '*') require(node, types[i], type_of(agreed[i]));
    }
    return std::ranges::count(agreed, '*') == 0;
  };
  if (!rule(false)) types_.wait(rule);
  return types[2];
}

const Type* Checker::literal(Node& node) {
  collections_.insert(node.name);
  std::vector<const Type*> arguments{types_.fresh()};
  if (node.name == "Map") arguments.push_back(types_.fresh());
  const Type* type = program_.named_type(node.name, arguments);
  if (node.written != nullptr) require(node, type, resolve(*node.written));
  for (size_t i = 0; i < node.children.size(); ++i) expect(node[i], arguments[i % arguments.size()]);
  return type;
}

const Type* Checker::collection_operation(Node& node) {
  for (Node* child : node.children) infer(*child);
  const Node& operand = node[node.kind == Kind::member_of ? 1 : 0];
  const bool symmetric = node.kind >= Kind::append && node.kind <= Kind::subset;
  if (symmetric) require(node, node[1].type, operand.type);
  const Type* result = types_.fresh();
  const auto rule = [this, &node, &operand, result](bool forced) {
    if (types_.head(operand.type)->kind == Type::Kind::unknown) {
      if (!forced) return false;
      const bool on_sets = node.kind >= Kind::set_union && node.kind <= Kind::subset;
      const bool on_maps = node.kind == Kind::map_keys || node.kind == Kind::map_values;
      const std::string_view name = on_maps ? "Map" : on_sets ? "Set" : "Seq";
      collections_.insert(name);
      std::vector<const Type*> arguments{types_.fresh()};
      if (on_maps) arguments.push_back(types_.fresh());
      types_.unify(operand.type, program_.named_type(name, arguments));
    }
    const Type& collection = *types_.head(operand.type);
    if (const Type* found = collection.is_collection() ? collection_result(node, collection) : nullptr) {
      require(node, found, result);
    } else if (!collection.is("?")) {
      error(node.place, fmt::format("this operation does not apply to {}", to_string(*types_.resolved(&collection))));
    }
    return true;
  };
  if (!rule(false)) types_.wait(rule);
  return result;
}

const Type* Checker::collection_result(Node& node, const Type& collection) {
  const bool sequence = collection.is("Seq");
  const bool map = collection.is("Map");
  const Type* first = collection.arguments.front();
  const Type* last = collection.arguments.back();
  switch (node.kind) {
    case Kind::size: return int_;
    case Kind::member_of: require(node[0], node[0].type, first); return collection.is("Multiset") ? int_ : bool_;
    case Kind::append: return sequence ? &collection : nullptr;
    case Kind::take:
    case Kind::drop: require(node[1], node[1].type, int_); return sequence ? &collection : nullptr;
    case Kind::index:
    case Kind::update:
      if (!sequence && !map) return nullptr;
      require(node[1], node[1].type, map ? first : int_);
      if (node.kind == Kind::index) return last;
      require(node[2], node[2].type, last);
      return &collection;
    case Kind::map_keys:
    case Kind::map_values:
      return map ? program_.named_type("Set", {node.kind == Kind::map_keys ? first : last}) : nullptr;
    default: return sequence || map ? nullptr : node.kind == Kind::subset ? bool_ : &collection;
  }
}

}  // namespace cairn::viper
