#include "logic/names.hpp"

#include <fmt/core.h>

#include <cctype>

namespace cairn {

NamePool NamePool::inside(const NamePool& outer) {
  NamePool pool;
  pool.outer_ = &outer;
  return pool;
}

std::string NamePool::take(std::string_view wish) {
  std::string stem;
  for (const char character : wish) {
    if (character != '\'') stem += std::isalnum(static_cast<unsigned char>(character)) != 0 ? character : '_';
  }
  if (stem.empty() || stem == "_") stem = "v";
  if (std::isdigit(static_cast<unsigned char>(stem.front())) != 0) stem.insert(0, 1, 'v');
  const char* joint = std::isdigit(static_cast<unsigned char>(stem.back())) != 0 ? "_" : "";
  std::string name = stem;
  while ((outer_ != nullptr && outer_->taken_.contains(name)) || !taken_.insert(name).second)
    name = fmt::format("{}{}{}", stem, joint, ++last_number_[stem]);
  return name;
}

std::vector<std::string> NamePool::take_all(const Formula& formula) {
  std::vector<std::string> names{"nil"};
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    names.push_back(take(formula.variables[variable].name));
  }
  return names;
}

}  // namespace cairn
