#include "frontend/java/hierarchy.hpp"

#include <algorithm>

namespace cairn::frontend {

namespace {

constexpr auto kBoxClasses = std::to_array<BoxClass>({{"java/lang/Integer", 'I', "intValue"},
                                                      {"java/lang/Short", 'S', "shortValue"},
                                                      {"java/lang/Byte", 'B', "byteValue"},
                                                      {"java/lang/Character", 'C', "charValue"},
                                                      {"java/lang/Boolean", 'Z', "booleanValue"}});

bool is_final_in_library(std::string_view type) { return type == kJavaString || box_class(type) != nullptr; }

std::string_view package_of(const ClassFile& file) {
  return std::string_view(file.name).substr(0, file.name.rfind('/') + 1);
}

}  // namespace

const BoxClass* box_class(std::string_view name) {
  const auto* found = std::ranges::find(kBoxClasses, name, &BoxClass::name);
  return found == kBoxClasses.end() ? nullptr : found;
}

std::optional<std::string> element_class(std::string_view array) {
  if (array.starts_with("[[")) return std::string(array.substr(1));
  if (array.starts_with("[L") && array.ends_with(';')) return std::string(array.substr(2, array.size() - 3));
  return std::nullopt;
}

const ClassFile::Member* find_member(const std::vector<ClassFile::Member>& members, const ClassFile::Constant& wanted) {
  const auto found = std::ranges::find_if(members, [&](const auto& member) {
    return member.name == wanted.name && member.descriptor == wanted.descriptor;
  });
  return found != members.end() ? &*found : nullptr;
}

std::vector<const ClassFile*> Hierarchy::lineage(const std::string& type) const {
  std::vector<const ClassFile*> line;
  for (auto next = classes_.find(type); next != classes_.end() && line.size() < classes_.size();
       next = classes_.find(next->second.parent))
    line.push_back(&next->second);
  for (const ClassFile* file : line) budget_.tick(1 + (file->fields.size() + file->methods.size()) / 8);
  return line;
}

std::vector<const ClassFile*> Hierarchy::supertypes(const std::string& type) const {
  std::vector<const ClassFile*> all = lineage(type);
  for (size_t next = 0; next < all.size(); ++next) {
    for (const std::string& name : all[next]->interfaces) {
      budget_.tick(1 + all.size() / 8);
      const auto found = classes_.find(name);
      if (found != classes_.end() && std::ranges::count(all, &found->second) == 0) all.push_back(&found->second);
    }
  }
  return all;
}

std::optional<bool> Hierarchy::is_subtype(const std::string& type, const std::string& other) const {
  budget_.tick(1 + type.size() / 8);
  if (type == other || other == kJavaObject) return true;
  if (type.starts_with('[') && other.starts_with('[')) {
    const auto element = element_class(type);
    const auto other_element = element_class(other);
    return element && other_element ? is_subtype(*element, *other_element) : false;
  }
  if (type.starts_with('[')) return other == "java/lang/Cloneable" || other == "java/io/Serializable";
  if (type == kJavaObject || other.starts_with('[') || is_final_in_library(other)) return false;
  if (is_final_in_library(type) && (other == "java/lang/Comparable" || other == "java/io/Serializable")) return true;
  bool leads_into_library = !classes_.contains(type);
  for (const ClassFile* file : supertypes(type)) {
    if (file->parent == other || std::ranges::count(file->interfaces, other) > 0) return true;
    const auto is_open = [&](const std::string& name) {
      return !classes_.contains(name) && name != kJavaObject && name != kJavaRecord;
    };
    leads_into_library = leads_into_library || is_open(file->parent) || std::ranges::any_of(file->interfaces, is_open);
  }
  if (leads_into_library && !classes_.contains(other)) return std::nullopt;
  return false;
}

Hierarchy::Body Hierarchy::declared(const ClassFile::Constant& method) const {
  for (const ClassFile* file : lineage(method.owner)) {
    if (const ClassFile::Member* found = find_member(file->methods, method)) return {file, found};
  }
  return {};
}

Hierarchy::Body Hierarchy::selected(const std::string& type, const ClassFile::Constant& method) const {
  const auto own_body = [&](const ClassFile* file) -> Body {
    const ClassFile::Member* found = find_member(file->methods, method);
    return {file, found == nullptr || found->is_static || found->access == Access::own_class ? nullptr : found};
  };
  const Body named = declared(method);
  for (const ClassFile* file : lineage(type)) {
    const Body body = own_body(file);
    if (body.method == nullptr) continue;
    // Whether it overrides then depends on the classes between the two.
    const bool may_be_unrelated = named.method != nullptr && named.method->access == Access::own_package &&
                                  package_of(*named.owner) != package_of(*file);
    return may_be_unrelated ? Body() : body;
  }
  std::vector<Body> defaults;
  for (const ClassFile* file : supertypes(type)) {
    if (const Body body = own_body(file); body.method != nullptr) defaults.push_back(body);
  }
  for (const Body& body : defaults) {
    const auto is_above = [&](const Body& other) { return is_subtype(body.owner->name, other.owner->name) == true; };
    if (std::ranges::all_of(defaults, is_above)) return body;
  }
  return {};
}

bool Hierarchy::is_overridden(const ClassFile::Constant& method) const {
  return std::ranges::any_of(classes_, [&](const auto& entry) {
    return entry.first != method.owner && find_member(entry.second.methods, method) != nullptr &&
           is_subtype(entry.first, method.owner).value_or(false);
  });
}

}  // namespace cairn::frontend
