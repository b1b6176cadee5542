#include "viper/syntax/ast.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::viper {

std::string to_string(const Type& type) {
  if (type.kind == Type::Kind::unknown) return "?";
  std::string text(type.name);
  for (size_t i = 0; i < type.arguments.size(); ++i) text += (i == 0 ? "[" : ", ") + to_string(*type.arguments[i]);
  return type.arguments.empty() ? text : text + "]";
}

Nodes Member::parts() const {
  Nodes all = preconditions;
  all.insert(all.end(), postconditions.begin(), postconditions.end());
  all.insert(all.end(), measures.begin(), measures.end());
  if (body != nullptr) all.push_back(body);
  return all;
}

Node* Program::make(Kind kind, Place place, Nodes children, std::string_view name) {
  constexpr size_t kNodesInBlock = 512;
  if (node_count_++ % kNodesInBlock == 0) blocks_.emplace_back().reserve(kNodesInBlock);
  kinds_.set(static_cast<size_t>(kind));
  Node& node = blocks_.back().emplace_back();
  node.kind = kind;
  node.place = place;
  node.name = name;
  node.children = std::move(children);
  for (const Node* child : node.children) node.height = std::max(node.height, child->height + 1);
  if (node.height > kMaxHeight) place.fail(fmt::format("more than {} operators are chained here", kMaxHeight));
  return &node;
}

const Source& Program::keep(Source source, bool built_in) {
  const Source& kept = sources_.emplace_back(std::move(source));
  if (built_in) built_in_.push_back(&kept);
  return kept;
}

bool Program::is_built_in(const Place& place) const { return std::ranges::count(built_in_, place.source) > 0; }

const Type* Program::intern(Type type) { return &*types_.insert(std::move(type)).first; }

const Type* Program::named_type(std::string_view name, std::vector<const Type*> arguments) {
  return intern({.name = name, .arguments = std::move(arguments)});
}

const Member* Program::find_member(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &*found;
}

const Domain* Program::find_domain(std::string_view name) const {
  const auto found = std::ranges::find(domains, name, &Domain::name);
  return found == domains.end() ? nullptr : &*found;
}

const Member* Program::havocked_by(const Member& method) const {
  constexpr std::string_view kPrefix = "___silicon_hack407_havoc_all_";
  const Member* named = method.name.starts_with(kPrefix) ? find_member(method.name.substr(kPrefix.size())) : nullptr;
  const bool is_resource =
      named != nullptr && (named->sort == Member::Sort::field || named->sort == Member::Sort::predicate);
  return is_resource ? named : nullptr;
}

}  // namespace cairn::viper
