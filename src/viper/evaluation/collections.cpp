#include "viper/evaluation/collections.hpp"

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

using smt::kBool;
using smt::kInt;

Term Collections::keys_of(Term map) {
  return theory_.operation("keys", theory_.sort("Set", {terms_[terms_.sort_of(map)].arguments[0]}), {map});
}

Term Collections::size_of(Term collection) {
  const bool map = terms_[terms_.sort_of(collection)].name == "Map";
  return theory_.operation("size", kInt, {map ? keys_of(collection) : collection});
}

Term Collections::membership(Term element, Term collection) {
  const std::string& kind = terms_[terms_.sort_of(collection)].name;
  return theory_.operation("in", kind == "Multiset" ? kInt : kBool,
                           {element, kind == "Map" ? keys_of(collection) : collection});
}

Term Collections::literal(const Node& node, const Context& context) {
  const Sort sort = sort_of(node.type, context);
  const TermList elements = values(node.children, context);
  Term built = theory_.operation("empty", sort, {});
  if (node.name == "Map") {
    for (size_t i = 0; i < elements.size(); i += 2)
      built = theory_.operation("update", sort, {built, elements[i], elements[i + 1]});
  } else if (node.name == "Seq") {
    for (size_t i = 0; i < elements.size(); ++i) {
      const Term single = theory_.operation("single", sort, {elements[i]});
      built = i == 0 ? single : theory_.operation("append", sort, {built, single});
    }
  } else if (!elements.empty()) {
    const Member& with = *theory_.program.find_member(std::string(node.name) + "#with");
    const Symbol symbol = theory_.domain_function(with, terms_[sort].arguments);
    for (const Term element : elements) built = terms_.apply(symbol, {built, element});
  }
  return built;
}

Term Collections::element_at(const Node& node, const TermList& operands, const Context& context) {
  if (node[0].type->is("Seq")) {
    check(terms_.at_most(terms_.number({0}, kInt), operands[1]), context, "seq.index.negative", node[1]);
    check(terms_.less(operands[1], size_of(operands[0])), context, "seq.index.length", node[1]);
  } else if (node.kind == Kind::index) {
    check(membership(operands[1], operands[0]), context, "map.key.contains", node[1]);
  }
  return theory_.operation(node.kind == Kind::index ? "at" : "update", sort_of(node.type, context), operands);
}

Term Collections::collection_value(const Node& node, const Context& context) {
  if (node.kind == Kind::literal) return literal(node, context);
  const TermList operands = values(node.children, context);
  const auto operation = [&](std::string_view name) {
    return theory_.operation(name, sort_of(node.type, context), operands);
  };
  switch (node.kind) {
    case Kind::member_of: return membership(operands[0], operands[1]);
    case Kind::size: return size_of(operands[0]);
    case Kind::map_keys: return keys_of(operands[0]);
    case Kind::index:
    case Kind::update: return element_at(node, operands, context);
    case Kind::append: return operation("append");
    case Kind::set_union: return operation("union");
    case Kind::intersection: return operation("intersection");
    case Kind::difference: return operation("difference");
    case Kind::subset: return operation("subset");
    case Kind::range: return operation("range");
    case Kind::take: return operation("take");
    case Kind::drop: return operation("drop");
    default: return operation("values");
  }
}

}  // namespace cairn::viper
