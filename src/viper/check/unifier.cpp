#include "viper/check/unifier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/ids.hpp"

namespace cairn::viper {

const Type* Unifier::fresh() {
  if (values_.size() == unknowns_.size()) {
    unknowns_.push_back(program_.intern({.kind = Type::Kind::unknown, .number = count(unknowns_)}));
  }
  values_.push_back(nullptr);
  return unknowns_[values_.size() - 1];
}

const Type* Unifier::head(const Type* type) const {
  while (type->kind == Type::Kind::unknown && values_[type->number] != nullptr) type = values_[type->number];
  return type;
}

void Unifier::visit(size_t& parts) const {
  constexpr size_t kMostParts = 10'000;
  budget_.tick();
  if (++parts > kMostParts) blamed_.fail(fmt::format("a type in here has more than the limit of {} parts", kMostParts));
}

bool Unifier::occurs(const Type* unknown, const Type* type, size_t& parts) const {
  visit(parts);
  type = head(type);
  return type == unknown ||
         std::ranges::any_of(type->arguments, [&](const Type* part) { return occurs(unknown, part, parts); });
}

bool Unifier::unify(const Type* a, const Type* b) {
  size_t parts = 0;
  return unify(a, b, parts);
}

bool Unifier::unify(const Type* a, const Type* b, size_t& parts) {
  visit(parts);
  a = head(a);
  b = head(b);
  if (a == b) return true;
  if (b->kind == Type::Kind::unknown) std::swap(a, b);
  if (a->kind == Type::Kind::unknown) {
    if (occurs(a, b, parts)) return false;
    values_[a->number] = b;
    return true;
  }
  return a->kind == b->kind && a->name == b->name &&
         std::ranges::equal(a->arguments, b->arguments,
                            [&](const Type* x, const Type* y) { return unify(x, y, parts); });
}

const Type* Unifier::resolved(const Type* type, const Type* fallback) {
  size_t parts = 0;
  return resolved(type, fallback, parts);
}

const Type* Unifier::resolved(const Type* type, const Type* fallback, size_t& parts) {
  visit(parts);
  type = head(type);
  if (type->kind == Type::Kind::unknown && fallback != nullptr) return fallback;
  if (type->arguments.empty()) return type;
  Type copy = *type;
  for (const Type*& argument : copy.arguments) argument = resolved(argument, fallback, parts);
  return copy == *type ? type : program_.intern(std::move(copy));
}

const Type* Unifier::instantiate(const Type* type, const Domain& domain, const std::vector<const Type*>& arguments) {
  if (type->kind == Type::Kind::parameter) {
    return arguments[std::ranges::find(domain.parameters, type->name) - domain.parameters.begin()];
  }
  if (type->arguments.empty()) return type;
  Type copy = *type;
  for (const Type*& argument : copy.arguments) argument = instantiate(argument, domain, arguments);
  return program_.intern(std::move(copy));
}

void Unifier::settle() {
  while (!waiting_.empty()) {
    const size_t before = waiting_.size();
    budget_.tick(before);
    for (size_t i = waiting_.size(); i-- > 0;) {
      if (waiting_[i](false)) waiting_[i] = nullptr;
    }
    std::erase(waiting_, nullptr);
    if (waiting_.size() == before) {
      waiting_.back()(true);
      waiting_.pop_back();
    }
  }
}

}  // namespace cairn::viper
